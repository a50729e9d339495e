"""Temporary folders that do not outlive a killed run, since they hold users' texts."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pan_common.io.locks import try_lock

_PREFIX, _LOCK, _MARK = "pan-", ".lock", ".pan-scratch"
_REMOVE_AT_END_OF_INPUT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


@contextmanager
def scratch_folder(root: str | None = None) -> Iterator[Path]:
    """A second process removes it if this one is killed. If both are, the next run does."""
    remove_abandoned(root)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=root)).absolute()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        remover = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REMOVE_AT_END_OF_INPUT, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # a kill of our process group spares it
        )
        stack.callback(remover.communicate)
        if (lock := try_lock(folder / _LOCK)) and lock.is_locked:
            stack.callback(lock.release)
            (folder / _MARK).touch()  # from now on, a free lock means a dead owner
        yield folder


def remove_abandoned(root: str | None = None) -> None:
    """Scratch folders whose owners have died."""
    with suppress(OSError):  # a read-only container has no temporary folder
        for folder in Path(root or tempfile.gettempdir()).glob(f"{_PREFIX}*"):
            with suppress(OSError):  # another user's, or gone meanwhile
                if (
                    not folder.is_symlink()
                    and (folder / _MARK).exists()
                    and (lock := try_lock(folder / _LOCK))
                ):
                    lock.release()
                    shutil.rmtree(folder)
