"""From the cells of a finished run to a Study."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
from sklearn import config_context

from ..data.dataset import Dataset
from .folds import Fold
from .measures import feature_stability, stability
from .study import Study
from .trial import Outcome
from .workers import Failure

# A rule base with more conditions than this is kept for the first fold only, so that a saved study stays small.
MAX_KEPT_CONDITIONS = 10_000


@dataclass(eq=False)
class Cell:
    """One method on one fold of one table. Its `role` is learner, explainer, baseline or model."""

    table: str
    name: str
    number: int
    role: str
    method: Any
    fold: Fold
    outcome: Outcome | Failure | None = None
    notes: list[str] = field(default_factory=list)


def gather(cells: list[Cell], tables: dict[str, Dataset], setup: dict[str, Any], notes: list[str]) -> Study:
    results, classes, curves, rule_bases = [], [], [], {}
    for _, group in groupby(cells, lambda cell: (cell.table, cell.name)):
        own = list(group)
        across_folds = _stabilities(own)
        for cell in own:
            key = {"dataset": cell.table, "method": cell.name, "fold": cell.number}
            row = key | {"role": cell.role, "n_train": len(cell.fold.train), "n_test": len(cell.fold.test)}
            outcome = cell.outcome
            if not isinstance(outcome, Outcome):
                results.append(row | {"error": str(outcome)})
                continue
            note = " ".join([*outcome.notes, *cell.notes]) or None
            results.append(row | outcome.measures | across_folds[cell] | {"note": note})
            curves += [key | point for point in outcome.curve]
            for label, rows, predicted, right in zip(cell.fold.classes, *outcome.counts, strict=True):
                classes.append(key | {"class": label, "rows": rows, "predicted": predicted, "right": right})
            if outcome.rules is not None and (
                cell.number == 1 or outcome.rules.n_conditions <= MAX_KEPT_CONDITIONS
            ):
                rule_bases[cell.table, cell.name, cell.number] = outcome.rules
    described = {
        "datasets": {name: _describe_table(data) for name, data in tables.items()},
        "methods": _describe_methods(cells),
    }
    return Study(results, classes, curves, rule_bases, setup | described, notes)


def _stabilities(cells: list[Cell]) -> dict[Cell, dict[str, float]]:
    done = {cell: cell.outcome for cell in cells if isinstance(cell.outcome, Outcome)}
    fold = cells[0].fold
    variance = None if fold.classes else float(np.var(fold.y.to_numpy(dtype=float)))
    answers = stability([outcome.probe for outcome in done.values()], variance)
    found = {cell: {"stability": value} for cell, value in zip(done, answers, strict=True)}
    used = {cell: outcome.rules.features_used for cell, outcome in done.items() if outcome.rules is not None}
    for cell, value in zip(used, feature_stability(list(used.values())), strict=True):
        found[cell]["feature_stability"] = value
    return found


def _describe_table(data: Dataset) -> dict[str, Any]:
    card = data.card
    return {"task": card.task, "target": card.target, "rows": card.n_rows, "columns": len(card.columns)}


def _describe_methods(cells: list[Cell]) -> dict[str, str]:
    """Each method's settings, where they differ from its defaults."""
    texts: dict[str, dict[str, None]] = {}
    with config_context(print_changed_only=True):
        for cell in cells:
            if cell.number == 1:
                text = "train_black_box()" if cell.method is None else " ".join(repr(cell.method).split())
                texts.setdefault(cell.name, {})[text] = None
    return {name: "; ".join(own) for name, own in texts.items()}
