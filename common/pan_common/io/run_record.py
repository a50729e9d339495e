"""What an answer was made from. Whatever reads an input or opens a model notes it here, so none is missed."""

import os
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from pan_common import DISTRIBUTION
from pan_common.io.files import file_checksum


@dataclass
class Input:
    """A file. For a table, a chat or a mailbox, it sums up the texts in it."""

    sha256: str | None
    """None for a pipe, or for a file that cannot be opened."""

    left_out: Counter[str] = field(default_factory=Counter)
    """Characters, by the reason."""

    unread: list[str] = field(default_factory=list)
    """What was left out and cannot be counted, in words."""


@dataclass
class RunRecord:
    date: str
    version: str
    command: str
    model: str | None = None
    model_sha256: str | None = None
    inputs: dict[str, Input] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"inputs": [{"file": name, **vars(own)} for name, own in self.inputs.items()]}


_KEPT = ContextVar[RunRecord | None]("record", default=None)


@contextmanager
def recording(command: Sequence[str]) -> Iterator[RunRecord]:
    """The reports and figures that are written in the block carry its record."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    token = _KEPT.set(record := RunRecord(now, version(DISTRIBUTION), shlex.join(command)))
    try:
        yield record
    finally:
        _KEPT.reset(token)


def current_record() -> RunRecord | None:
    return _KEPT.get()


def record_as_json(only: str | None = None) -> dict[str, object] | None:
    """With all the inputs, or `only` the one of that name."""
    if (record := _KEPT.get()) and only and only in record.inputs:
        record = replace(record, inputs={only: record.inputs[only]})
    return record.as_json() if record else None


def note_model(name: str, checksum: str) -> None:
    if record := _KEPT.get():
        record.model, record.model_sha256 = name, checksum


def note_input(
    name: str, path: Path, left_out: Mapping[str, int] | None = None, unread: Iterable[str] = ()
) -> None:
    if record := _KEPT.get():
        if name not in record.inputs:
            record.inputs[name] = Input(_checksum(path))
        record.inputs[name].left_out.update(left_out or {})
        record.inputs[name].unread += unread


def note_files(*paths: Path) -> None:
    """Each of these, or every file below it."""
    for path in paths if _KEPT.get() else ():
        for file in filter(os.path.isfile, sorted(path.rglob("*"))) if path.is_dir() else [path]:
            note_input(str(file), file)


def _checksum(path: Path) -> str | None:
    try:
        return file_checksum(path) if path.is_file() else None
    except OSError:
        return None
