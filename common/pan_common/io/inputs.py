"""Finding the user's files, and saying what is wrong with them."""

import logging
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pan_common.io import limits
from pan_common.io.archives import is_archive, unpack
from pan_common.io.errors import LimitError, PanError, UsageError
from pan_common.io.scratch import remove_abandoned, scratch_folder

log = logging.getLogger(__name__)

MAX_FOLDER_DEPTH = 4
NOT_UTF8 = "not UTF-8 text; save it as UTF-8"
LONE_RETURNS = "its lines end in a carriage return alone; save it with LF or CRLF line ends"
_LITTER = {
    *("__macosx", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin"),
    *("system volume information", "lost+found", "@eadir"),
}


@dataclass(frozen=True, slots=True)
class Fault:
    """Why one problem is unusable. `where` is a file, with the line where there is one."""

    where: str
    cause: str

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


class FaultError(PanError):
    def __init__(self, where: object, cause: str) -> None:
        super().__init__(str(where), cause)
        self.fault = Fault(str(where), cause)

    def __str__(self) -> str:
        return str(self.fault)


def log_faults(faults: Sequence[Fault], most: int = 20) -> None:
    for fault in faults[:most]:
        log.error("%s", fault)
    if len(faults) > most:
        log.error(f"and {len(faults) - most:,} more faults")


@contextmanager
def open_input(path: Path) -> Iterator[Path]:
    """The file or folder itself or, for a zip, a temporary folder with its contents."""
    path = existing(path)
    if not is_archive(path):
        remove_abandoned()
        yield path
        return
    with scratch_folder() as scratch:
        folder = scratch / path.name  # so that messages still name the archive
        unpack(path, folder)
        yield folder


def existing(path: Path) -> Path:
    path = path if isinstance(path, Path) else Path(path)
    try:
        mode = path.stat().st_mode
    except OSError as error:
        cause = "it does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        raise UsageError(f"cannot read {path}: {cause}") from error
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise UsageError(f"cannot read {path}: it is neither an ordinary file nor a folder")
    return path


def listing(folder: Path) -> tuple[list[str], list[str]]:
    """Names of the subfolders and of the files, in natural order, without hidden files and litter."""
    folders: list[str] = []
    files: list[str] = []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.name.startswith(".") and not is_litter(entry.name):
                    (folders if _is_folder(entry) else files).append(entry.name)
    except OSError as error:
        log.warning("cannot read the folder %s: %s", folder, error.strerror)
    return sorted(folders, key=natural_order), sorted(files, key=natural_order)


def is_litter(name: str) -> bool:
    """What a system or a word processor leaves beside people's files."""
    return name.startswith("~$") or name.lower() in _LITTER


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that loops: reading it as a file will name the cause
        return False


def natural_order(name: str) -> tuple[str, str]:
    """Puts problem-2 before problem-10, and of two spellings the lower-case one first."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.lower()), name.swapcase()


def nothing_found(path: Path, wanted: str) -> UsageError:
    """Says what was looked for and what is there."""
    if not path.is_dir():
        hint = " (unpack it first)" if path.suffix.lower() in (".zip", ".gz", ".xz", ".tar", ".7z") else ""
        return UsageError(f"looked for {wanted}, but {path} is another kind of file{hint}")
    folders, files = listing(path)
    if folders or files:
        found = some_of([f"{name}/" for name in folders] + files)
        return UsageError(f"looked in {path} for {wanted}, but found only {found}")
    if not os.access(path, os.R_OK | os.X_OK):
        return UsageError(f"looked in {path} for {wanted}, but this user may not read the folder")
    return UsageError(
        f"looked in {path} for {wanted}, but the folder is empty. With Docker, the usual cause is a volume "
        'name where a host path was meant: write -v "$PWD/input":/in, not -v input:/in'
    )


def some_of(names: Sequence[object], most: int = 6) -> str:
    shown = ", ".join(map(str, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def read_bytes(path: Path) -> bytes:
    """A text file's content. One that is past the limit is not opened."""
    try:
        limits.check(path.stat().st_size, limits.MAX_TEXT_BYTES, "bytes")
        if not path.is_file():
            raise FaultError(path, "not an ordinary file")
        return path.read_bytes()
    except LimitError as error:
        raise FaultError(path, str(error)) from error
    except OSError as error:
        raise FaultError(path, f"cannot be read ({error.strerror})") from error


def read_text(path: Path) -> str:
    """UTF-8 without a byte-order mark, line ends as they are."""
    try:
        text = read_bytes(path).decode("utf-8-sig")
        limits.check_text(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FaultError(f"{path}, line {line}", NOT_UTF8) from error
    except LimitError as error:
        raise FaultError(path, str(error)) from error
    return text
