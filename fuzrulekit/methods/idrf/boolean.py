"""iDRF-2: each neuron is approximated by a Boolean function of its inputs.

After Tsukimoto. docs/methods/idrf.md says which steps are reconstructed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...columns import Floats
from ...rules import Condition, Rule, Variable, triangles
from ..settings import require_whole
from ..splits import category_term
from ..table import Table
from .logic import EITHER, MAX_INPUTS, ON, Conjunction, Truth, corners, in_words, shorten
from .network import Network, NetworkExplainer, neuron_name, spread_sample
from .switches import Levels, Switch, influences, keep

MAX_ROWS = 5_000


@dataclass(frozen=True)
class Layer:
    """Neurons as Boolean functions. Their inputs take the levels `below`, and `words` name those levels."""

    names: list[str]
    words: list[tuple[str, str]]
    below: Levels
    weights: Floats
    biases: Floats
    activate: Any
    levels: Levels | None  # None for the outputs of a network with several classes: the largest one is on

    def switch(self, on: Truth) -> Truth:
        """Which neurons are on, for each setting of their inputs."""
        activations = self.activate(self.below.values(on) @ self.weights + self.biases)
        if self.levels is None:
            return activations.argmax(axis=1)[:, None] == np.arange(len(self.names))
        return activations > self.levels.threshold

    def expression(self, neuron: int) -> str:
        """Step 3: the shortest conjunctions of its inputs that switch a neuron on."""
        count = len(self.words)
        if count > MAX_INPUTS:
            raise ValueError(
                f"This neuron has {count} inputs, and expressions are written for up to {MAX_INPUTS}. "
                "Lower the network's hidden_layer_sizes. The rules do not depend on this limit."
            )
        return in_words(shorten(self.switch(corners(count))[:, neuron].reshape((2,) * count)), self.words)


def chain(layers: Sequence[Layer], on: Truth) -> NDArray[np.int_]:
    """Step 4: pass settings of the inputs through every layer, to the index of their conclusion."""
    for layer in layers:
        on = layer.switch(on)
    return on[:, 0].astype(int) if on.shape[1] == 1 else on.argmax(axis=1)


class IDRF2(NetworkExplainer):
    """Read every input and neuron as off or on, chain the neurons' Boolean functions, and shorten the result.

    A number gets two terms only, so the method suits discrete inputs best.

    Parameters
    ----------
    n_inputs : how many Boolean inputs to keep, up to 12. A numeric column is one, and so is each category.
        The cost and the number of rules grow exponentially with it.

    Attributes
    ----------
    influence_ : the ranking from which the inputs were kept.
    layers_ : the hidden layers and the output, with their weights, levels and `expression(neuron)`.

    >>> from fuzrulekit.data.toy import toy_network, toy_table
    >>> gate = toy_table("AND")
    >>> idrf = IDRF2(toy_network(gate)).fit(gate.X)
    >>> list(idrf.rules_)
    [IF x1 is Low THEN 0, IF x2 is Low THEN 0, IF x1 is High AND x2 is High THEN 1]
    """

    def __init__(self, model: Any = None, n_inputs: int = 6) -> None:
        self.model = model
        self.n_inputs = n_inputs

    def fit(self, X: Any, y: Any = None) -> Self:
        require_whole("n_inputs", self.n_inputs, 1, MAX_INPUTS)
        table, oracle = self._prepare(X)
        network, target = Network(self.model), oracle.target
        sample = spread_sample(oracle.answers, MAX_ROWS)
        activations = network.layers(network.inputs(table, table.raw[sample]))

        ranked = influences(network, table, activations)
        self.influence_ = pd.Series(ranked.values(), [_words(table, s)[ON] for s in ranked], name="influence")
        switches = keep(ranked, table, self.n_inputs)
        values = np.column_stack([switch.read(table.values) for switch in switches])
        self.layers_ = _boolean_layers(
            network, activations, values, sample, [_words(table, s) for s in switches], target.classes
        )

        conclusions: Sequence[Any] = target.classes
        if not target.classes:
            # The outputs rise with the answers, but a transformed target gives them other units.
            levels = Levels.of(oracle.answers[:, None])
            conclusions = triangles([levels.low[0], levels.high[0]])
        shape, settings = (2,) * len(switches), corners(len(switches))
        labels = chain(self.layers_, settings).reshape(shape)
        possible = _possible(table, switches, settings).reshape(shape)
        variables = _variables(table, switches)
        rules = [
            Rule(_conditions(table, variables, switches, conjunction), conclusion)
            for index, conclusion in enumerate(conclusions)
            for conjunction in shorten(labels == index, possible)
        ]
        self._set_rules(variables, rules, target)
        return self


def _boolean_layers(
    network: Network,
    activations: Sequence[Floats],
    values: Floats,
    sample: NDArray[np.int_],
    words: list[tuple[str, str]],
    classes: Sequence[Any],
) -> list[Layer]:
    """The network on the kept inputs alone. Its other inputs follow them, by a least-squares fit."""
    levels = Levels.of(values)
    # From here on, an input is 0 at its low level and 1 at its high one.
    scaled = (values[sample] - levels.low) / (levels.high - levels.low)
    fit = np.linalg.lstsq(np.column_stack([scaled, np.ones(len(scaled))]), activations[0], rcond=None)[0]
    weights = [fit[:-1] @ network.weights[0], *network.weights[1:]]
    biases = [fit[-1] @ network.weights[0] + network.biases[0], *network.biases[1:]]

    layers, below = [], Levels.of(np.array([[0.0] * len(words), [1.0] * len(words)]))
    for depth, hidden in enumerate(activations[1:-1]):
        names, levels = [neuron_name(depth + 1, j) for j in range(hidden.shape[1])], Levels.of(hidden)
        layers.append(Layer(names, words, below, weights[depth], biases[depth], network.activate, levels))
        below, words = levels, [(f"NOT {name}", name) for name in names]

    outputs = Levels.of(activations[-1])
    if len(classes) > 2:
        names, decides = list(map(str, classes)), None
    elif classes:
        names, decides = [str(classes[1])], Levels(np.zeros(1), outputs.low, outputs.high)
    else:
        names, decides = ["High"], outputs
    return [*layers, Layer(names, words, below, weights[-1], biases[-1], np.asarray, decides)]


def _words(table: Table, switch: Switch) -> tuple[str, str]:
    variable = table.variables[switch.column]
    if switch.category is None:
        return f"{variable.name} is Low", f"{variable.name} is High"
    name = variable.terms[switch.category].name
    return f"{variable.name} is not {name}", f"{variable.name} is {name}"


def _possible(table: Table, switches: Sequence[Switch], settings: Truth) -> Truth:
    """No row holds two categories of one column."""
    columns = np.array([switch.column for switch in switches])
    return np.all([settings[:, columns == column].sum(axis=1) <= 1 for column in set(columns)], axis=0)


def _variables(table: Table, switches: Sequence[Switch]) -> list[Variable]:
    variables, levels = list(table.variables), Levels.of(table.values)
    for column in (switch.column for switch in switches if switch.category is None):
        variables[column] = variables[column].with_terms(triangles([levels.low[column], levels.high[column]]))
    return variables


def _conditions(
    table: Table, variables: Sequence[Variable], switches: Sequence[Switch], conjunction: Conjunction
) -> tuple[Condition, ...]:
    allowed: dict[int, set[int]] = {}
    for switch, setting in zip(switches, conjunction, strict=True):
        if setting != EITHER:
            terms = allowed.setdefault(switch.column, set(range(len(variables[switch.column].terms))))
            on = {ON if switch.category is None else switch.category}
            allowed[switch.column] = terms & on if setting == ON else terms - on
    return tuple(
        Condition(
            variables[column],
            category_term(table, column, terms)
            if table.is_category[column]
            else variables[column].terms[min(terms)],
        )
        for column, terms in allowed.items()
    )
