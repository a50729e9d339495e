"""Temporary folders that do not outlive a killed run, since they hold users' texts."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pan_common.io.files import try_lock

_PREFIX, _LOCK = "pan-", ".pan-scratch-lock"
_REMOVE_AT_END_OF_INPUT = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


@contextmanager
def scratch_folder(root: str | None = None) -> Iterator[Path]:
    """A second process removes it if this one is killed. If both are, the next run does."""
    remove_abandoned(root)
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=root)).absolute()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        lock = stack.enter_context((folder / _LOCK).open("wb", buffering=0))
        with suppress(OSError):  # some network file systems have no locks
            if try_lock(lock):
                lock.write(b"locked")  # until now, a free lock did not mean a dead owner
        remover = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REMOVE_AT_END_OF_INPUT, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # a kill of our process group spares it
        )
        stack.callback(remover.communicate)
        yield folder


def remove_abandoned(root: str | None = None) -> None:
    """This user's scratch folders whose owners have died."""
    with suppress(OSError):  # a read-only container has no temporary folder
        for folder in Path(root or tempfile.gettempdir()).glob(f"{_PREFIX}*"):
            with suppress(OSError):
                is_ours = folder.lstat().st_uid == os.getuid() and (folder / _LOCK).stat().st_size
                if is_ours:
                    with (folder / _LOCK).open("r+b") as lock:
                        if try_lock(lock):
                            shutil.rmtree(folder)
