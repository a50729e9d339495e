"""Whose files are whose, in a folder with a subfolder or a file for each writer, or of Author_Title files."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from pan_common.documents.corpora.corpus import Corpus
from pan_common.documents.corpora.options import AUTHOR_TITLE, WRITER
from pan_common.documents.finding import Finder, Found
from pan_common.documents.formats import has_known_format, suffix_of
from pan_common.io.archives import is_archive
from pan_common.io.inputs import MAX_FOLDER_DEPTH, some_of

WHOLE_NAMES = "a file for each writer"

log = logging.getLogger(__name__)


def folder_corpus(finder: Finder, path: Path, file_names: str | None, questioned: Collection[str]) -> Corpus:
    """`questioned` are the identities of files that lie there for another reason."""
    root, folders, files = _entries(finder, finder.open(path), questioned, is_archive(path))
    documents = [file for file in files if has_known_format(file.path)]
    names = [composed(folder.path.name) for folder in folders]
    texts = [
        file._replace(writer=name, work=Path(file.name).relative_to(root.name).as_posix())
        for name, folder in zip(names, folders, strict=True)
        for file in finder.walk(folder)
    ]
    reading, doubts = (file_names, {}) if file_names else _likelier_reading(names, documents)
    spellings = {name.casefold(): name for name in names}
    for file in files:
        if not has_known_format(file.path):  # a picture or a table is nobody
            texts.append(file)
            continue
        name = _before_title(_stem(file)) if reading == AUTHOR_TITLE else _stem(file)
        if reading == WRITER and name.casefold() in spellings and file.identity not in questioned:
            log.info("%s counts as one more text by %s", file.name, spellings[name.casefold()])
        name = name if name in names else spellings.setdefault(name.casefold(), name)
        texts.append(file._replace(writer=name, work=file.path.name))
    if len(folders) == 1 and not documents:
        doubts["only_subfolder"] = (
            f"{folders[0].name} is taken as the only candidate. If its files are by several writers, name "
            "that folder itself."
        )
    origins = ["a subfolder for each writer"] * bool(folders)
    origins += ["Author_Title file names" if reading == AUTHOR_TITLE else WHOLE_NAMES] * bool(documents)
    hint = "" if file_names or doubts else _other_reading(reading, documents)
    return Corpus(root.name, texts, " and ".join(origins), names, doubts, hint)


def is_readme(file: Found) -> bool:
    return file.path.stem.lower() == "readme"


def composed(name: str) -> str:
    """macOS spells an accent as a second character."""
    return unicodedata.normalize("NFC", name)


def _likelier_reading(folders: Sequence[str], files: Sequence[Found]) -> tuple[str, dict[str, str]]:
    """With the doubt, if any. No rule can tell Ann_Lee and Ann_Moss from Austen_Emma and Austen_Pride. But
    few of a group's people share a first name, and much of a corpus is by writers with several works."""
    names = {name.casefold(): name for name in (*folders, *map(_stem, files))}.values()
    counts = Counter((name if name in folders else _before_title(name)).casefold() for name in names)
    if not (sharing := [file for file in files if counts[_before_title(_stem(file)).casefold()] > 1]):
        return WRITER, {}
    is_titled = len(counts) > 1 and 3 * sum(count for count in counts.values() if count > 1) >= len(names)
    if is_titled and min(counts.values()) > 1:
        return AUTHOR_TITLE, {}
    writer = _before_title(_stem(sharing[0]))
    alike = [file.path.name for file in sharing if _before_title(_stem(file)).casefold() == writer.casefold()]
    alike += [f"{name}/" for name in folders if name.casefold() == writer.casefold()]
    taken = (
        f"one writer, {writer}. If each name is a writer's, give --file-names {WRITER}; if they are "
        f"Author_Title, --file-names {AUTHOR_TITLE} confirms it"
        if is_titled
        else f"different writers. If they are Author_Title, all by {writer}, give --file-names "
        f"{AUTHOR_TITLE}; if not, --file-names {WRITER} confirms it"
    )
    doubt = f"The names {some_of(alike, 3)} could be read two ways, and are taken for {taken}."
    return AUTHOR_TITLE if is_titled else WRITER, {"ambiguous_names": doubt}


def _other_reading(reading: str, files: Sequence[Found]) -> str:
    if not (file := next((file for file in files if _before_title(_stem(file)) != _stem(file)), None)):
        return ""
    readings = [_before_title(_stem(file)), _stem(file)]
    taken, other = readings if reading == AUTHOR_TITLE else reversed(readings)
    flag = f"--file-names {WRITER if reading == AUTHOR_TITLE else AUTHOR_TITLE}"
    return f"So {file.path.name} is by {taken}; with {flag} it is by {other}."


def _stem(file: Found) -> str:
    return composed(file.path.stem if suffix_of(file.path) else file.path.name)


def _before_title(stem: str) -> str:
    return stem.partition("_")[0].strip() or stem


def _entries(
    finder: Finder, folder: Found, questioned: Collection[str], is_packed: bool
) -> tuple[Found, list[Found], list[Found]]:
    """The folder, its subfolders and its files. Passes through one that only wraps the real one."""
    for depth in range(MAX_FOLDER_DEPTH + 1):
        folders, files = finder.entries(folder)
        files = [file for file in files if not is_readme(file)]
        has_documents = any(has_known_format(f.path) and f.identity not in questioned for f in files)
        if len(folders) != 1 or has_documents or depth == MAX_FOLDER_DEPTH:
            break
        (inner,) = folders
        # Packing adds a folder, and unpacking may add another of the same name.
        is_from_packing = (is_packed and depth == 0) or inner.path.name == Path(folder.identity).name
        if not is_from_packing and not finder.entries(inner)[0]:
            break
        folder = inner
    return folder, folders, files
