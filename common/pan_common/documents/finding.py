"""Finds the files below what the user names, without reading them, and names each as the user would."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pan_common.documents.document import Document
from pan_common.documents.formats import has_known_format, suffix_of
from pan_common.io.archives import is_archive, unpack
from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH, existing, is_litter, listing
from pan_common.io.own_output import is_own_output
from pan_common.io.run_record import note_input
from pan_common.io.scratch import remove_abandoned, scratch_folder

log = logging.getLogger(__name__)


class Found(NamedTuple):
    """A file, a folder, or one of the texts in a table, a chat or a mailbox."""

    name: str
    """The path as it was typed, and then the path inside the folder, the archive or the table."""

    path: Path
    identity: str
    """The same by whichever way it was reached. A link to a file is another file."""

    fault: str = ""
    """Why it cannot be read, where that shows before it is tried."""

    writer: str = ""
    work: str = ""
    held: str | Document | None = None
    """A cell's text or a sender's, which came with the opening of its file."""

    @property
    def is_document(self) -> bool:
        """Going by its name."""
        return not self.fault and (self.held is not None or has_known_format(self.path))

    @property
    def file_name(self) -> str:
        """Of the table, the chat or the mailbox that holds it, or else its own."""
        before, within, _ = self.name.rpartition(f"{self.path.name}/")
        return before + self.path.name if within and not self.name.endswith(self.path.name) else self.name

    @property
    def whole_work(self) -> str:
        """Rows with one `work` are one, and so are the files of a subfolder in a writer's folder."""
        return self.work if self.held is not None else "/".join(PurePosixPath(self.work).parts[:2])

    def child(self, name: str, is_folder: bool = False) -> "Found":
        path = self.path / name
        identity = _real(path) if is_folder else os.path.normcase(f"{self.identity}{os.sep}{name}")
        return Found(
            name if self.name == "." else f"{self.name.rstrip(os.sep)}{os.sep}{name}", path, identity
        )


class Finder(ExitStack):
    """Archives stay unpacked until its block ends."""

    def __init__(self, apart: Sequence[Path | None] = ()) -> None:
        """The folders `apart` have another role, and so are no part of a folder in which they lie."""
        super().__init__()
        remove_abandoned()
        self._apart = {_real(path) for path in apart if path}
        self._scratch = cache(lambda: self.enter_context(scratch_folder()))
        self._unpacked: dict[str, Path] = {}

    def open(self, path: Path) -> Found:
        """An archive becomes a folder."""
        if existing(path).is_dir():
            return Found(str(path), path, _real(path))
        if not is_archive(path):
            return Found(str(path), path, os.path.normcase(f"{_real(path.parent)}{os.sep}{path.name}"))
        if (key := _real(path)) not in self._unpacked:
            self._unpacked[key] = self._scratch() / str(len(self._unpacked)) / path.name
            unpack(path, self._unpacked[key])
            note_input(str(path), path)
        return Found(str(path), self._unpacked[key], _real(self._unpacked[key]))

    def files_of(self, paths: Sequence[Path]) -> list[Found]:
        """Each once, under the first of its names. A path that does not exist is wrong usage."""
        found: dict[str, Found] = {}
        for path in [existing(path) for path in dict.fromkeys(paths)]:
            try:
                root = self.open(path)
            except UsageError as error:
                found[_real(path)] = Found(str(path), path, _real(path), str(error))
                continue
            for file in self.walk(root) if root.path.is_dir() else filter(_is_input, [root]):
                found.setdefault(file.identity, file)
        return list(found.values())

    def entries(self, folder: Found) -> tuple[list[Found], list[Found]]:
        """Its subfolders and its files."""
        folder_names, file_names = listing(folder.path)
        folders = [folder.child(name, is_folder=True) for name in folder_names]
        files = [file for name in file_names if _is_input(file := folder.child(name))]
        return (
            [entry for entry in folders if entry.identity not in self._apart],
            [entry for entry in files if entry.identity not in self._apart],
        )

    def walk(self, folder: Found, above: tuple[str, ...] = ()) -> Iterator[Found]:
        """Its files at any depth. A folder that cannot be searched stands for them, with its fault."""
        if folder.identity in above:  # a link back to where we are
            return
        if len(above) > MAX_FOLDER_DEPTH:
            yield folder._replace(
                fault=f"{folder.name} is nested past the limit of {MAX_FOLDER_DEPTH} folders"
            )
        elif not os.access(folder.path, os.R_OK | os.X_OK):
            yield folder._replace(fault=f"this user may not read the folder {folder.name}")
        else:
            folders, files = self.entries(folder)
            yield from files
            for subfolder in folders:
                yield from self.walk(subfolder, (*above, folder.identity))


def count_documents(files: Sequence[Found]) -> int:
    """Pictures and the like count towards no limit."""
    return sum(file.is_document for file in files)


def _is_input(file: Found) -> bool:
    if is_litter(file.path.name):  # a shell's * names it too
        return False
    if suffix_of(file.path) in (".html", ".htm", ".csv", ".svg") and is_own_output(file.path):
        log.info("%s was written by an earlier run; passed over", file.name)
        return False
    return True


def _real(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))
