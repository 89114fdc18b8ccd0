"""Python's values as the modelling language and its tables write them, and back."""

from __future__ import annotations

import datetime as dt
import json
import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

EPOCH = dt.datetime(1970, 1, 1)
RESERVED = frozenset(
    "iff implies or xor and not in div mod if then else for true false let var "
    "at bool by data include maximize minimize order prefer show table weight wishes with".split()
)


def name(text: str) -> str:
    if text.isascii() and text.isidentifier() and text not in RESERVED:
        return text
    if not text.strip() or not text.isprintable():
        raise ValueError(f"a name must be printable, and not blank: {text!r}")
    return "`" + text.replace("`", "``") + "`"


def string(text: str) -> str:
    for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\r", ""), ("\n", "\\n"), ("\t", "\\t")):
        text = text.replace(plain, escaped)
    return f'"{text}"'


def plain(value: object) -> Any:
    """A NumPy or pandas value as one of Python's own."""
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if kind in ("M", "m") and hasattr(value, "astype"):
        value = value.astype(f"{kind}8[us]")
    return value.tolist() if hasattr(value, "tolist") else value


def digits(number: float | Decimal) -> str:
    """A float keeps 15 digits, as in a spreadsheet, so that 0.1 + 0.2 is 0.3."""
    exact = number if isinstance(number, Decimal) else Decimal(f"{number:.15g}")
    if not exact.is_finite():
        raise ValueError(f"expected a number, found {number}")
    return f"{exact:f}"


def clock(value: dt.time | dt.datetime) -> str:
    if value.tzinfo is not None:
        raise ValueError(f"arcwise has no time zones: {value}")
    return f"{value:%H:%M:%S.%f}".removesuffix(".000000") if value.second or value.microsecond else f"{value:%H:%M}"


def span(value: dt.timedelta) -> str:
    for unit, length in (("days", dt.timedelta(days=1)), ("min", dt.timedelta(minutes=1))):
        if value and not value % length:
            return f"{value // length} {unit}"
    return f"{digits(value.total_seconds())} s" if value else "0 min"


def literal(value: object) -> str:
    """A single value. Whatever is no atom of the language is in brackets."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return string(value)
    if isinstance(value, dt.datetime):
        return f'(date("{value:%Y-%m-%d}") + {clock(value)})'
    if isinstance(value, dt.date):
        return f'date("{value:%Y-%m-%d}")'
    if isinstance(value, dt.time):
        return clock(value)
    if isinstance(value, dt.timedelta):
        return f"({span(value)})"
    if isinstance(value, (int, float, Decimal)):
        text = str(int(value)) if isinstance(value, int) else digits(value)
        return f"({text})" if value < 0 else text
    if isinstance(value, numbers.Rational) and not hasattr(value, "dtype"):
        return f"({value.numerator} / {value.denominator})"
    if (own := plain(value)) is not value:
        return literal(own)
    raise TypeError(f"expected a number, a string, a date, a time or an expression, found {type(value).__name__}")


def cell(value: object) -> str:
    """As arcwise holds a cell of a workbook, so that no number could be read in two ways."""
    value = plain(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType") or value != value:
        return ""
    if isinstance(value, (int, float, Decimal)):
        return literal(value).strip("()")
    if isinstance(value, dt.datetime):
        return f"{value:%Y-%m-%d} {clock(value)}"
    if isinstance(value, (dt.time, dt.timedelta)):
        return clock(value) if isinstance(value, dt.time) else span(value)
    text = "; ".join(map(str, value)) if isinstance(value, (list, tuple, set)) else str(value)
    return '"' + "¶".join(text.strip().replace('"', '""').splitlines()) + '"'


def columns(value: Any) -> dict[Any, list[Any]] | None:
    """Those of a data frame or of a list of records. A frame's index is the first, unless it only numbers the rows."""
    if hasattr(value, "columns") and hasattr(value, "reset_index"):
        is_numbering = value.index.names == [None] and value.index.dtype.kind == "i"
        frame = value if is_numbering and list(value.columns) != list(value.index) else value.reset_index()
        if not frame.columns.is_unique:
            raise ValueError("two columns of this data frame have the same name")
        return {header: list(column) for header, column in frame.items()}
    if isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        headers = dict.fromkeys(header for row in value for header in row)
        return {header: [row.get(header) for row in value] for header in headers}
    return None


def sheet(table: Mapping[Any, Iterable[Any]]) -> str:
    rows = [tuple(table), *zip(*table.values(), strict=True)]
    return 'sheet="data"\n' + "".join(",".join(map(cell, row)) + "\n" for row in rows)


def given(value: object) -> str:
    """The text for a table, a `data` name or a `let`."""
    if (table := columns(value)) is not None:
        return sheet(table)
    if hasattr(value, "to_dict") and getattr(getattr(value, "index", None), "dtype", None) is not None:
        value = value.to_dict() if value.index.dtype.kind != "i" else value  # type: ignore[attr-defined]
    value = plain(value)
    if isinstance(value, Mapping):
        return (
            "{"
            + ", ".join(f"{json.dumps(str(key), ensure_ascii=False)}: {given(it)}" for key, it in value.items())
            + "}"
        )
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(given, value)) + "]"
    return cell(value) if isinstance(value, (int, float, Decimal)) else literal(value)


def read(value: Any) -> Any:
    """A value of an answer, in which one with a unit is its sort and its digits or seconds."""
    if not isinstance(value, list):
        return value
    sort, amount = value
    if sort == "decimal":
        return Decimal(amount)
    length = dt.timedelta(seconds=amount)
    if sort == "duration" or sort == "time" and length.days:
        return length
    moment = EPOCH + length
    return moment.time() if sort == "time" else moment.date() if sort == "date" else moment
