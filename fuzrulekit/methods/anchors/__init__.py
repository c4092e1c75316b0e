"""Anchors (Ribeiro, Singh and Guestrin, 2018): a short crisp rule that pins one prediction."""

from .anchor import Anchor
from .explainer import Anchors

__all__ = ["Anchor", "Anchors"]
