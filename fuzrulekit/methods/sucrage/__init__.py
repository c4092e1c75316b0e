"""SUCRAGE (Borgi, 2006): interval rules with belief degrees, and approximate reasoning at their borders."""

from .classifier import Family, SUCRAGEClassifier

__all__ = ["Family", "SUCRAGEClassifier"]
