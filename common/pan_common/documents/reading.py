"""Reads a document. Any but plain text is parsed in a process of its own, since only that can be stopped
at a time limit, and since a parser that crashes on a damaged file should cost a message and no more."""

import faulthandler
import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import msgspec

from pan_common.documents import sizes
from pan_common.documents.document import Document
from pan_common.documents.formats import read_here, reader_of
from pan_common.documents.readers.source import Source
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import existing

_PARSE = "import sys; from pan_common.documents.reading import _answer; _answer(*sys.argv[1:])"


def read_document(path: Path, encoding: str = "utf-8") -> Document:
    """With one document, any fault leaves no usable input, and so is a UsageError."""
    if reader_of(existing(path)) == "text":
        return _read(path, encoding)
    command = [sys.executable, "-P", "-c", _PARSE, str(path), encoding]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=sizes.MAX_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise UsageError(
            f"{path}: reading it takes more than the limit of {sizes.MAX_SECONDS} seconds"
        ) from error
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Source(path, encoding).damaged(last_words or f"its reader ended with status {done.returncode}")
    answer = json.loads(done.stdout)
    if isinstance(answer, str):
        raise UsageError(answer)
    return msgspec.convert(answer, Document)


def _read(path: Path, encoding: str) -> Document:
    try:
        return read_here(path, encoding)
    except PanError as error:
        raise UsageError(str(error)) from error
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def _answer(path: str, encoding: str) -> None:
    faulthandler.dump_traceback_later(2 * sizes.MAX_SECONDS, exit=True)  # in case the caller has been killed
    try:
        print(json.dumps(asdict(_read(Path(path), encoding))))
    except UsageError as error:
        print(json.dumps(str(error)))
