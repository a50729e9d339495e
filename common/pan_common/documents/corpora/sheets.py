"""The headings and the records of .csv, .tsv, .xlsx and .jsonl files."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from pan_common.documents.readers.source import Source
from pan_common.io.errors import LimitError, UsageError
from pan_common.io.inputs import FaultError
from pan_common.io.records import parse_object

MAX_BYTES, MAX_ROWS, MAX_CELLS = 200_000_000, 100_000, 20_000_000

_TOP_ROWS, _TOP_CHARACTERS = 50, 1_000_000  # in which the headings are looked for
_DELIMITERS = "\x1f,;\t|"  # the first splits nothing, and so suits a table of one column
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

Wanted = Sequence[Collection[str]]
"""For each column that is looked for, the keys that it may have."""


class Record(NamedTuple):
    place: str
    cells: dict[str, object]
    """By the keys of their headings."""

    fault: str = ""


class Sheet(NamedTuple):
    name: str
    headings: list[str]
    records: Iterable[Record]


class _Row(NamedTuple):
    number: int
    cells: Sequence[str]


def key_of(heading: str) -> str:
    return " ".join(heading.split()).casefold()


def sheets_of(source: Source, wanted: Wanted) -> Iterator[Sheet]:
    if source.path.suffix.lower() == ".xlsx":
        yield from _worksheets(source, wanted)
        return
    text = source.decode(source.content(MAX_BYTES))
    if sum(map(text.count, _DELIMITERS + "\n")) > MAX_CELLS:  # before they take any memory
        raise _past(source, MAX_CELLS, "cells and lines")
    is_json = source.path.suffix.lower() == ".jsonl"
    yield _json_lines(text, source) if is_json else _delimited(text, source, wanted)


def _worksheets(source: Source, wanted: Wanted) -> Iterator[Sheet]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    from pan_common.documents.readers.package import Package

    Package(source)  # holds the unpacked size to its limits
    for sheet in load_workbook(source.path, read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = (["" if value is None else unescape(str(value)) for value in row] for row in sheet.values)
            yield _sheet(sheet.title, _filled(rows, source), wanted)


def _json_lines(text: str, source: Source) -> Sheet:
    headings: dict[str, str] = {}
    records = []
    for number, (line,) in list(_filled(([line] for line in io.StringIO(text, newline=None)), source)):
        try:
            values = parse_object(line.removeprefix("\ufeff").rstrip(), number)
        except FaultError as error:
            records.append(Record(f"line {number}", {}, error.fault.cause))
            continue
        headings.update((key_of(heading), heading) for heading in values)
        records.append(Record(f"line {number}", {key_of(key): value for key, value in values.items()}))
    if records and not headings:
        raise UsageError(f"{source.path} needs one whole JSON object on each line, with no list around them")
    return Sheet("", list(headings.values()), records)


def _delimited(text: str, source: Source, wanted: Wanted) -> Sheet:
    csv.field_size_limit(MAX_BYTES)
    if declared := _DECLARED_DELIMITER.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text[:_TOP_CHARACTERS], candidate, wanted))
    return _sheet("", iter(_rows(text, delimiter, source)), wanted, delimiter)


def _fit(opening: str, delimiter: str, wanted: Wanted) -> tuple[int, float]:
    """How many of the wanted columns this delimiter gives, and the share of rows as wide as the headings."""
    rows = csv.reader(io.StringIO(opening, newline=""), delimiter=delimiter, skipinitialspace=True)
    top = list(islice(filter(_width, rows), _TOP_ROWS))
    headings = top[_headings_at(top, wanted)] if top else []
    return _matches(headings, wanted), sum(len(row) == len(headings) > 1 for row in top) / max(len(top), 1)


def _rows(text: str, delimiter: str, source: Source) -> list[_Row]:
    """Strictly, since a quotation mark that is left open would take in the rows of other writers."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        return list(_filled(reader, source))
    if delimiter == "\t":  # many programs quote nothing between tabs
        lines.seek(0)
        rows = list(_filled(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), source))
        if len({len(row.cells) for row in rows}) == 1:
            return rows
    raise UsageError(
        f"{source.path}: in line {reader.line_num:,} or before it, a cell opens with a quotation mark and "
        'does not end with one. Put the whole cell between such marks, and write "" for each one inside it.'
    )


def _filled(rows: Iterable[Sequence[str]], source: Source) -> Iterator[_Row]:
    filled = cells = 0
    for number, row in enumerate(rows, 1):
        if (cells := cells + (len(row) or 1)) > MAX_CELLS:
            raise _past(source, MAX_CELLS, "cells and lines")
        if any(map(str.strip, row)):
            if (filled := filled + 1) > MAX_ROWS:
                raise _past(source, MAX_ROWS, "rows")
            yield _Row(number, row)


def _past(source: Source, limit: int, what: str) -> LimitError:
    return LimitError(f"{source.path} is past the limit of {limit:,} {what}")


def _sheet(name: str, rows: Iterator[_Row], wanted: Wanted, delimiter: str = "") -> Sheet:
    if not (top := list(islice(rows, _TOP_ROWS))):
        return Sheet(name, [], [])
    start = _headings_at([row.cells for row in top], wanted)
    headings = [" ".join(cell.split()) for cell in top[start].cells]
    return Sheet(name, headings, _records(chain(top[start + 1 :], rows), headings, delimiter))


def _records(rows: Iterable[_Row], headings: Sequence[str], delimiter: str) -> Iterator[Record]:
    keys = list(map(key_of, headings))
    for number, cells in rows:
        if len(cells) == len(keys) and all(key_of(cell) == keys[at] for at, cell in enumerate(cells)):
            continue  # the headings again, where two tables were joined
        # A cell that holds the delimiter was quoted, so whoever wrote the row knew to quote.
        is_split = _width(cells[len(keys) :]) and not any(delimiter in cell for cell in cells[: len(keys)])
        fault = f"it has more cells than there are headings. Quote any cell with a {delimiter!r} in it"
        yield Record(f"row {number}", dict(zip(keys, cells, strict=False)), fault if is_split else "")


def _headings_at(top: Sequence[Sequence[str]], wanted: Wanted) -> int:
    """A title or notes may stand above them."""
    matches = [_matches(row, wanted) for row in top]
    if len(wanted) in matches:
        return matches.index(len(wanted))
    if matches.count(1) == 1:  # in several rows it is a value, as in a column of kinds of message
        return matches.index(1)
    usual = mode(map(_width, reversed(top)))
    return next(index for index, row in enumerate(top) if _width(row) >= min(usual, max(2, usual - 1)))


def _matches(row: Sequence[str], wanted: Wanted) -> int:
    keys = set(map(key_of, row))
    return sum(not keys.isdisjoint(names) for names in wanted)


def _width(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
