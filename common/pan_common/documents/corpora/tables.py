"""A table's rows as texts. It is parsed in another process, for the reasons that a document is, and
since the csv module's limit on a cell holds for a whole process."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.sheets import MAX_BYTES, Record, Sheet, key_of, sheets_of
from pan_common.documents.readers.source import Source
from pan_common.documents.reading import parsed_apart
from pan_common.io.display import opening
from pan_common.io.errors import LimitError, UsageError
from pan_common.io.inputs import some_of

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")

_NAME_COLUMNS, _WORK_COLUMNS = ("title", "id", "work", "file", "filename"), ("work", "title")
_MISSING = {"NA", "N/A", "#N/A", "NaN", "nan", "NULL"}  # as R, spreadsheets, pandas and databases write it
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0")
_LONGEST_NAME, _COLUMNS_LISTED = 80, 30


class Row(NamedTuple):
    name: str
    author: str
    work: str
    text: str
    fault: str


class Table(NamedTuple):
    rows: list[Row]
    columns: list[str]
    """The headings of those that were read."""

    other_sheets: list[str]
    """Those without the columns."""


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and path.is_file()


def read_table(path: Path, options: ReadingOptions, needs_authors: bool) -> Table:
    request = needs_authors, options.author_columns, options.text_columns
    return msgspec.convert(parsed_apart(_table, path, options.encoding, *request), Table)


def _table(path: Path, encoding: str, needs_authors: bool, authors: list[str], texts: list[str]) -> Table:
    wanted = [list(map(key_of, names)) for names in (authors, texts)]
    found, columns, others, characters = [], list[str](), [], 0
    for sheet in sheets_of(Source(path, encoding), wanted):
        author, text = (_heading(path, sheet, keys) for keys in wanted)
        if not text or (needs_authors and not author):
            others += [sheet] if sheet.headings else []
            continue
        columns += filter(None, (author, text))
        for record in sheet.records:
            row = _row(record, author, text)
            found.append((sheet.name, record.place, row))
            if (characters := characters + len(row.text)) > MAX_BYTES:  # a workbook stores a repeat once
                raise LimitError(f"{path} is past the limit of {MAX_BYTES:,} characters")
    if not columns and others:
        needed = {"--author-column": authors} if needs_authors else {}
        raise _lacking(path, others, needed | {"--text-column": texts})
    if not found:
        raise UsageError(f"{path} has no row of text")
    return Table(list(_named(found)), list(dict.fromkeys(columns)), [sheet.name for sheet in others])


def _heading(path: Path, sheet: Sheet, keys: Sequence[str]) -> str:
    """Empty if the sheet has none of them."""
    found = [heading for key in keys for heading in sheet.headings if key_of(heading) == key]
    if found and list(map(key_of, sheet.headings)).count(key_of(found[0])) > 1:
        raise UsageError(f'{path} has more than one column "{found[0]}". Give each a heading of its own.')
    return found[0] if found else ""


def _lacking(path: Path, sheets: Sequence[Sheet], needed: dict[str, list[str]]) -> UsageError:
    """`needed` are the names of columns, by their flags."""
    keys = set(map(key_of, sheets[0].headings))
    missing = {flag: names for flag, names in needed.items() if keys.isdisjoint(map(key_of, names))}
    lacks = " and ".join("no column " + " or ".join(f'"{n}"' for n in names) for names in missing.values())
    listed = [
        some_of([f'"{opening(h, _LONGEST_NAME)}"' for h in sheet.headings if h], _COLUMNS_LISTED)
        + (f' in the sheet "{sheet.name}"' if len(sheets) > 1 else "")
        for sheet in sheets
    ]
    return UsageError(
        f"{path} has {lacks}. Its columns are {some_of(listed)}. Choose with {' and '.join(missing)}."
    )


def _row(record: Record, author_heading: str, text_heading: str) -> Row:
    def first_of(keys: Sequence[str]) -> str:
        return next(filter(None, (_label(record.cells.get(key)) for key in keys)), "")

    text, fault = record.cells.get(key_of(text_heading)) or "", record.fault
    if not isinstance(text, str):
        text, fault = "", f'its "{text_heading}" is no string'
    elif not text.strip() or text.strip() in _MISSING:
        fault = fault or "it has no text"
    author = first_of([key_of(author_heading)]) if author_heading and not record.fault else ""
    name = opening(first_of(_NAME_COLUMNS), _LONGEST_NAME)
    return Row(name, author, first_of(_WORK_COLUMNS), text, fault)


def _label(value: object) -> str:
    """A spreadsheet may store the id 7 as 7.0."""
    label = " ".join(str(value).split()) if isinstance(value, str | int | float) else ""
    whole = _WHOLE_NUMBER.fullmatch(label)
    return whole[1] if whole else "" if label in _MISSING else label


def _named(found: Sequence[tuple[str, str, Row]]) -> Iterator[Row]:
    """By its title or id, and by its place where it has none of its own."""
    has_sheets = len({sheet for sheet, _, _ in found}) > 1
    plain = Counter((sheet, row.name) for sheet, _, row in found)
    placed = [f"{row.name}, {place}" if row.name else place for _, place, row in found]
    taken = {(sheet, name) for (sheet, _, _), name in zip(found, placed, strict=True)}
    for (sheet, _, row), with_place in zip(found, placed, strict=True):
        is_enough = row.name and not row.fault and plain[sheet, row.name] == 1
        name = row.name if is_enough and (sheet, row.name) not in taken else with_place
        yield row._replace(name=f"{sheet}/{name}" if has_sheets else name)
