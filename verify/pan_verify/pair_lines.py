"""One line of the JSON Lines files: pairs, truth and author-labelled texts."""

import math
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from pan_common import limits
from pan_common.inputs import FaultError
from pan_common.records import Line, read_lines, shown

ProblemId = str | int | float

_KINDS = {"pair": "pairs", "same": "truth", "value": "answers", "text": "texts"}
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_ID_CHARACTERS = 1000


def kind_of(path: Path) -> str | None:
    """What a file's first lines hold: "pairs", "truth", "answers" or "texts"."""
    if path.is_file():
        for line in islice(read_lines(path), 5):
            with suppress(FaultError):
                record = line.record(errors="replace")
                if kind := next((kind for key, kind in _KINDS.items() if key in record), None):
                    return kind
    return None


def field(record: dict[str, Any], key: str, line: Line) -> Any:
    if key not in record:
        raise FaultError(line.where, f'the key "{key}" is missing; found {shown(list(record))}')
    return record[key]


def identifier(record: dict[str, Any], line: Line, key: str = "id") -> ProblemId:
    value = field(record, key, line)
    if type(value) not in (str, int, float) or (type(value) is float and not math.isfinite(value)):
        raise FaultError(line.where, f'"{key}" must be a string or a number, found {shown(value)}')
    if len(str(value)) > _MAX_ID_CHARACTERS:
        raise FaultError(line.where, f'"{key}" is past the limit of {_MAX_ID_CHARACTERS:,} characters')
    return value


def pair_of(record: dict[str, Any], line: Line) -> tuple[str, str]:
    pair = field(record, "pair", line)
    if not isinstance(pair, list) or len(pair) != 2:
        found = f"a list of {len(pair)}" if isinstance(pair, list) else shown(pair)
        raise FaultError(line.where, f'"pair" must be a list of two texts, found {found}')
    return text_of(pair[0], "the first text", line), text_of(pair[1], "the second text", line)


def text_of(value: object, name: str, line: Line) -> str:
    if not isinstance(value, str):
        raise FaultError(line.where, f"{name} must be a string, found {shown(value)}")
    try:
        limits.check_text(value, name)
    except limits.LimitError as error:
        raise FaultError(line.where, str(error)) from error
    # Half an emoji, left where a text was cut, is valid JSON that no tokenizer accepts.
    return value if value.isascii() else _LONE_SURROGATE.sub("\ufffd", value)
