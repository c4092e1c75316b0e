"""Step 5: (2+2)M-PAES, once in Python for reading and for any objective, and once compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from . import fast_evaluation
from .archive import Archive, member, offer
from .fast_evaluation import evaluate as fast_evaluate
from .jit import compiled
from .operators import below, breed
from .problem import Chromosome, Problem, random_chromosome
from .rates import Rates

Evaluator = Callable[[Chromosome], tuple[float, float, float]]


class MPAES:
    """Two parents from the archive, two children offered back to it. With no `evaluate`, all is compiled."""

    stopped = False

    def __init__(
        self, problem: Problem, rates: Rates, archive: Archive, rng: Generator, evaluate: Evaluator | None
    ) -> None:
        self.problem, self.rates, self.archive, self.rng = problem, rates, archive, rng
        self.work = fast_evaluation.workspace(problem)
        self.evaluate = evaluate
        self.children = random_chromosome(problem, rng), random_chromosome(problem, rng)
        for child in self.children:
            offer(archive, child, evaluate(child) if evaluate else fast_evaluate(problem, child, self.work))
        self.n_evaluations = 2
        self.advance(0)  # any compiling happens now, before the progress bar starts

    def advance(self, n_evaluations: int) -> None:
        problem, rates, archive = self.problem, self.rates, self.archive
        children, rng = self.children, self.rng
        generations = -(-n_evaluations // 2)
        if self.evaluate is None:
            compiled_generations(problem, rates, archive, children, rng, self.work, generations)
            self.n_evaluations += 2 * generations
            return
        for _ in range(generations):
            mother, father = pick_parents(archive, rng)
            breed(problem, rates, member(archive, mother), member(archive, father), children, rng)
            for child in children:
                offer(archive, child, self.evaluate(child))
                self.n_evaluations += 1


@compiled
def pick_parents(archive: Archive, rng: Generator) -> tuple[int, int]:
    """Two different members at random, or the same one twice if it is alone."""
    size = archive.size[0]
    mother = below(size, rng)
    return mother, (mother + 1 + below(size - 1, rng)) % size


def _compile_loop(sources: str) -> Any:
    # numba notices an edit to this file alone. It also keys its cache on a closure's contents, so holding a
    # digest of the neighbouring files makes an edited operator take effect.
    def generations(
        problem: Problem,
        rates: Rates,
        archive: Archive,
        children: tuple[Chromosome, Chromosome],
        rng: Generator,
        work: np.ndarray,
        count: int,
    ) -> None:
        _ = sources
        for _generation in range(count):
            mother, father = pick_parents(archive, rng)
            breed(problem, rates, member(archive, mother), member(archive, father), children, rng)
            for child in children:
                offer(archive, child, fast_evaluate(problem, child, work))

    return compiled(generations)


_FILES = [Path(__file__).with_name(f"{name}.py") for name in ("archive", "fast_evaluation", "operators")]
compiled_generations = _compile_loop(hashlib.sha256(b"".join(map(Path.read_bytes, _FILES))).hexdigest())
