"""A run's hidden folder inside the output folder. Results wait there until all of them are ready."""

import errno
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pan_common.batch.journal import Journal
from pan_common.io.errors import PanError
from pan_common.io.locks import try_lock

WORK_FOLDER = ".pan-work"


@dataclass(frozen=True)
class Workspace:
    output: Path
    staging: Path
    journal: Journal


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    """Turn a failed write into a message that says what to do."""
    try:
        yield
    except OSError as error:
        raise PanError(f"cannot write to {output}: {error.strerror}.{_advice(error, output)}") from error


def _advice(error: OSError, output: Path) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return " Make room and run the same command again; finished work is kept."
    if error.errno == errno.EROFS:
        return " Name another folder with -o or, with Docker, mount a writable one (no :ro)."
    if error.errno in (errno.EEXIST, errno.ENOTDIR):
        return f" A file is in the way of the folder {error.filename}."
    if not isinstance(error, PermissionError):
        return ""
    if sys.platform != "win32" and os.path.exists(output) and output.stat().st_uid == 0 != os.getuid():  # noqa: PTH110
        return (
            f" It belongs to root, and this is user {os.getuid()}. Docker makes missing folders and new "
            'volumes as root: make the folder yourself first (mkdir out, then -v "$PWD/out":/out), '
            "or leave out --user."
        )
    return " Name a folder that you may write with -o."


def _check_targets(output: Path, targets: Collection[Path]) -> None:
    for folder in {(output / target).parent for target in targets}:
        with writing_to(folder):
            if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
                cause = errno.EACCES if folder.is_dir() else errno.ENOTDIR
                raise OSError(cause, os.strerror(cause), str(folder))
    for target in targets:
        if (output / target).is_dir():
            raise PanError(f"cannot write {output / target}: a folder has that name")


def _check_room(folder: Path, size: int) -> None:
    # Really writing also meets quotas and file size limits, which the free space does not show.
    probe = folder / "room"
    try:
        probe.write_bytes(bytes(size))
    finally:
        probe.unlink(missing_ok=True)


def _publish(staging: Path, output: Path) -> None:
    for staged in sorted(path for path in staging.rglob("*") if path.is_file()):
        target = output / staged.relative_to(staging)
        target.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(target)


@contextmanager
def open_workspace(output: Path, targets: Collection[Path], size: int) -> Iterator[Workspace]:
    """Check that `targets`, about `size` bytes in all, can be written in `output`; publish on success."""
    work = output / WORK_FOLDER
    staging = work / "staged"
    with writing_to(output):
        output.mkdir(parents=True, exist_ok=True)
        work.mkdir(exist_ok=True)
        lock = try_lock(work / "lock")
    if lock is None:
        raise PanError(f"another run is writing to {output}; wait for it, or name another folder with -o")
    is_worth_keeping = True
    try:
        with writing_to(output):
            journal = Journal(work / "journal")
        with closing(journal):
            try:
                _check_targets(output, targets)
                with writing_to(output):
                    if staging.exists():
                        shutil.rmtree(staging)
                    staging.mkdir()
                    _check_room(staging, size)
                yield Workspace(output, staging, journal)
            finally:
                is_worth_keeping = not journal.is_empty()
        with writing_to(output):
            _publish(staging, output)
        is_worth_keeping = False
    finally:
        shutil.rmtree(staging if is_worth_keeping else work, ignore_errors=True)
        lock.release()
        if not is_worth_keeping:  # Windows removes a lock's file only once it is released
            with suppress(OSError):
                work.rmdir()
