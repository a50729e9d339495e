"""Locks that end with the process that holds them."""

import errno
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import filelock


def try_lock(path: Path) -> "filelock.BaseFileLock | None":
    """None if another holds it. Some network file systems have no locks, and there nobody does."""
    import filelock  # slow to import, and many commands lock nothing

    lock = filelock.FileLock(path, blocking=False, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        return None
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
    return lock
