"""RFNN: a fuzzy neural network whose AND is learned."""

from .classifier import RFNNClassifier

__all__ = ["RFNNClassifier"]
