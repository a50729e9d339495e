"""Folders of documents, as people keep them: nested, of mixed formats, and with litter."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pan_common.documents.document import Document
from pan_common.documents.reading import document_reader
from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH, listing
from pan_common.io.progress import progress

log = logging.getLogger(__name__)


def files_in(folder: Path, depth: int = MAX_FOLDER_DEPTH) -> list[Path]:
    folders, files = listing(folder)
    if folders and not depth:
        log.warning(f"{folder}: its subfolders are nested past the limit of {MAX_FOLDER_DEPTH}; left out")
    nested = [file for name in (folders if depth else []) for file in files_in(folder / name, depth - 1)]
    return [folder / name for name in files] + nested


def read_each(files: Sequence[Path], root: Path, encoding: str) -> Iterator[Document]:
    """Each is named by its path from `root`. An unreadable file is named and left out."""
    with document_reader(encoding, with_structure=False) as read:
        for file in progress(files, len(files), f"reading {root.name}", "files"):
            try:
                yield replace(read(file), name=file.relative_to(root).as_posix())
            except UsageError as error:
                log.warning("%s; left out", str(error).rstrip("."))
