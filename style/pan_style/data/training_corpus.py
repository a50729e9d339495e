"""Labelled documents for training, and what their labels say about each pair of units."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pan_common.io.author_texts import AuthorText, read_author_texts
from pan_common.io.errors import UsageError
from pan_common.training.splits import hash_fraction
from pan_style.data.corpora import LabelledDocument, labelled_documents

UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class Document:
    subset: str
    units: Sequence[str]
    changes: Sequence[int]
    authors: Sequence[int] | None
    held_out: bool
    assembled: bool = False
    task: str | None = None
    cut_into_sentences: bool = False
    """It was assembled from paragraphs first."""


@dataclass(frozen=True)
class Corpus:
    folders: list[list[LabelledDocument]]
    """The training documents of each PAN folder."""

    author_texts: list[tuple[Path, Sequence[AuthorText]]]


def read_corpus(paths: Sequence[Path]) -> Corpus:
    """A .jsonl file holds author-labelled texts; any other path is a PAN folder."""
    text_files = [path for path in paths if path.suffix.lower() == ".jsonl"]
    return Corpus(
        [labelled_documents(path) for path in paths if path not in text_files],
        [(path, read_author_texts(path)) for path in text_files],
    )


def source_name(path: Path) -> str:
    """What a recipe calls a file of texts: "fiction" is fiction-train.jsonl or fiction/train.jsonl."""
    return path.absolute().parent.name if path.stem == "train" else path.stem.removesuffix("-train")


def pan_documents(corpus: Corpus, most: int, held_out_share: float, seed: int) -> list[Document]:
    """At most `most` of each folder, or all for 0. A share of them is held out for tuning."""
    documents = []
    for number, folder in enumerate(corpus.folders, 1):
        found = [document for document in folder if len(document.units) > 1]
        found.sort(key=lambda document: hash_fraction(f"{document.subset} {document.id}", seed + 1))
        for document in found[: most or None]:
            authors = document.authors or _implied_authors(document.changes, document.author_count)
            held_out = hash_fraction(document.units[0], seed) < held_out_share
            subset = f"corpus {number} {document.subset}".strip()
            task = document.subset or None
            documents.append(Document(subset, document.units, document.changes, authors, held_out, task=task))
    if corpus.folders and not documents:
        raise UsageError("No training document has two units.")
    return documents


def pair_labels(document: Document) -> np.ndarray:
    """For each pair of units 0 (one author), 1 (two) or UNKNOWN."""
    if document.authors:
        return np.not_equal.outer(document.authors, document.authors).astype(np.int8)
    stretches = np.cumsum([0, *document.changes])
    apart = np.abs(np.subtract.outer(stretches, stretches))
    return np.where(apart < 2, apart, UNKNOWN).astype(np.int8)  # after two changes an author may be back


def _implied_authors(changes: Sequence[int], author_count: int | None) -> list[int] | None:
    """Later editions label only the changes, but two authors alternate, and n of n stretches never return."""
    stretches = np.cumsum([0, *changes])
    if author_count in (2, stretches[-1] + 1):
        return (stretches % author_count + 1).tolist()
    return None
