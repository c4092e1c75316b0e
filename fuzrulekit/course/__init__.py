"""What the lessons import: the exercise checker, and a way to read the library's source."""

from .exercises import check, hint
from .source import show_source

__all__ = ["check", "hint", "show_source"]
