"""`problem.evaluate`, compiled. Tests hold the two equal.

Every loop runs over contiguous rows without a branch, so the processor takes several rows at a time. The rows
are sorted by class, which makes a rule's own class one slice.
"""

import numpy as np

from ...rules.reasoning import TIE
from .jit import vectorised
from .problem import ACCURACY, AUC, DIGITS, EMPTY, MARGIN_SOFTNESS, SQUARED_ERROR, Chromosome, Problem


def workspace(problem: Problem) -> np.ndarray:
    return np.zeros((4, len(problem.y)))


@vectorised
def evaluate(problem: Problem, chromosome: Chromosome, work: np.ndarray) -> tuple[float, float, float]:
    fired, own, rival, rival_class = work[0], work[1], work[2], work[3]
    top, total = own, rival  # in regression, the two sides of the weighted mean
    y, starts, n = problem.y, problem.class_starts, len(problem.y)
    for i in range(n):
        own[i] = rival[i] = 0.0

    complexity = 0
    for slot in range(len(chromosome.slots)):
        candidate = chromosome.slots[slot]
        if candidate == EMPTY:
            break
        length = _fire(problem, candidate, chromosome.kept[slot], chromosome.cores, fired)
        complexity += 1 if problem.count_rules else length
        conclusion = problem.candidates.conclusions[candidate]
        if problem.error == SQUARED_ERROR:
            core = chromosome.cores[conclusion]
            for i in range(n):
                top[i] += fired[i] * core
                total[i] += fired[i]
            continue
        start, stop = starts[conclusion], starts[conclusion + 1]
        before, inside, after = fired[:start], fired[start:stop], fired[stop:]
        on_own_class = _sum(inside)
        if on_own_class > 0:
            weight = on_own_class / (_sum(before) + on_own_class + _sum(after))
            if problem.error == AUC:
                _note_rivals(problem, conclusion, fired, weight, rival, rival_class)
            # The nudges give a tie to the earlier class.
            _lift(rival[:start], before, weight * (1 - TIE))
            _lift(own[start:stop], inside, weight)
            _lift(rival[stop:], after, weight * (1 + TIE))

    error = margin = 0.0
    if problem.error == SQUARED_ERROR:
        variance = 0.0
        for i in range(n):
            error += ((top[i] / total[i] if total[i] > 0 else problem.default) - y[i]) ** 2
            variance += (problem.default - y[i]) ** 2
        error /= variance if y[0] < y[-1] else n
    else:
        wrong = 0
        for i in range(n):
            margin += (own[i] - rival[i]) / (own[i] + rival[i] + MARGIN_SOFTNESS)
            wrong += (own[i] <= rival[i]) & ((rival[i] > 0) | (y[i] != problem.default))
        error = wrong / n if problem.error == ACCURACY else _auc_error(problem, own, rival, rival_class)
    scale = 10.0**DIGITS
    return np.rint(error * scale) / scale, float(complexity), np.rint(margin / n * scale) / scale


@vectorised
def _fire(problem: Problem, candidate: int, kept: int, cores: np.ndarray, fired: np.ndarray) -> int:
    """Write the rule's firing strength on every row, and return its number of conditions."""
    length = 0
    for bit in range(problem.candidates.lengths[candidate]):
        if not kept >> bit & 1:
            continue
        term = problem.candidates.terms[candidate, bit]
        column = problem.column_of[term]
        x = problem.columns[column]
        # Each side of the triangle is a line. An end term's outer side is level, at 1.
        left = right = rise = fall = 0.0
        left_level = right_level = 1.0
        if term > 0 and problem.column_of[term - 1] == column:
            left, rise, left_level = cores[term - 1], 1 / (cores[term] - cores[term - 1]), 0.0
        if term + 1 < len(cores) and problem.column_of[term + 1] == column:
            right, fall, right_level = cores[term + 1], 1 / (cores[term + 1] - cores[term]), 0.0
        for i in range(len(x)):
            degree = max(0.0, min((x[i] - left) * rise + left_level, (right - x[i]) * fall + right_level))
            fired[i] = fired[i] * degree if length else degree
        length += 1
    return length


@vectorised
def _sum(values: np.ndarray) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@vectorised
def _lift(best: np.ndarray, fired: np.ndarray, weight: float) -> None:
    for i in range(len(best)):
        best[i] = max(best[i], fired[i] * weight)


@vectorised
def _note_rivals(
    problem: Problem, conclusion: int, fired: np.ndarray, weight: float, rival: np.ndarray, who: np.ndarray
) -> None:
    """AUC also needs to know which wrong class leads on each row."""
    y = problem.y
    for i in range(len(y)):
        strength = fired[i] * weight * (1 + TIE if conclusion < y[i] else 1 - TIE)
        to_beat = rival[i] * (1 - TIE if conclusion < who[i] else 1 + TIE)
        who[i] = conclusion if (y[i] != conclusion) & (strength > to_beat) else who[i]


@vectorised
def _auc_error(problem: Problem, own: np.ndarray, rival: np.ndarray, rival_class: np.ndarray) -> float:
    """A wrong row costs its own class some sensitivity, and the class that took it some specificity."""
    y, starts, lost = problem.y, problem.class_starts, 0.0
    for i in range(len(y)):
        truth, answer = int(y[i]), int(rival_class[i] if rival[i] > 0 else problem.default)
        if own[i] <= rival[i] and answer != truth:
            lost += 1 / (starts[truth + 1] - starts[truth]) + 1 / (
                len(y) - starts[answer + 1] + starts[answer]
            )
    return lost / (2 * (len(starts) - 1))
