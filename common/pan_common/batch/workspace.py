"""A run's hidden folder inside the output folder. Results wait there until all of them are ready."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pan_common.batch.journal import Journal
from pan_common.io.errors import PanError
from pan_common.io.files import drafting_output
from pan_common.io.locks import try_lock
from pan_common.io.own_output import is_answers
from pan_common.io.replacing import check_replaceable, keep_access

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
        check_replaceable(output / target, is_answers)


def _is_private(path: Path) -> bool:
    return path.exists() and not path.stat().st_mode & stat.S_IROTH


def _check_room(folder: Path, size: int) -> None:
    # Really writing also meets quotas and file size limits, which the free space does not show.
    probe = folder / "room"
    try:
        probe.write_bytes(bytes(size))
    finally:
        probe.unlink(missing_ok=True)


def _publish(staging: Path, output: Path) -> None:
    names = sorted(path.relative_to(staging) for path in staging.rglob("*") if path.is_file())
    _check_targets(output, names)  # the run may have taken hours
    for name in names:
        staged, target = staging / name, output / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_symlink() or target.parent.stat().st_dev != staging.stat().st_dev:
            with drafting_output(target, is_answers) as draft:
                shutil.copyfile(staged, draft)
        else:
            keep_access(target, staged)
            staged.replace(target)


@contextmanager
def open_workspace(output: Path, targets: Collection[Path], size: int) -> Iterator[Workspace]:
    """Check that `targets`, about `size` bytes in all, can be written in `output`; publish on success."""
    work = output / WORK_FOLDER
    staging, journal_file, lock_file = work / "staged", work / "journal", work / "lock"
    _check_targets(output, targets)
    with writing_to(output):
        output.mkdir(parents=True, exist_ok=True)
        work.mkdir(exist_ok=True)
        lock = try_lock(lock_file)
    if lock is None:
        raise PanError(f"another run is writing to {output}; wait for it, or name another folder with -o")
    is_worth_keeping = True
    try:
        with writing_to(output):
            if any(_is_private(output / target) for target in targets):
                with suppress(OSError):  # some file systems have no modes
                    work.chmod(stat.S_IMODE(work.stat().st_mode) & ~0o077)
            journal = Journal(journal_file)
        with closing(journal):
            try:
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
        shutil.rmtree(staging, ignore_errors=True)
        for file in () if is_worth_keeping else (journal_file, lock_file):
            with suppress(OSError):
                file.unlink()
        lock.release()
        if not is_worth_keeping:  # Windows removes a lock's file only once it is released
            with suppress(OSError):  # it stays if somebody has put a file in it
                work.rmdir()
