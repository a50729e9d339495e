"""The rule for every output: it replaces only what this product wrote, and keeps that file's mode."""

import mmap
import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.own_output import Form


def check_replaceable(path: Path, form: Form | None) -> None:
    """Refuses all but a free name, an empty file, and a file in `form`. A link stands for its target."""
    try:
        cause = _obstacle(path, form) if os.path.lexists(path) else None
    except OSError as error:
        cause = f"it exists and cannot be read ({error.strerror})"
    if cause:
        raise UsageError(f"cannot write {path}: {cause}. Move it away, or name another output.")


def _obstacle(path: Path, form: Form | None) -> str | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None if path.resolve().parent.is_dir() else "it is a link into a missing folder"
    if not stat.S_ISREG(status.st_mode):
        return "it exists and is not an ordinary file"
    if status.st_size and not (form and _has_form(path, form)):
        return "that would replace a file which is not this program's earlier output, or was edited since"
    # By the mode, since root may write to anything, and nobody to what Docker's root has left.
    return None if status.st_mode & stat.S_IWUSR else "it is read-only"


def _has_form(path: Path, form: Form) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return form(content)


def keep_access(old: Path, new: Path) -> None:
    """Gives `new` the mode of `old`, if that exists, and its group and owner as far as this user may."""
    if sys.platform == "win32" or not old.exists():
        return
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    with suppress(OSError):
        os.chown(new, -1, status.st_gid)
        shutil.copystat(old, new)  # for its access list
        os.utime(new)
    if new.stat().st_gid != status.st_gid:  # another group may do only what everybody may
        mode &= ~stat.S_IRWXG | mode << 3
    with suppress(OSError):  # some file systems have no modes
        new.chmod(mode)
        os.chown(new, status.st_uid, -1)
