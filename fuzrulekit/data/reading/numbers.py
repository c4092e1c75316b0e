"""How people write a number, and how they write that there is none."""

import math
import re
import unicodedata

# These mean a gap in any column. The last are a spreadsheet's errors.
GAPS = frozenset(
    {
        "",
        "?",
        "NA",
        "N/A",
        "n/a",
        "N.A.",
        "n.a.",
        "NaN",
        "nan",
        "NULL",
        "null",
        "<null>",
        "<NA>",
        "NaT",
        "\\N",
    }
    | {"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
)
# These do only among numbers: "none" and "-" are fair categories.
_GAP_AMONG_NUMBERS = re.compile(
    r"[-–—.…*_?]*|n[./]?[ad]\.?|-?nan|null|none|nil|missing|unknown|not available|\(blank\)|#[^\W\d_][\w/]*[!?]",
    re.IGNORECASE,
)

_CURRENCY = "[$€£¥₹]"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{_CURRENCY}?) ?(?P<digits>[-+]?[.,]?\d(?:[\d.,']| (?=\d))*+(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>(?:[%‰°]|{_CURRENCY}|[^\W\d_])(?:[^\W\d_]|[/°]){{0,11}}[23]?)?",
)


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|\d+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?(?<!,)")


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}


def is_gap(text: str) -> bool:
    """Whether a cell among numbers says that there is none."""
    return text in GAPS or bool(_GAP_AMONG_NUMBERS.fullmatch(text))


def split_unit(text: str) -> tuple[str, str]:
    """The digits and the unit of a cell such as "-$1,200" or "39.1 mm". A word gives two blanks."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("’", "'")
    if text.endswith((")", "-")) and (
        owed := re.fullmatch(r"\((.{2,})\)|(.+)-", text)
    ):  # an accountant's minus
        text = "-" + (owed[1] or owed[2])
    parts = _WITH_UNIT.fullmatch(text) if len(text) < 100 else None
    return (parts["sign"] + parts["digits"], parts["before"] + (parts["after"] or "")) if parts else ("", "")


def as_number(digits: str, decimal: str) -> float:
    """The finite number that the digits mean with this decimal mark, or NaN."""
    if not _NOTATIONS[decimal].fullmatch(digits):
        return math.nan
    number = float(re.sub(r"[ ',]" if decimal == "." else r"[ '.]", "", digits).replace(",", "."))
    return number if math.isfinite(number) else math.nan


def looks_like_number(text: str) -> bool:
    digits, _ = split_unit(text)
    return any(notation.fullmatch(digits) for notation in _NOTATIONS.values())
