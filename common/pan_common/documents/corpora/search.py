"""Finds the texts of what the user names, and says how it was taken."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from pan_common.documents.corpora.containers import contained_corpus
from pan_common.documents.corpora.corpus import Corpus
from pan_common.documents.corpora.options import WRITER, ReadingOptions
from pan_common.documents.corpora.tables import TABLE_SUFFIXES, is_table
from pan_common.documents.corpora.writer_folders import WHOLE_NAMES, folder_corpus
from pan_common.documents.finding import Finder, Found, count_documents
from pan_common.documents.formats import USUAL_SUFFIXES
from pan_common.io.archives import is_archive
from pan_common.io.errors import UsageError
from pan_common.io.inputs import existing, nothing_found, some_of

DOCUMENTS = f"{USUAL_SUFFIXES} files"
A_CORPUS = f"a folder, a table ({', '.join(TABLE_SUFFIXES)}), or a chat or a mailbox with several senders"


def is_folder(path: Path) -> bool:
    return existing(path).is_dir() or is_archive(path)


def is_corpus(path: Path, options: ReadingOptions) -> bool:
    """Rather than one document."""
    if is_folder(path) or is_table(path):
        return True
    return bool(contained_corpus(str(path), [Found(str(path), path, "")], options, needs_writers=False))


def find_texts(finder: Finder, paths: Sequence[Path], options: ReadingOptions) -> list[Found]:
    """Of any mix of documents and corpora, where no writers are needed. Each comes once, under the first
    of its names. To find none is wrong usage."""
    texts, seen = list[Found](), set[str]()
    for path in [existing(path) for path in dict.fromkeys(paths)]:
        files = finder.files_of([path])
        if all(file.identity in seen for file in files):
            continue
        contained = contained_corpus(str(path), files, options, needs_writers=False)
        corpus = contained or Corpus(str(path), _tables_refused(files), "a file for each")
        if contained or is_folder(path):
            corpus.announce()
        texts += [text for text in corpus.texts if text.identity not in seen]
        seen.update(text.identity for text in corpus.texts)
    _check_any(texts, paths)
    return texts


def find_writers(
    finder: Finder, path: Path, options: ReadingOptions, questioned: Collection[str] = ()
) -> Corpus:
    """`questioned` are the identities of files that lie there for another reason. They stay among its
    texts, for the caller to take out."""
    if not (corpus := _corpus(finder, path, options, questioned, needs_writers=True)):
        raise UsageError(f"{path} is one file, with one writer's text. Name {A_CORPUS}.")
    _check_any(corpus.texts, [path])
    corpus.announce()
    return corpus


def find_one_writers_texts(finder: Finder, path: Path, options: ReadingOptions, flag: str) -> list[Found]:
    """Empty for a single document. Plain files side by side count as one writer's."""
    if not (corpus := _corpus(finder, path, options, (), needs_writers=False)):
        return []
    _check_any(corpus.texts, [path])
    if len(corpus.writers) > 1 and corpus.origin != WHOLE_NAMES:
        remedy = (
            f"name its parts, as in {flag} {path}/*" if corpus.subfolders else f"give --file-names {WRITER}"
        )
        raise UsageError(
            f"{flag} takes one writer's texts, and {corpus.name} is a corpus of {len(corpus.writers):,} "
            f"writers, going by {corpus.origin}: {some_of(corpus.writers)}. To choose among them, use "
            "attribute --candidates."
            + f" If all is by one writer, {remedy}."
            * (corpus.texts[0].held is None)
        )
    origin = "a file for each" if corpus.origin == WHOLE_NAMES else corpus.origin
    texts = [text._replace(writer=flag) for text in corpus.texts]
    Corpus(corpus.name, texts, origin, remark="All count as the known author's.").announce()
    return corpus.texts


def _corpus(
    finder: Finder, path: Path, options: ReadingOptions, questioned: Collection[str], needs_writers: bool
) -> Corpus | None:
    if not is_folder(path):
        return contained_corpus(str(path), [finder.open(path)], options, needs_writers)
    corpus = folder_corpus(finder, path, options.file_names, questioned)
    files = [file._replace(writer="") for file in corpus.texts if file.identity not in questioned]
    contained = contained_corpus(corpus.name, files, options, needs_writers)
    return contained or replace(corpus, texts=_tables_refused(corpus.texts))


def _tables_refused(files: Sequence[Found]) -> list[Found]:
    cause = "is a table among documents, and is read only if it is named itself"
    return [file._replace(fault=f"{file.name} {cause}") if is_table(file.path) else file for file in files]


def _check_any(texts: Sequence[Found], paths: Sequence[Path]) -> None:
    if count_documents(texts):
        return
    if fault := next((text.fault for text in texts if text.fault), None):
        raise UsageError(fault)
    if len(paths) == 1 and paths[0].is_dir():
        raise nothing_found(paths[0], DOCUMENTS)
    raise UsageError(f"looked for {DOCUMENTS}, but found none in {some_of(paths)}")
