"""Reads inspect's --known and --reference."""

from pathlib import Path

from pan_common.cli.reference import read_reference
from pan_common.documents.collection import read_collection
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_writers
from pan_common.documents.finding import Finder, count_documents
from pan_common.embedding.reference import Reference
from pan_common.io.errors import UsageError
from pan_common.text.typography import uniform
from pan_style.inspection.hints import Known

_MOST_WRITERS, _MOST_TEXTS, _MOST_CHARACTERS = 200, 5000, 100_000_000


def read_known_and_reference(
    known: Path | None, reference: Path | None, reading: ReadingOptions
) -> tuple[Known, Reference | None]:
    with Finder() as finder:
        writers = _read_known(finder, known, reading) if known else Known()
    return writers, read_reference(reference, reading, uniform)


def _read_known(finder: Finder, folder: Path, reading: ReadingOptions) -> Known:
    corpus = find_writers(finder, folder, reading)
    writers = {name: own for name, own in corpus.by_writer.items() if count_documents(own)}
    files = corpus.texts
    if (count := count_documents(files)) > _MOST_TEXTS or len(writers) > _MOST_WRITERS:
        raise UsageError(
            f"--known takes {_MOST_WRITERS} writers and {_MOST_TEXTS:,} texts at most, and {folder} has "
            f"{len(writers):,} and {count:,}"
        )
    read = read_collection(files, reading.encoding, _MOST_CHARACTERS)
    if not read.texts:
        raise UsageError(
            f"looked in {folder} for a subfolder or a file for each writer, but found no readable text"
        )
    texts = {
        name: [uniform(read.texts[f.name]) for f in own if f.name in read.texts]
        for name, own in writers.items()
    }
    limits = {**corpus.doubts, **read.limits([file.name for file in files])}
    return Known(texts, {f"known_{key}": words for key, words in limits.items()})
