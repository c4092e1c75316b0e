"""Users' files. Bytes (`source`) become rows (`delimited`, `workbook`, `declared`), rows become named columns
(`layout`), their cells get kinds (`kinds`), and `doubts` says what deserves a second look."""

from .read import read_table

__all__ = ["read_table"]
