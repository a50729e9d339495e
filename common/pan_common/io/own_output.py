"""The forms in which our commands write, by which an earlier run's output is told from any other file.

PAN's files and a table have no room for a mark, so they are known by their exact layout.
"""

import hashlib
import re
from collections.abc import Callable
from mmap import mmap
from pathlib import Path

from pan_common.io.spreadsheet import LINE_END, MARK, cells

Form = Callable[[bytes | mmap], bool]
"""Whether a file's whole content is of one kind of ours, and unchanged as far as that shows."""

ATTRIBUTION_COLUMNS = ("file", "author", "none")
SCREENING_COLUMNS = ("file", "author", "answer", "likelihood_ratio", "limits")
VALIDATION_COLUMNS = (
    *("work", "author", "compared_with", "characters", "likelihood_ratio", "answer"),
    *("first_choice", "delta_choice"),
)
MATRIX_CORNER = "log likelihood ratio"
FIGURE_COLUMN = "figure name"

_ATTRIBUTION_OPENING = f"{MARK}{cells(ATTRIBUTION_COLUMNS)},"
_MATRIX_OPENING = f"{MARK}{cells([MATRIX_CORNER])},"
_REPORT_OPENING = (
    b'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'"
)
_FIGURE_OPENING = b'<svg xmlns="http://www.w3.org/2000/svg" class="pan-figure" '
_FIGURE_TABLE_OPENING = f"{MARK}{cells([FIGURE_COLUMN])},"
_HEADINGS = [f"{MARK}{cells(columns)}{LINE_END}" for columns in (SCREENING_COLUMNS, VALIDATION_COLUMNS)]
_OPENINGS = (
    *map(str.encode, (_ATTRIBUTION_OPENING, _MATRIX_OPENING, _FIGURE_TABLE_OPENING, *_HEADINGS)),
    *(_REPORT_OPENING, _FIGURE_OPENING),
)
_SEAL = "\n<!-- SHA-256 of the above: "

_CELL = r'(?:"[^"]*+")+'
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*"'
_NUMBER = r"[-+.\de]++"
_ROW = rf"{_CELL}(?:,(?:{_CELL}|{_NUMBER}))++{LINE_END}"
_MEASURE = r'"(?:F1|auc|auc_times_c@1|brier|c@1|f_05_u|f1_score|overall|pan13_f1|task\d_\w++)"'
_END = r"\r?\n"  # Windows


def is_own_output(path: Path) -> bool:
    """A report, a figure or a table, which people leave beside their documents. Only its opening is read."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return False
        with path.open("rb") as file:
            return file.read(max(map(len, _OPENINGS))).startswith(_OPENINGS)
    except OSError:
        return False


def matching(*layouts: str) -> Form:
    pattern = "|".join(layouts).encode(errors="replace")
    return lambda content: bool(re.fullmatch(pattern, content))


def exactly(text: str) -> Form:
    expected = text.encode(errors="replace")
    return lambda content: content[: len(expected) + 1] == expected


def sealed(page: str) -> str:
    """With a last line by which a later edit shows."""
    return page + _seal_of(page.encode(errors="replace"))


def _seal_of(page: bytes) -> str:
    return f"{_SEAL}{hashlib.sha256(page).hexdigest()} -->\n"


def is_report(content: bytes | mmap) -> bool:
    if content[: len(_REPORT_OPENING)] != _REPORT_OPENING:
        return False
    if content.rfind(_SEAL.encode()) < 0:  # release 0.2 wrote none
        return content[-len(b"</html>") :] == b"</html>"
    return _is_sealed(content)


def is_figure(content: bytes | mmap) -> bool:
    return content[: len(_FIGURE_OPENING)] == _FIGURE_OPENING and _is_sealed(content)


def _is_sealed(content: bytes | mmap) -> bool:
    end = content.rfind(_SEAL.encode())
    return content[end:] == _seal_of(content[:end]).encode()


is_figure_table = matching(rf"{_FIGURE_TABLE_OPENING}(?:{_CELL},)*{_CELL}{LINE_END}(?:{_ROW})*+")
_is_table_of_answers = matching(
    *(rf"{heading}(?:{_ROW})++" for heading in _HEADINGS),
    rf'{_ATTRIBUTION_OPENING}(?:{_CELL},)+"limits"{LINE_END}'
    rf"(?:{_CELL},{_CELL},[-+.\de,]++{_CELL}{LINE_END})+",
)
_is_matrix = matching(rf"{_MATRIX_OPENING}(?:{_CELL},)*{_CELL}{LINE_END}(?:{_CELL},[-.\d,]++{LINE_END})+")


def is_table(content: bytes | mmap) -> bool:
    if not _is_matrix(content):
        return _is_table_of_answers(content)
    _, *names = re.findall(rb'"[^"]*+"(?:"[^"]*+")*', content)
    return names == names[: len(names) // 2] * 2  # along the top, and down the side


is_answers = matching(
    rf'(?:\{{"id": (?:{_STRING}|{_NUMBER}), "value": \d[.e]{_NUMBER}\}}\n)+',
    r"(?:.+ [01]\.\d{3}\n)+",
    r"(?:\w++ [YN-] [01]\.\d\d\n)+",
    rf'\{{(?:"(?:multi-author|changes|paragraph-authors)": (?:[01]|\[[\d, ]*+\])(?:, )?)+\}}{_END}',
    rf'\[{_END}(?: {{4}}\{{{_END} {{8}}"unknown-text": {_STRING},{_END}'
    rf' {{8}}"predicted-author": {_STRING}{_END} {{4}}\}},?{_END})+\]{_END}',
)
is_evaluation = matching(
    rf"\{{\n(?: {{4}}{_MEASURE}: {_NUMBER},?\n)+\}}",
    rf'(?:measure ?\{{\n ++key: {_MEASURE}\n ++value: "(?:{_NUMBER}|None|nan)"\n\}}\n)+',
)
is_record = matching(r'\{\n  "recipe_name": .++\n(?:  .++\n)+\}\n')
is_results = matching(
    r"\| Measure ++\|   Ours \|  Paper \|\n(?:\|.++\n)+\nOurs: recipe .++\nPaper: .++\n"
    r"(?:(?:This is not the paper's|Our accuracy is) .++\n)?"
)
is_split = matching(r'(?:\{"id": .++\n)+')
