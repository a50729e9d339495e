"""The most that we read. Each limit lies far above real use, and docs/formats.md states it."""

import re
from itertools import accumulate

from pan_common.io.errors import LimitError

MAX_TEXT_CHARACTERS = 5_000_000  # PAN's longest text has 943,947
MAX_TEXT_BYTES = 4 * MAX_TEXT_CHARACTERS  # UTF-8 needs at most four bytes a character
MAX_UNITS = 20_000  # for the networks that weigh every two units against each other
MAX_INSPECTED_UNITS = 200_000  # an epic has 100,000 lines
MAX_AUTHOR_NUMBER = 1_000
MAX_LINE_BYTES = 64_000_000  # holds two texts at the limit with every character as \uXXXX
MAX_JSON_DEPTH = 32
MAX_JSON_VALUES = 100_000
MAX_ARCHIVE_BYTES = 20_000_000_000  # PAN 2020's large corpus has 11.8 billion characters
MAX_ARCHIVE_FILES = 500_000

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def check(amount: int, limit: int, what: str, where: object = None) -> None:
    if amount > limit:
        prefix = "" if where is None else f"{where}: "
        raise LimitError(f"{prefix}{amount:,} {what} are past the limit of {limit:,}")


def check_text(text: str, where: object = None) -> None:
    check(len(text), MAX_TEXT_CHARACTERS, "characters", where)


def check_units(count: int) -> None:
    check(count, MAX_UNITS, "paragraphs or sentences")


def check_json(text: str) -> None:
    """Refuse, before parsing, JSON whose structure would exhaust the stack or the memory."""
    if len(text) <= MAX_JSON_VALUES and text.count("[") + text.count("{") <= MAX_JSON_DEPTH:
        return
    skeleton, strings = _JSON_STRING.subn("", text, count=MAX_JSON_VALUES + 1)
    if max(strings, skeleton.count(",")) > MAX_JSON_VALUES:
        raise LimitError(f"the JSON is past the limit of {MAX_JSON_VALUES:,} values")
    steps = (1 if bracket[0] in "[{" else -1 for bracket in re.finditer(r"[][{}]", skeleton))
    for count, depth in enumerate(accumulate(steps)):
        if depth > MAX_JSON_DEPTH:
            raise LimitError(f"the JSON is nested past the limit of {MAX_JSON_DEPTH} levels")
        if count > 2 * MAX_JSON_VALUES:
            raise LimitError(f"the JSON is past the limit of {MAX_JSON_VALUES:,} values")
