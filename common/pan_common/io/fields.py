"""Checked values from one line of a JSON Lines file."""

import math
import re
from typing import Any

from pan_common.io import limits
from pan_common.io.errors import LimitError
from pan_common.io.inputs import FaultError
from pan_common.io.records import Line, shown

Identifier = str | int | float

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


_MAX_ID_CHARACTERS = 1000


def field(record: dict[str, Any], key: str, line: Line) -> Any:
    if key not in record:
        raise FaultError(line.where, f'the key "{key}" is missing; found {shown(list(record))}')
    return record[key]


def identifier(record: dict[str, Any], line: Line, key: str = "id") -> Identifier:
    value = field(record, key, line)
    if type(value) not in (str, int, float) or (type(value) is float and not math.isfinite(value)):
        raise FaultError(line.where, f'"{key}" must be a string or a number, found {shown(value)}')
    if len(str(value)) > _MAX_ID_CHARACTERS:
        raise FaultError(line.where, f'"{key}" is past the limit of {_MAX_ID_CHARACTERS:,} characters')
    return value


def text_of(value: object, name: str, line: Line) -> str:
    if not isinstance(value, str):
        raise FaultError(line.where, f"{name} must be a string, found {shown(value)}")
    try:
        limits.check_text(value, name)
    except LimitError as error:
        raise FaultError(line.where, str(error)) from error
    try:
        value.encode()
    except UnicodeEncodeError:  # half an emoji, where a text was cut, is valid JSON that no tokenizer accepts
        return _LONE_SURROGATE.sub("\ufffd", value)
    return value
