"""FuzRED: fuzzy association rules that explain a whole classifier.

The paper's steps are in `shapley` and `ranking` (1), `mixtures` (2) and `mining` (3 and 4). The compact
selection is in `compact`, with `annealing` and `cuts`. `explainer` joins them.
"""

from .explainer import FuzRED

__all__ = ["FuzRED"]
