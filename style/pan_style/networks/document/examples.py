"""The documents that `best` and `fast` learn from: PAN's, retyped copies of them, and assembled ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_common.training.splits import hash_fraction
from pan_style.data.assembly import assemble, cut_passages, in_sentences, retyped
from pan_style.data.training_corpus import Corpus, Document, pan_documents
from pan_style.networks.document.config import Data, DocumentRecipe
from pan_style.networks.document.features import WINDOW

Examples = list[Document]
"""Each is at most one window long."""


def choose_examples(recipe: DocumentRecipe, corpus: Corpus) -> Examples:
    settings, random = recipe.data, np.random.default_rng(recipe.seed)
    documents = pan_documents(corpus, settings.most_documents, settings.held_out, recipe.seed)
    # Stray spaces and quote styles give forum authors away, but an edited document has neither.
    copied = [d for d in documents if not d.held_out and random.random() < settings.retyped_share]
    documents += [retyped(document, random) for document in copied]
    for path, texts in corpus.author_texts:
        documents += _assembled(path.stem, texts, settings, recipe.seed, random)
    if len({document.held_out for document in documents}) < 2:
        raise UsageError(
            f"{len(documents)} documents are too few to train on some and calibrate on the others."
        )
    return [window for document in documents for window in _windows(document)]


def _assembled(
    subset: str, texts: Sequence[AuthorText], settings: Data, seed: int, random: np.random.Generator
) -> Iterator[Document]:
    passages = cut_passages(((text.author, text.text) for text in texts), settings.texts_per_author, random)
    names = sorted(passages, key=lambda author: hash_fraction(author, seed))[: settings.most_authors or None]
    # These decide how often a lone author is wrongly split, so more are held out than of PAN's documents.
    border = round(len(names) * min(2 * settings.held_out, 0.5))
    for held_out, part in ((True, names[:border]), (False, names[border:])):
        authors = [passages[name] for name in part]
        for _ in range(round(settings.assembled_documents * len(part) / max(len(names), 1))):
            document = assemble(authors, subset, held_out, random)
            if random.random() < settings.sentence_share:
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
