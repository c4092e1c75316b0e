"""The cases of Tan, Zhou, Ding and Liu (2021), and the small networks that they read rules from."""

import warnings
from itertools import product

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler

from .catalogue import load_dataset
from .dataset import Dataset

GATES = {"AND": np.bitwise_and, "OR": np.bitwise_or, "XOR": np.bitwise_xor}
FUNCTIONS = {
    "linear": lambda x1, x2: (x1 + x2) / 2,
    # A stand-in for the paper's function: a smooth XOR, which is the pattern of the rules that it reports.
    "nonlinear": lambda x1, x2: x1 * (1 - x2) + x2 * (1 - x1),
}
CASES = (*GATES, *FUNCTIONS, "iris petals")


def toy_table(name: str) -> Dataset:
    """A gate's four rows, a function on a 21 × 21 grid over the unit square, or the irises' petals.

    >>> toy_table("XOR").y.tolist()
    [0, 1, 1, 0]
    """
    if name not in CASES:
        raise ValueError(f"There is no case named {name!r}. Choose one of {', '.join(CASES)}.")
    if name == "iris petals":
        iris = load_dataset("iris")
        petals = iris.X[["petal length (cm)", "petal width (cm)"]]
        return Dataset.of(name, petals, iris.y, credit=iris.card.credit, licence=iris.card.licence)
    X = pd.DataFrame(product([0, 1] if name in GATES else np.arange(21) / 20, repeat=2), columns=["x1", "x2"])
    y = (GATES | FUNCTIONS)[name](X["x1"], X["x2"]).rename("y")
    return Dataset.of(name, X, y, "classification" if name in GATES else "regression")


def toy_network(data: Dataset, random_state: int = 0) -> Pipeline:
    """Four logistic neurons, trained on a table whose columns are scaled to run from 0 to 1.

    >>> xor = toy_table("XOR")
    >>> toy_network(xor).predict(xor.X).tolist()
    [0, 1, 1, 0]
    """
    classifies = data.task == "classification"
    network = (MLPClassifier if classifies else MLPRegressor)(
        hidden_layer_sizes=(4,),
        activation="logistic",
        solver="lbfgs",
        # Classes that overlap need a stronger penalty, or the weights grow without end.
        alpha=0.01 if classifies and data.name not in GATES else 0.0001,
        max_iter=2000,
        random_state=random_state,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return make_pipeline(MinMaxScaler(), network).fit(data.X, data.y)
