"""Files that appear complete or not at all."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from pan_common.io.errors import PanError, UsageError
from pan_common.io.own_output import Form
from pan_common.io.replacing import check_replaceable, keep_access


@contextmanager
def drafting(path: Path, writer: str = "") -> Iterator[Path]:
    """A name to write to, with the same suffix. It replaces `path` if the block succeeds, and goes if not.

    The name is fixed, so that the next run replaces what a killed one left. Where several processes may
    write at once, each gives its own `writer`. It is for caches; an output takes `drafting_output`.
    """
    digest = hashlib.sha256(os.fsencode(writer + path.stem)).hexdigest()[:16]
    draft = path.with_name(f".pan-draft-{digest}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def drafting_output(path: Path, form: Form | None = None) -> Iterator[Path]:
    """As `drafting`, by the rule of `replacing`. Only this user can open the draft of an existing file."""
    check_replaceable(path, form)
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    with drafting(target) as draft:
        draft.unlink(missing_ok=True)
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield draft
        keep_access(target, draft)


@contextmanager
def making_folder(path: Path) -> Iterator[None]:
    """Makes the folder and its parents. If the block fails, those that are new and still empty go again."""
    new = list(takewhile(lambda folder: not os.path.lexists(folder), (path, *path.parents)))
    try:
        path.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in new:
            with suppress(OSError):
                folder.rmdir()
        raise


def check_writable(path: Path, form: Form | None = None) -> None:
    """Says before slow work why `write_atomically` would fail after it."""
    check_replaceable(path, form)
    target = Path(os.path.realpath(path))
    nearest = next(folder for folder in target.parents if os.path.lexists(folder))
    if not nearest.is_dir():
        raise UsageError(f"cannot write {path}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UsageError(f"cannot write {path}: this user may not write in {nearest}")


def write_atomically(path: Path, text: str | Iterable[str], form: Form | None = None) -> None:
    """Write text, or a stream of pieces, as UTF-8. Missing folders are made. It replaces a file in `form`."""
    try:
        with (
            drafting_output(path, form) as draft,
            draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            file.writelines([text] if isinstance(text, str) else text)
    except OSError as error:
        raise PanError(f"cannot write {path}: {error.strerror or error}") from error


def file_checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
