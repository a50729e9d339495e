"""Labelled documents for training, and what their labels say about each pair of units."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pan_common.errors import UsageError
from pan_common.splits import place
from pan_style.pan_files import labelled_documents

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


def read_documents(paths: Sequence[Path], settings: dict[str, Any], seed: int) -> list[Document]:
    """The training documents of PAN folders, of which a share is held out for tuning."""
    documents = []
    for number, path in enumerate(paths, 1):
        found = [document for document in labelled_documents(path) if len(document.units) > 1]
        found.sort(key=lambda document: place(f"{document.subset} {document.id}", seed + 1))
        for document in found[: settings["most_documents"] or None]:
            authors = document.authors or _implied_authors(document.changes, document.author_count)
            held_out = place(document.units[0], seed) < settings["held_out"]
            subset = f"corpus {number} {document.subset}".strip()
            task = document.subset or None
            documents.append(Document(subset, document.units, document.changes, authors, held_out, task=task))
    if paths and not documents:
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
