"""What is measured in one fold. docs/comparing.md defines each measure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import r2_score, root_mean_squared_error

from ..rules import RuleBase

# Each column of a study's results that holds a figure, with its heading in tables and pictures.
MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "macro_f1": "macro F1",
    "r2": "R²",
    "rmse": "RMSE",
    "fidelity": "fidelity",
    "n_rules": "rules",
    "n_conditions": "conditions",
    "n_features": "columns used",
    "coverage": "coverage",
    "rules_per_row": "rules per row",
    "rule_agreement": "rule agreement",
    "stability": "stability",
    "feature_stability": "column stability",
    "noisy_accuracy": "noisy accuracy",
    "noisy_r2": "noisy R²",
    "fit_seconds": "fit (s)",
    "predict_seconds": "predict (s)",
    "model_calls": "model calls",
}
TIMES = ("fit_seconds", "predict_seconds")
COUNTS = ("n_rules", "n_conditions", "n_features", "rules_per_row", "model_calls")
LOWER_IS_BETTER = ("rmse", *COUNTS, *TIMES)


def read_answers(answers: Any, classes: Sequence[Any], n_rows: int) -> NDArray[Any]:
    """A method's answers as indices into `classes` or, where there are no classes, as numbers."""
    values = np.asarray(answers)
    if values.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"predict must give one answer per row, but gave shape {values.shape} for {n_rows} rows."
        )
    if not classes:
        numbers = values.ravel().astype(float)
        if not np.isfinite(numbers).all():
            raise ValueError("predict gave NaN or an infinite value. It must give a number for every row.")
        return numbers
    codes = {label: code for code, label in enumerate(classes)}
    try:
        return np.array([codes[label] for label in values.ravel().tolist()], dtype=int)
    except KeyError as error:
        raise ValueError(f"predict gave {error}, which is not one of the classes {list(classes)}.") from None


def agreement(reference: NDArray[Any], answers: NDArray[Any]) -> float:
    """The share of equal classes, or R² for numbers. It is accuracy or fidelity, as `reference` decides."""
    if reference.dtype.kind == "i":
        return float(np.mean(reference == answers))
    return float(r2_score(reference, answers)) if len(reference) > 1 else np.nan


def class_counts(truth: NDArray[Any], answers: NDArray[Any], n_classes: int) -> NDArray[np.int_]:
    """Three rows: how often each class is true, is predicted, and is predicted rightly."""
    parts = (truth, answers, truth[truth == answers])
    return np.array([np.bincount(codes, minlength=n_classes) for codes in parts])


def class_measures(counts: NDArray[np.int_]) -> dict[str, float]:
    """From `class_counts`. A class with no test row has no recall, so it is left out of that mean."""
    true, predicted, right = counts
    present, involved = true > 0, true + predicted > 0
    return {
        "accuracy": right.sum() / true.sum(),
        "balanced_accuracy": np.mean(right[present] / true[present]),
        "macro_f1": np.mean(2 * right[involved] / (true + predicted)[involved]),
    }


def number_measures(truth: NDArray[Any], answers: NDArray[Any]) -> dict[str, float]:
    return {"r2": agreement(truth, answers), "rmse": root_mean_squared_error(truth, answers)}


def rule_measures(rules: RuleBase, X: Any, predictions: Any) -> dict[str, float]:
    """A rule base's size, how it fires on the rows `X`, and how often it gives its method's `predictions`."""
    fired, own, given = rules.n_fired(X), rules.predict(X), np.ravel(predictions)
    same = own == given if rules.classes else np.isclose(own, given.astype(float), atol=0)
    return {
        "n_rules": len(rules),
        "n_conditions": rules.n_conditions,
        "n_features": len(rules.features_used),
        "coverage": float(np.mean(fired > 0)),
        "rules_per_row": float(np.mean(fired)),
        "rule_agreement": float(np.mean(same)),
    }


def stability(answers: Sequence[Sequence[float]], variance: float | None = None) -> list[float]:
    """For each fold's fit, how well it agrees on the same rows with the other folds' fits.

    For classes that is the share of equal answers. For numbers it is 1 less the mean squared difference, as
    a share of the target's `variance`.
    """
    table = np.array(answers)
    if variance is None:
        return _mean_with_others([(table == own).mean(axis=1) for own in table])
    return _mean_with_others([1 - ((table - own) ** 2).mean(axis=1) / variance for own in table])


def feature_stability(features: Sequence[Sequence[str]]) -> list[float]:
    """For each fold, the columns that it shares with another, as a share of those that either uses."""
    sets = [set(used) for used in features]
    return _mean_with_others([[len(a & b) / len(a | b) if a | b else 1.0 for b in sets] for a in sets])


def _mean_with_others(pairs: Any) -> list[float]:
    if len(pairs) < 2:
        return [np.nan] * len(pairs)
    return [float(np.mean(np.delete(row, own))) for own, row in enumerate(pairs)]
