"""The authors that an embedding learns from, as one corpus for each source and language."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pan_common.embedding.authors import Author, Corpus
from pan_common.embedding.config import EmbeddingRecipe
from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.io.author_texts import Text, by_author
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.text.language import language_of
from pan_common.training.splits import hash_fraction

log = logging.getLogger(__name__)

_FEWEST_AUTHORS = 8  # of a corpus
_SHORTEST_WORK = 20  # characters


class Examples(NamedTuple):
    corpora: list[Corpus]
    unseen: list[Corpus]
    """For trials alone. Their numbers follow the others'."""

    names: list[str]
    """What reports call them."""


def choose_authors(
    recipe: EmbeddingRecipe, pool: Sequence[Text], sources: Sequence[str], per_fold: int = 4
) -> Examples:
    """`sources` are the names that `Text.corpus` numbers. Authors of several works teach most, so they come
    first, and some corpus must have `per_fold` of them for each fold."""
    groups = [[pool[index] for index in group] for group in by_author(pool).values()]
    groups.sort(key=lambda own: (len({t.work for t in own}) < 2, hash_fraction(own[0].author, recipe.seed)))
    found, taken, seen = defaultdict(list), Counter[int](), set[int]()
    for own in groups:
        source = own[0].corpus
        if taken[source] < recipe.data.most_authors and (author := _author(own, recipe, seen)):
            taken[source] += 1
            told = language_of(" ".join(author.works))
            for language in {told, recipe.languages.get(sources[source], told)}:
                found[source, language].append(author)

    examples = Examples([], [], [])
    is_unseen = [name in recipe.trials.unseen for name in sources]
    for source, language in sorted(found, key=lambda key: (is_unseen[key[0]], key)):
        authors = found[source, language]
        name = recipe.kinds.get(sources[source], sources[source])
        if len(authors) < _FEWEST_AUTHORS:
            log.warning(f"{name}: leaving out {counted(len(authors), 'author')} in {language}, as too few")
            continue
        authors.sort(key=lambda author: author.venue)
        own_corpus = Corpus(len(examples.names), language, authors)
        (examples.unseen if is_unseen[source] else examples.corpora).append(own_corpus)
        examples.names.append(name)
    needed = per_fold * recipe.trials.folds
    if max((len(own.with_two_works) for own in examples.corpora), default=0) < needed:
        raise UsageError(
            f"Too few authors have two texts from different works, with {2 * SHORTEST_PASSAGE} characters in "
            f"all: this recipe needs {needed} in one file or folder, and in one language."
        )
    return examples


def _author(texts: Sequence[Text], recipe: EmbeddingRecipe, seen: set[int]) -> Author | None:
    """Takes a text from each work in turn, so that the limit on characters leaves as many works as it can."""
    turns = Counter[str]()
    order = []
    for text in texts:
        turns[text.work] += 1
        order.append((turns[text.work], hash_fraction(text.work, recipe.seed), text))
    works, characters = defaultdict(list), 0
    for *_, text in sorted(order, key=lambda item: item[:2]):
        content = text.read()[: min(LONGEST_PASSAGE, recipe.data.most_characters // 2 + 1)]
        if len(content) >= _SHORTEST_WORK and hash(content) not in seen:
            seen.add(hash(content))
            works[text.work].append(content)
            if (characters := characters + len(content)) >= recipe.data.most_characters:
                break
    if characters < 2 * SHORTEST_PASSAGE:
        return None
    venue = Counter(text.venue for text in texts).most_common(1)[0][0]
    joined = [" ".join(parts) for parts in works.values()]
    return Author(texts[0].author, venue, joined, person=_person(texts[0].author))


def _person(author: str) -> str:
    """A full name, in any order. A number or a single word may be anybody's in another corpus."""
    _, *words = re.findall(r"\w+", author.casefold())  # after the number of the corpus
    return " ".join(sorted(words)) if len(words) > 1 and all(map(str.isalpha, words)) else ""
