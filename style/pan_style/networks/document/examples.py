"""The documents that `best` and `fast` learn from: PAN's, retyped copies of them, and assembled ones."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_common.text.typography import uniform
from pan_common.training.splits import hash_fraction
from pan_style.data.assembly import Passage, assemble, cut_passages, in_sentences, one_of, retyped
from pan_style.data.stories import assemble_story, cut_excerpts
from pan_style.data.story_levels import assemble_at_level
from pan_style.data.training_corpus import Corpus, Document, pan_documents, source_name
from pan_style.networks.document.config import Data, DocumentRecipe
from pan_style.networks.document.features import WINDOW

_FEWEST_SENTENCES = 6
_EXCERPT = 15_000  # characters, which mostly hold a window of long sentences
_STORY_LEVELS = (None, "easy", "medium", "medium", "hard", "hard")  # in the shares that they are drawn in


@dataclass(frozen=True)
class Examples:
    """Each document is at most one window long."""

    general: list[Document]
    narrative: list[Document]
    only_stories: bool
    """Whether the data are nothing but the recipe's files of stories."""


def choose_examples(recipe: DocumentRecipe, corpus: Corpus) -> Examples:
    stories = _stories(recipe, corpus)
    is_usable = len({story.held_out for story in stories}) == 2
    named = recipe.narrative.documents if recipe.narrative else {}
    only_stories = not corpus.folders and all(source_name(path) in named for path, _ in corpus.author_texts)
    examples = Examples(_general(recipe, corpus), stories if is_usable else [], is_usable and only_stories)
    if not examples.only_stories:  # which are enough to carry on with
        check_enough(examples.general)
    return examples


def check_enough(documents: Sequence[Document]) -> None:
    if len({document.held_out for document in documents}) < 2:
        raise UsageError(
            f"{len(documents)} documents are too few to train on some and calibrate on the others."
        )


def within_budget(
    documents: Sequence[Document], indices: list[int], most_characters: int, seed: int
) -> list[int]:
    """Random windows of each subset, until BERT has as much new text to read as the recipe allows."""
    most = most_characters or math.inf
    chosen, seen, spent = [], set[str](), Counter[str]()
    for index in np.random.default_rng(seed).permutation(indices).tolist():
        document = documents[index]
        new = set(map(uniform, document.units)) - seen
        if not new or spent[document.subset] < most:
            chosen.append(index)
            seen |= new
            spent[document.subset] += sum(map(len, new))
    return sorted(chosen)


def _general(recipe: DocumentRecipe, corpus: Corpus) -> list[Document]:
    settings, random = recipe.data, np.random.default_rng(recipe.seed)
    documents = pan_documents(corpus, settings.most_documents, settings.held_out, recipe.seed)
    # Stray spaces and quote styles give forum authors away, but an edited document has neither.
    copied = [d for d in documents if not d.held_out and random.random() < settings.retyped_share]
    documents += [retyped(document, random) for document in copied]
    for path, texts in corpus.author_texts:
        if not (recipe.narrative and source_name(path) in recipe.narrative.exclusive):
            documents += _assembled(path.stem, texts, settings, recipe.seed, random)
    return [window for document in documents for window in _windows(document)]


def _assembled(
    subset: str, texts: Sequence[AuthorText], settings: Data, seed: int, random: np.random.Generator
) -> Iterator[Document]:
    passages = cut_passages(((text.author, text.text) for text in texts), settings.texts_per_author, random)
    for authors, held_out in _casts(passages, settings.assembled_documents, settings, seed):
        document = assemble(authors, subset, held_out, random)
        if random.random() < settings.sentence_share:
            document = in_sentences(document, WINDOW)
        yield retyped(document, random)


def _stories(recipe: DocumentRecipe, corpus: Corpus) -> list[Document]:
    stories, random = [], np.random.default_rng([recipe.seed, 1])
    for path, texts in corpus.author_texts:
        if count := recipe.narrative and recipe.narrative.documents.get(source_name(path)):
            excerpts = cut_excerpts(((text.author, text.text) for text in texts), _EXCERPT, random)
            for authors, held_out in _casts(excerpts, count, recipe.data, recipe.seed):
                stories.append(_story(authors, held_out, random))
    return stories


def _story(authors: list[list[Passage]], held_out: bool, random: np.random.Generator) -> Document:
    if level := one_of(_STORY_LEVELS, random):
        return assemble_at_level(level, authors, WINDOW, held_out, random)
    length = one_of([WINDOW, int(random.integers(_FEWEST_SENTENCES, WINDOW))], random)
    return assemble_story(authors, length, "stories of no level", held_out, random)


def _casts(
    passages: Mapping[str, list[Passage]], documents: int, settings: Data, seed: int
) -> Iterator[tuple[list[list[Passage]], bool]]:
    """For each document, the authors to choose among, and whether they are held out."""
    names = sorted(passages, key=lambda author: hash_fraction(author, seed))[: settings.most_authors or None]
    # These decide how often a lone author is wrongly split, so more are held out than of PAN's documents.
    border = round(len(names) * min(2 * settings.held_out, 0.5))
    for held_out, part in ((True, names[:border]), (False, names[border:])):
        count = round(documents * len(part) / max(len(names), 1))
        yield from repeat(([passages[name] for name in part], held_out), count)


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
