"""The documents that `best` and `fast` learn from: PAN's, retyped copies of them, and assembled ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pan_common.recipes import Recipe
from pan_common.splits import place
from pan_style.assembly import assemble, cut_passages, in_sentences, read_author_texts, retyped
from pan_style.evidence import WINDOW
from pan_style.training_data import Document, read_documents


def training_windows(paths: Sequence[Path], recipe: Recipe) -> list[Document]:
    """A .jsonl file holds author-labelled texts; any other path is a PAN folder."""
    settings, seed = recipe["data"], recipe["seed"]
    random = np.random.default_rng(seed)
    text_files = [path for path in paths if path.suffix.lower() == ".jsonl"]
    documents = read_documents([path for path in paths if path not in text_files], settings, seed)
    # Stray spaces and quote styles give forum authors away, but an edited document has neither.
    copied = [d for d in documents if not d.held_out and random.random() < settings["retyped_share"]]
    documents += [retyped(document, random) for document in copied]
    for path in text_files:
        documents += _assembled(path, settings, seed, random)
    return [window for document in documents for window in _windows(document)]


def _assembled(
    path: Path, settings: dict[str, Any], seed: int, random: np.random.Generator
) -> Iterator[Document]:
    passages = cut_passages(read_author_texts(path), settings["texts_per_author"], random)
    names = sorted(passages, key=lambda author: place(author, seed))[: settings["most_authors"] or None]
    # These decide how often a lone author is wrongly split, so more are held out than of PAN's documents.
    border = round(len(names) * min(2 * settings["held_out"], 0.5))
    for held_out, part in ((True, names[:border]), (False, names[border:])):
        authors = [passages[name] for name in part]
        for _ in range(round(settings["assembled_documents"] * len(part) / max(len(names), 1))):
            document = assemble(authors, path.stem, held_out, random)
            if random.random() < settings["sentence_share"]:
                document = in_sentences(document, WINDOW)
            yield retyped(document, random)


def _windows(document: Document) -> Iterator[Document]:
    count = len(document.units)
    pieces = -(-count // WINDOW)
    for piece in range(pieces):
        start, end = count * piece // pieces, count * (piece + 1) // pieces
        authors = document.authors and document.authors[start:end]
        yield replace(
            document,
            units=document.units[start:end],
            changes=document.changes[start : end - 1],
            authors=authors,
        )
