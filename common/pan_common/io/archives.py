"""Unpacking a zip that came from elsewhere."""

import shutil
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from pan_common.io import limits
from pan_common.io.errors import PanError, UsageError


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(archive: Path, folder: Path) -> None:
    """Write the archive's files below folder, and nowhere else. Links become ordinary files."""
    try:
        with zipfile.ZipFile(archive) as source:
            members = source.infolist()
            places = [_place(member) for member in members]
            folder.mkdir(parents=True, exist_ok=True)
            _check_size(members, folder)
            for member, place in zip(members, places, strict=True):
                if member.filename.endswith(("/", "\\")):
                    continue
                target = folder / place
                if target.exists():
                    raise PanError(f"it holds {member.filename!r} twice")
                target.parent.mkdir(parents=True, exist_ok=True)
                with source.open(member) as packed, target.open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise UsageError(f"cannot unpack {archive}: it is damaged or not a zip ({error})") from error
    except (PanError, OSError) as error:
        raise UsageError(f"cannot unpack {archive}: {error}") from error


def _place(member: zipfile.ZipInfo) -> Path:
    name = PureWindowsPath(member.filename)  # splits at both slashes, as Windows' zips need
    if name.anchor or ".." in name.parts:
        raise PanError(f"the name {member.filename!r} points outside the archive's folder")
    if member.flag_bits & 1:
        raise PanError("it needs a password; unpack it yourself and name the folder")
    # zipfile's other decompressors have no bound on the memory that one block may take.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise PanError("its compression is not Deflate; unpack it yourself and name the folder")
    return Path(*name.parts)


def _check_size(members: list[zipfile.ZipInfo], folder: Path) -> None:
    size = sum(member.file_size for member in members)  # zipfile never reads past a declared size
    limits.check(len(members), limits.MAX_ARCHIVE_FILES, "files")
    limits.check(size, limits.MAX_ARCHIVE_BYTES, "unpacked bytes")
    free = shutil.disk_usage(folder).free
    if size > free:
        raise PanError(f"it needs {size:,} bytes and {folder.parent} has {free:,} free (TMPDIR moves it)")
