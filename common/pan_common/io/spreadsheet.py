"""CSV that a spreadsheet opens rightly, and in which no user's text becomes a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

Row = Sequence[str | float]

MARK = "\ufeff"
"""Begins the file, or Excel reads it in the system's own encoding."""

LINE_END = "\r\n"
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def cells(values: Iterable[str | float]) -> str:
    """One row, without its line end. All text is quoted, since some spreadsheets split at semicolons."""
    row = io.StringIO()
    safe = [_as_text(value) if isinstance(value, str) else value for value in values]
    csv.writer(row, quoting=csv.QUOTE_NONNUMERIC, lineterminator="").writerow(safe)
    return row.getvalue()


def table_of(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    yield MARK + cells(columns) + LINE_END
    yield from (cells(row) + LINE_END for row in rows)


def _as_text(text: str) -> str:
    is_formula = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if is_formula else text
