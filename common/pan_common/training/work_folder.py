"""The hidden folder in which a training run keeps what it needs to resume."""

import hashlib
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pan_common.io.errors import PanError, UsageError

log = logging.getLogger(__name__)

_WORK = ".training"
_DIGITS = 16


@contextmanager
def work_folder(output: Path, setup: str, data: Sequence[Path]) -> Iterator[Path]:
    """Reused only by a run with the same setup and data. Kept after a failure, if a rerun could use it."""
    identity = f"{setup} {[_stamp(path, output) for path in data]}"
    work = output / _WORK / hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:_DIGITS]
    try:
        if work.exists():
            log.info("Resuming the training in %s", output)
        else:
            _remove_runs(work.parent)
            work.mkdir(parents=True)
        yield work
    except BaseException as error:
        if isinstance(error, UsageError) or not any(path.is_file() for path in work.rglob("*")):
            _remove_runs(work.parent)
        if isinstance(error, OSError):
            raise PanError(
                f"Training into {output} stopped: {error}. The same command resumes it."
            ) from error
        raise
    _remove_runs(work.parent)


def _remove_runs(folder: Path) -> None:
    """Anything else in the folder is the user's, and stays."""
    for run in folder.glob("[0-9a-f]" * _DIGITS):
        shutil.rmtree(run, ignore_errors=True)  # Windows keeps a file that is still mapped
    with suppress(OSError):
        folder.rmdir()


def _stamp(path: Path, output: Path) -> list[tuple[str, int, int]]:
    """Changes with the data, without reading gigabytes."""
    path, output = path.resolve(), output.resolve()
    # A pairs file's truth lies beside it.
    found = path.rglob("*") if path.is_dir() else [path, *path.parent.glob("*truth*")]
    files = sorted(file for file in found if file.is_file() and not file.is_relative_to(output / _WORK))
    return [(str(file), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files]
