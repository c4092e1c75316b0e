"""One sheet of an .xlsx workbook, as rows of text."""

import datetime
import io
import warnings
from collections.abc import Iterator
from typing import Any

from .raw import RawTable, Row, TableError, check_size, gathered, listed, shown


def read_workbook(content: bytes, sheet: str | int | None, skip_rows: int, table: RawTable) -> list[Row]:
    import openpyxl

    table.place = "row"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which we don't read
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            table.sheets = [page.title for page in book.worksheets]
            for page in _candidates(book.worksheets, sheet):
                rows = gathered(_rows(page, skip_rows))
                if sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1:
                    break
    except (TableError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise TableError(f"It is not a whole .xlsx workbook ({error}). Save it again, or as CSV.") from error
    table.sheet = page.title
    if others := [title for title in table.sheets if title != page.title]:
        table.notes.append(
            f"This is the sheet {shown(page.title)}. Pass sheet= for another: {listed(others, 12)}."
        )
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _candidates(pages: list[Any], sheet: str | int | None) -> list[Any]:
    """The sheet asked for, or else the visible ones: the first of them that holds a table is taken."""
    if sheet is None:
        found = [page for page in pages if page.sheet_state == "visible"]
    else:
        found = [page for position, page in enumerate(pages) if sheet in (page.title, position)]
    if not found:
        titles = listed([page.title for page in pages], 12)
        raise TableError(f"It has no sheet {sheet!r}. Give sheet= a position from 0, or one of {titles}.")
    return found


def _rows(page: Any, skip_rows: int) -> Iterator[Row]:
    page.reset_dimensions()  # many programs record a wrong size, which would cut the table short
    n_cells = 0
    for line, values in enumerate(page.iter_rows(values_only=True), start=1):
        n_cells += len(values)
        check_size(line, 1, n_cells)
        cells = [_text(value) for value in values] if line > skip_rows else []
        while cells and not cells[-1]:
            cells.pop()
        yield Row(line, cells)


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and str(value)[-4:-3] == ".":
        return f"{value}0"  # so that nobody takes 1.234 for a thousand and more
    return "" if value is None else str(value)
