"""Two panels for a user's own file: one reads it, and the other runs methods on what was read."""

from .study import StudyPanel
from .table import TablePanel

__all__ = ["StudyPanel", "TablePanel"]
