"""The pairs that peng21 learns from: the given ones, and more drawn from author-labelled texts."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from pan_common.io.author_texts import Text, by_author
from pan_common.io.errors import UsageError
from pan_common.io.lazy import LazySequence
from pan_common.text.sentences import peng21_fragments
from pan_common.training.splits import hash_fraction
from pan_verify.data.training_corpus import Corpus, Pair
from pan_verify.networks.peng21.config import Peng21Recipe

T = TypeVar("T")

_CROSSED = 4  # pairs that are drawn together
_TEXTS_IN_MEMORY = 4096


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
            chance = np.random.default_rng([recipe.seed, held_out])
            drawn = draw_pairs(own, round(share * settings.drawn_pairs), chance) if own else []
            return drawn + pairs  # in this order, the fours stay aligned
        except UsageError:
            if held_out:  # too few authors to report on, which need not stop the training
                return pairs
            raise

    training = part(False, 1 - settings.held_out)
    if len({pair.same for pair in training}) < 2:
        raise UsageError("Training needs both same-author and different-author pairs.")
    return Examples(training, part(True, settings.held_out))


def draw_pairs(texts: Sequence[Text], count: int, random: np.random.Generator) -> list[Pair]:
    """Half by one author, from two works if any author has two; half by two authors of one corpus.

    They come in fours: two authors' own pairs, and the same texts crossed. What BERT makes of a text alone
    then weighs the same under both labels, and only what it makes of the pair can be learnt."""
    groups = [[texts[index] for index in group] for group in by_author(texts).values()]
    repeated = [group for group in groups if len({text.work for text in group}) > 1]
    repeated = repeated or [group for group in groups if len(group) > 1]
    if not repeated or len(groups) < 2:
        raise UsageError("Drawing pairs needs at least two authors, one of them with two texts.")

    def one_of(options: Sequence[T]) -> T:
        return options[int(random.integers(len(options)))]

    def two_of(own: Sequence[Text]) -> tuple[Text, Text]:
        first = one_of(own)
        others = [text for text in own if text.work != first.work] or [t for t in own if t is not first]
        return first, one_of(others or own)

    pairs: list[Pair] = []
    while len(pairs) < count:
        own = one_of(repeated)
        strangers = [g for g in repeated if g is not own and g[0].corpus == own[0].corpus]
        stranger = one_of(strangers or [group for group in groups if group is not own])
        (a, b), (c, d) = two_of(own), two_of(stranger)
        pairs += [Pair(a, b), Pair(a, d), Pair(c, b), Pair(c, d) if c is not d else Pair(b, a)]
    return pairs[:count]


def training_fragments(pairs: Sequence[Pair], count: int, among: int) -> Sequence[tuple[str, str]]:
    """`count` fragment pairs of each pair in turn. If those are fewer than the first `among`, which
    prediction reads, each four pairs take them from another place."""
    opening = lru_cache(_TEXTS_IN_MEMORY)(
        lambda text: list(islice(peng21_fragments(text.read()), max(count, among)))
    )

    def fragment(text: Text, example: int) -> str:
        pieces, (pair, index) = opening(text), divmod(example, count)
        start = count * (pair // _CROSSED) % (max(len(pieces) - count, 0) + 1)
        return pieces[(start + index) % len(pieces)]

    def fragment_pair(example: int) -> tuple[str, str]:
        pair = pairs[example // count]
        return fragment(pair.first, example), fragment(pair.second, example)

    return LazySequence(fragment_pair, range(len(pairs) * count))


def crossed_groups(pairs: Sequence[Pair], count: int, batch_size: int) -> np.ndarray:
    """Rows that number those of `training_fragments` that cross the same fragments. In one batch, the
    gradients of what each fragment shows alone cancel. A row is shorter where four would not divide,
    and without drawn pairs each input is on its own, as in the paper."""
    is_drawn = len(pairs) > 1 and pairs[0].first is pairs[1].first
    size = math.gcd(_CROSSED, len(pairs), batch_size) if is_drawn else 1
    return np.arange(len(pairs) * count).reshape(-1, size, count).transpose(0, 2, 1).reshape(-1, size)
