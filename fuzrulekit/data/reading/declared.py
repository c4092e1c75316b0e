"""ARFF, and KEEL's dialect of it: a header that declares the columns, and then the rows."""

import re
from collections.abc import Iterator

from .raw import RawTable, Row, TableError, check_size, gathered, listed, shown
from .source import lines_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_VALUE = re.compile(rf"\s*+({_QUOTED}|[^,]*+)\s*+(,|$|(?=%))")
_ATTRIBUTE = re.compile(
    rf"(?P<name>{_QUOTED}|[^{{]{{1,300}}?)(?:\s*+\{{(?P<values>.*)\}}\s*+(?:%.*)?"
    r"|\s++(?:(?P<number>real|integer|numeric)\s*+(?:[\[(%].*)?|(?:string|date)(?:\s++['\"%yMdH].*)?))",
    re.IGNORECASE,
)


def is_declared(text: str) -> bool:
    for line in lines_of(text):
        if line.strip() and not line.lstrip().startswith(("%", "#")):
            return line.lstrip().lower().startswith(("@relation", "@attribute"))
    return False


def read_declared(text: str, table: RawTable) -> None:
    lines = (
        (number, line.strip())
        for number, line in enumerate(lines_of(text), start=1)
        if line.strip() and not line.lstrip().startswith("%")
    )
    names, header_lines = _read_header(lines, table)
    check_size(text.count("\n") - header_lines, len(names))
    # A sparse row leaves out its zeros. The zero of a list of categories is its first.
    zeros = [table.categories.get(name, ["0"])[0] for name in names]
    table.fill(names, gathered(Row(number, _cells(line, number, zeros)) for number, line in lines))
    table.notes.append("The kinds of the columns are those that its KEEL or ARFF header declares.")


def _read_header(lines: Iterator[tuple[int, str]], table: RawTable) -> tuple[list[str], int]:
    attributes: list[re.Match[str]] = []
    roles: dict[str, list[str]] = {"@input": [], "@output": []}
    for number, line in lines:
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        keyword = keyword.lower().removesuffix("s")
        if keyword == "@data":
            break
        if keyword == "@attribute" and (attribute := _ATTRIBUTE.fullmatch(rest)):
            attributes.append(attribute)
            check_size(1, len(attributes))
        elif keyword in roles:
            roles[keyword] += filter(None, _values(rest))
        elif keyword != "@relation" and not keyword.startswith("#"):
            raise TableError(
                f"Line {number} of its header is not understood: {shown(line)}. Before @data, write each column as "
                "'@attribute NAME real', with integer, string or {a, b} in place of real where that suits."
            )
    else:
        raise TableError("Its header has no @data line. Add one above the rows.")
    names = table.distinct([_unquoted(attribute["name"]) for attribute in attributes])
    for name, attribute in zip(names, attributes, strict=True):
        if attribute["values"] is not None:
            table.categories[name] = _values(attribute["values"])
        elif attribute["number"]:
            table.numbers.add(name)
    spelling = {name.casefold(): name for name in names} | {name: name for name in names}
    for keyword, chosen in [("@input", table.inputs), ("@output", table.outputs)]:
        found = [spelling.get(name) or spelling.get(name.casefold(), "") for name in roles[keyword]]
        if "" in found:
            unknown = roles[keyword][found.index("")]
            raise TableError(
                f"{keyword}s names {shown(unknown)}, but its columns are {listed(names)}. Correct it."
            )
        chosen += found
    if table.inputs and not table.outputs:  # KEEL then takes the other columns as outputs
        table.outputs += reversed([name for name in names if name not in table.inputs])
    return names, number


def _cells(line: str, number: int, zeros: list[str]) -> list[str]:
    if line.startswith("{") and line.endswith("}"):
        return _sparse_cells(line[1:-1], number, zeros)
    cells = _values(line)
    if len(cells) == len(zeros) + 1 and not cells[-1]:
        cells.pop()
    elif len(cells) != len(zeros):  # Weka also takes spaces and tabs between values, and a comment after them
        tokens = re.findall(rf"{_QUOTED}|%.*|[^\s,]+", line)
        spaced = [_unquoted(token) for token in tokens if not token.startswith("%")]
        if len(spaced) != len(zeros) or (len(cells) > 1 and "%" not in line):
            raise TableError(
                f"Line {number} has {len(cells)} values, but the header declares {len(zeros)} columns. "
                "Correct that line, and write ? for a gap."
            )
        cells = spaced
    return cells


def _sparse_cells(entries: str, number: int, zeros: list[str]) -> list[str]:
    cells = list(zeros)
    for entry in re.findall(rf"(?:{_QUOTED}|[^,])++", entries.strip()):
        parts = re.fullmatch(r"([0-9]{1,9})\s++(.+)", entry.strip())
        if not parts or int(parts[1]) >= len(cells):
            raise TableError(
                f"Line {number} holds {shown(entry)}, not a column's position and a value. Correct it."
            )
        cells[int(parts[1])] = _unquoted(parts[2])
    return cells


def _values(text: str) -> list[str]:
    """Values between commas, without their quotes."""
    if not re.search(r"""['"%]""", text):
        return [value.strip() for value in text.split(",")]
    values = []
    for match in _VALUE.finditer(text):
        value = match[1].strip()
        commented = not re.fullmatch(_QUOTED, value) and re.search(r"(?<!\d)\s%", value)
        values.append(_unquoted(value[: commented.start()] if commented else value))
        if commented or not match[2]:
            break
    return values


def _unquoted(text: str) -> str:
    text = text.strip()
    return re.sub(r"""\\(['"%\\])""", r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text
