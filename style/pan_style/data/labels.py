"""The values in truth and solution files, which share their keys."""

from pathlib import Path
from typing import Any

from pan_common.io.inputs import FaultError
from pan_common.io.limits import MAX_AUTHOR_NUMBER
from pan_common.io.records import read_object, shown


def labels_of(record: dict[str, Any], key: str, path: Path) -> list[int]:
    """The whole numbers under a key; "multi-author" gives a list of one."""
    if key not in record:
        raise FaultError(path, f'the key "{key}" is missing')
    values = [record[key]] if key == "multi-author" else record[key]
    if not isinstance(values, list):
        raise FaultError(path, f'"{key}" must be a list, found {shown(values)}')
    numbered = key == "paragraph-authors"
    for value in values:
        if not (_is_whole(value) and 0 <= value <= MAX_AUTHOR_NUMBER if numbered else value in (0, 1)):
            allowed = f"whole numbers up to {MAX_AUTHOR_NUMBER:,}" if numbered else "0 or 1"
            raise FaultError(path, f'"{key}" may hold only {allowed}, found {shown(value)}')
    return [int(value) for value in values]


def is_later_than_2022(truth: Path) -> bool:
    """Only the truth tells 2023's dataset1/ from 2022's: it counts the authors, but does not number them."""
    try:
        record = read_object(truth)
    except FaultError:  # named where its labels are read
        return False
    return "authors" in record and not record.keys() & {"paragraph-authors", "multi-author"}


def _is_whole(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and value.is_integer())
