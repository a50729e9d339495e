"""Known writers as people keep them: a folder with a subfolder, or a file, for each."""

import logging
import unicodedata
from collections.abc import Collection
from pathlib import Path

from pan_common.documents.finding import Finder, Found
from pan_common.documents.formats import has_known_format, suffix_of
from pan_common.io.archives import is_archive
from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH

log = logging.getLogger(__name__)


def find_writers(
    finder: Finder, path: Path, questioned: Collection[str], flag: str
) -> dict[str, list[Found]]:
    """Each writer's files. `questioned` are the identities of files that lie there for another reason."""
    root = finder.open(path)
    if not root.path.is_dir():
        raise UsageError(f"{flag} {path} is one file. Name a folder with a subfolder or a file for each.")
    folders, files = _entries(finder, root, questioned, is_archive(path), flag)
    candidates: dict[str, list[Found]] = {}
    for folder in folders:
        candidates.setdefault(_name(folder.path.name), []).extend(finder.walk(folder))
    by_folder = {name.casefold(): name for name in candidates}
    for file in files:
        name = _name(file.path.stem if suffix_of(file.path) else file.path.name)
        name = name if name in candidates else by_folder.get(name.casefold(), name)
        if name in candidates and has_known_format(file.path) and file.identity not in questioned:
            log.info("%s counts as one more text by %s", file.name, name)
        candidates.setdefault(name, []).append(file)
    return candidates


def _entries(
    finder: Finder, folder: Found, questioned: Collection[str], is_packed: bool, flag: str
) -> tuple[list[Found], list[Found]]:
    """Passes through a folder that only wraps the real one."""
    for depth in range(MAX_FOLDER_DEPTH + 1):
        folders, files = finder.entries(folder)
        files = [file for file in files if not _is_readme(file)]
        has_documents = any(has_known_format(f.path) and f.identity not in questioned for f in files)
        if len(folders) != 1 or has_documents or depth == MAX_FOLDER_DEPTH:
            break
        (inner,) = folders
        # Packing adds a folder, and unpacking may add another of the same name.
        is_from_packing = (is_packed and depth == 0) or inner.path.name == Path(folder.identity).name
        if not is_from_packing and not finder.entries(inner)[0]:
            log.warning(
                f"{inner.name} is taken as the only candidate. If each of its files is by another writer, "
                f"give that folder to {flag}."
            )
            break
        log.info("taking the candidates from %s", inner.name)
        folder = inner
    return folders, files


def _is_readme(file: Found) -> bool:
    return file.path.stem.lower() == "readme"


def _name(text: str) -> str:
    """macOS spells an accent as a second character."""
    return unicodedata.normalize("NFC", text)
