"""Three ways to read rules out of a network, as compared by Tan, Zhou, Ding and Liu (2021)."""

from .boolean import IDRF2
from .causal import IDRF1
from .chained import IDRF3

__all__ = ["IDRF1", "IDRF2", "IDRF3"]
