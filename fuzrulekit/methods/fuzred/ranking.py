"""Step 1 (section 3.1 of the paper): from SHAP values, which are local, to one score per column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._utils.columns import Floats, Ints
from ...data.table import Table
from ...models.oracle import Oracle
from .shapley import ENGINES

RANKINGS = (
    "mean_magnitude",
    "frequency",
    "mean_contribution",
    "max_contribution",
    "max_magnitude",
    "min_contribution",
)


class Contributions(NamedTuple):
    """SHAP values of a sample of the training `rows`, as rows × columns.

    With two classes, a `signed` value is a push towards the second. With more, it is a push towards the
    row's predicted class, and the `magnitude` is the mean over all classes.
    """

    rows: Ints
    signed: Floats
    magnitude: Floats


def contributions(oracle: Oracle, engine: str, rng: np.random.Generator) -> Contributions:
    explain, n_rows, n_draws = ENGINES[engine]
    players = _Players(oracle.table)
    raw = players.merge(oracle.table.raw)
    rows = np.sort(rng.permutation(len(raw))[:n_rows])
    backgrounds = raw[rng.integers(len(raw), size=(len(rows), n_draws))]
    values = explain(lambda merged: oracle.predict_proba(players.split(merged)), raw[rows], backgrounds, rng)
    values = players.credit(values, oracle.table.raw[rows])
    towards = 1 if values.shape[2] == 2 else oracle.answers[rows]
    return Contributions(rows, values[np.arange(len(rows)), :, towards], np.abs(values).mean(axis=2))


def rank(signed: Floats, magnitude: Floats, ranking: str, n_features: int) -> tuple[Ints, NDArray[np.number]]:
    """The columns from most to least important, and each column's score. Mean magnitude breaks ties."""
    place = (-magnitude).argsort(axis=1).argsort(axis=1)
    scores = {
        "mean_magnitude": magnitude.mean(axis=0),
        "frequency": ((place < n_features) & (magnitude > 0)).sum(axis=0),
        "mean_contribution": signed.mean(axis=0),
        "max_contribution": signed.max(axis=0),
        "max_magnitude": magnitude.max(axis=0),
        "min_contribution": signed.min(axis=0),
    }[ranking]
    first = scores if ranking == "min_contribution" else -scores
    return np.lexsort((-magnitude.mean(axis=0), first)), scores


class _Players:
    """The columns as SHAP swaps them. A one-hot group is one player, which holds the number of its category."""

    def __init__(self, table: Table) -> None:
        self._groups = table.one_hot
        self._leaders, self._player_of = np.unique(table.leaders, return_inverse=True)

    def merge(self, raw: Floats) -> Floats:
        merged = raw[:, self._leaders]
        for group in self._groups:
            merged[:, self._player_of[group[0]]] = raw[:, group] @ np.arange(1, len(group) + 1)
        return merged

    def split(self, merged: Floats) -> Floats:
        raw = merged[:, self._player_of] if self._groups else merged
        for group in self._groups:
            raw[:, group] = raw[:, group] == np.arange(1, len(group) + 1)
        return raw

    def credit(self, values: Floats, raw: Floats) -> Floats:
        """A group's SHAP value goes to the row's own category or, where that has no column, to all alike."""
        values = values[:, self._player_of]
        for group in self._groups:
            flags = raw[:, group]
            values[:, group] *= np.where(flags.any(axis=1, keepdims=True), flags, 1 / len(group))[..., None]
        return values
