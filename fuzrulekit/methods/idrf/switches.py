"""iDRF-2's first two steps: everything gets two levels, and the inputs that matter most are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...columns import Floats
from ..table import Table
from .network import Network

# A category adds nothing new if the categories of its column that are already kept leave less of its variance.
_NEW_VARIANCE = 0.25


@dataclass(frozen=True)
class Levels:
    """Step 2. Each value is off or on by its `threshold`, and is then replaced by `low` or by `high`."""

    threshold: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> "Levels":
        """For each column of `values`: its mean, the mean of what is not above that, and of what is."""
        threshold = values.mean(axis=0).clip(values.min(axis=0), values.max(axis=0))
        # A value that equals the mean stays off, however the mean was rounded.
        threshold += 1e-9 * np.ptp(values, axis=0)
        on = values > threshold
        low = values.mean(axis=0, where=~on)
        high = np.divide(values.sum(axis=0, where=on), on.sum(axis=0), out=low.copy(), where=on.any(axis=0))
        return cls(threshold, low, high)

    def values(self, on: np.ndarray) -> Floats:
        return np.where(on, self.high, self.low)


@dataclass(frozen=True)
class Switch:
    """A Boolean input: whether a column of numbers is high, or whether a column holds one `category`."""

    column: int
    category: int | None = None

    def read(self, values: Floats) -> Floats:
        cells = values[:, self.column]
        return cells if self.category is None else (cells == self.category).astype(float)


def influences(network: Network, table: Table, layers: Sequence[Floats]) -> dict[Switch, float]:
    """Step 1's ranking: each switch's standard deviation × the outputs' mean absolute derivative by it."""
    switches, moves = _moves(network, table)
    outputs = range(layers[-1].shape[1])
    effect = np.mean(
        [np.abs(network.gradient(list(layers), q) @ moves.T).mean(axis=0) for q in outputs], axis=0
    )
    return dict(sorted(zip(switches, effect.tolist(), strict=True), key=lambda item: -item[1]))


def keep(ranked: dict[Switch, float], table: Table, count: int) -> list[Switch]:
    """The first `count` switches, passing over one such as "is no" once "is yes" is kept."""
    kept: list[Switch] = []
    for switch, influence in ranked.items():
        taken = sum(other.read(table.values).mean() for other in kept if other.column == switch.column)
        if taken:
            share = switch.read(table.values).mean()
            if (1 - taken - share) / (1 - taken) / (1 - share) < _NEW_VARIANCE:
                continue
        if influence > 0 or not kept:
            kept.append(switch)
        if len(kept) == count:
            break
    return sorted(kept, key=lambda switch: (switch.column, switch.category))


def _moves(network: Network, table: Table) -> tuple[list[Switch], Floats]:
    """Every switch, and how the network's inputs move when it rises by one standard deviation.

    The pipeline is asked about rows that differ in one column, so it may scale and encode in any way.
    """
    levels = Levels.of(table.values)
    settings = [
        np.arange(len(variable.terms)) if variable.terms else np.array([low, high])
        for variable, low, high in zip(table.variables, levels.low, levels.high, strict=True)
    ]
    sizes = [len(values) for values in settings]
    rows = np.tile(table.values[0], (sum(sizes), 1))
    rows[np.arange(len(rows)), np.repeat(np.arange(len(sizes)), sizes)] = np.concatenate(settings)
    blocks = np.split(network.inputs(table, rows), np.cumsum(sizes)[:-1])

    switches, moves = [], []
    for column, (inputs, values) in enumerate(zip(blocks, table.values.T, strict=True)):
        if not table.is_category[column] and levels.high[column] > levels.low[column]:
            switches.append(Switch(column))
            moves.append((inputs[1] - inputs[0]) * values.std() / (levels.high - levels.low)[column])
        elif table.is_category[column] and len(inputs) > 1:
            shares = np.bincount(values.astype(int)) / len(values)
            for category, share in enumerate(shares):
                others = (shares @ inputs - share * inputs[category]) / (1 - share)
                switches.append(Switch(column, category))
                moves.append((inputs[category] - others) * np.sqrt(share * (1 - share)))
    return switches, np.array(moves)
