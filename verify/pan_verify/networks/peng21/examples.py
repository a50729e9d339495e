"""The pairs that peng21 learns from: the given ones, and more drawn from author-labelled texts."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from pan_common.io.errors import UsageError
from pan_common.training.splits import hash_fraction
from pan_verify.data.training_corpus import Corpus, Pair, Text, by_author
from pan_verify.networks.peng21.config import Peng21Recipe

T = TypeVar("T")


class Examples(NamedTuple):
    """No author is in both."""

    training: list[Pair]
    held_out: list[Pair]


def choose_examples(recipe: Peng21Recipe, corpus: Corpus) -> Examples:
    settings, random = recipe.data, np.random.default_rng(recipe.seed)
    given = [
        corpus.pairs[i] for i in random.permutation(len(corpus.pairs))[: settings.most_given_pairs or None]
    ]

    def part(held_out: bool, share: float) -> list[Pair]:
        def belongs(text: Text) -> bool:
            return (hash_fraction(text.author, recipe.seed) < settings.held_out) == held_out

        pairs = [pair for pair in given if belongs(pair.first) and belongs(pair.second)]
        try:
            own = [text for text in corpus.texts if belongs(text)]
            return pairs + (draw_pairs(own, round(share * settings.drawn_pairs), random) if own else [])
        except UsageError:
            if held_out:  # too few authors to report on, which need not stop the training
                return pairs
            raise

    training = part(False, 1 - settings.held_out)
    if len({pair.same for pair in training}) < 2:
        raise UsageError("Training needs both same-author and different-author pairs.")
    return Examples(training, part(True, settings.held_out))


def draw_pairs(texts: Sequence[Text], count: int, random: np.random.Generator) -> list[Pair]:
    """Half by one author, from two works if any author has two; half by two authors of one corpus."""
    groups = [[texts[index] for index in group] for group in by_author(texts).values()]
    repeated = [group for group in groups if len({text.work for text in group}) > 1]
    repeated = repeated or [group for group in groups if len(group) > 1]
    if not repeated or len(groups) < 2:
        raise UsageError("Drawing pairs needs at least two authors, one of them with two texts.")

    def one_of(options: Sequence[T]) -> T:
        return options[int(random.integers(len(options)))]

    pairs = []
    for _ in range(count // 2):
        own = one_of(repeated)
        first = one_of(own)
        others = [text for text in own if text.work != first.work] or [t for t in own if t is not first]
        # Strangers come from the same authors, or knowing an author would give the label away.
        strangers = [g for g in repeated if g is not own and g[0].corpus == first.corpus]
        stranger = one_of(strangers or [group for group in groups if group is not own])
        pairs += [Pair(first, one_of(others)), Pair(one_of(own), one_of(stranger))]
    return pairs
