"""Reads --reference."""

from collections.abc import Callable
from pathlib import Path

from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import A_CORPUS, find_texts
from pan_common.documents.corpus_reading import read_texts
from pan_common.documents.finding import Finder, count_documents
from pan_common.embedding.reference import FEWEST_TEXTS, MOST_TEXTS, Reference
from pan_common.io.errors import UsageError


def read_reference(
    path: Path | None, reading: ReadingOptions, clean: Callable[[str], str]
) -> Reference | None:
    if path is None:
        return None
    source = f"The reference {path}"
    with Finder() as finder:
        found = find_texts(finder, [path], reading)
        if found[0].name == str(path):
            raise UsageError(f"{source} is one file. It needs {FEWEST_TEXTS} or more texts: name {A_CORPUS}.")
        if (count := count_documents(found)) > MOST_TEXTS:
            raise UsageError(f"{source}: {count:,} texts are past the limit of {MOST_TEXTS:,}")
        texts = read_texts(found, reading.encoding, path)
    # Named from its top, so that a run can resume however the path is typed.
    top = f"{path.as_posix().rstrip('/')}/"
    return Reference([(Path(t.name).as_posix().removeprefix(top), t.text) for t in texts], clean, source)
