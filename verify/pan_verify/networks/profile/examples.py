"""The texts that a profile network learns from."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.io.errors import UsageError
from pan_common.training.splits import hash_fraction
from pan_verify.data.training_corpus import Corpus, Text, by_author
from pan_verify.networks.profile.config import ProfileRecipe

FOLDS = 4  # of authors; the head never sees the last
TOO_FEW_AUTHORS = f"Too few authors have two texts from different works: this recipe needs about {4 * FOLDS}."

_MOST_TEXTS_PER_AUTHOR = 16


class Examples(NamedTuple):
    texts: list[Text]
    lengths: list[int]
    """How much of each is used."""


def choose_examples(recipe: ProfileRecipe, corpus: Corpus) -> Examples:
    """Distinct texts. Authors of several works come first, since they teach most."""
    pool = corpus.texts + [text for pair in corpus.pairs for text in (pair.first, pair.second)]
    seed, most = recipe.seed, recipe.data.most_texts or len(pool)
    groups = [[pool[index] for index in group] for group in by_author(pool).values()]
    groups.sort(key=lambda group: (not _has_two_works(group), hash_fraction(group[0].author, seed)))
    texts, lengths, seen = [], [], set()
    for text in (text for group in groups for text in _some_of(group, seed)):
        content = text.read()
        if len(content) >= SHORTEST_PASSAGE and (key := hash_fraction(content, 0)) not in seen:
            seen.add(key)
            texts.append(text)
            lengths.append(min(len(content), LONGEST_PASSAGE))
        if len(texts) == most:
            break
    if not texts:
        raise UsageError(f"No training text has the {SHORTEST_PASSAGE} characters that this recipe needs.")
    _check_folds(texts)
    return Examples(texts, lengths)


def _check_folds(texts: Sequence[Text]) -> None:
    """A trial pairs authors of one corpus and fold. The last fold needs two of them, and so does another."""
    authors = [[texts[index] for index in group] for _, group in sorted(by_author(texts).items())]
    sizes = Counter((own[0].corpus, n % FOLDS) for n, own in enumerate(authors) if _has_two_works(own))
    if {fold == FOLDS - 1 for (_, fold), size in sizes.items() if size > 1} != {False, True}:
        raise UsageError(TOO_FEW_AUTHORS)


def _has_two_works(texts: Sequence[Text]) -> bool:
    return len({text.work for text in texts}) > 1


def _some_of(texts: Sequence[Text], seed: int) -> list[Text]:
    order = sorted(range(len(texts)), key=lambda index: hash_fraction(str(index), seed))
    return [texts[index] for index in order[:_MOST_TEXTS_PER_AUTHOR]]
