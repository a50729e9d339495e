"""Refuses arguments of the Python API that would otherwise be iterated into a plausible answer."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pan_common.io.errors import ArgumentTypeError


def items_of(value: object, wanted: str, right_call: str) -> Iterator[Any]:
    """A string would give its characters, a dict its keys, and a data frame the names of its columns."""
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping) or is_table(value):
        raise wrong_type(value, wanted, right_call)
    return iter(value)


def is_table(value: object) -> bool:
    return hasattr(type(value), "columns")


def wrong_type(value: object, wanted: str, right_call: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"{wanted}, not {type(value).__name__}. {right_call}")
