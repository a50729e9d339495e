"""Attributions for a head to learn from. Their authors are always new to the space that scores them."""

from collections.abc import Iterator, Sequence

import numpy as np

from pan_common.embedding.authors import Author, Sampler
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.space import Space
from pan_common.embedding.vectors import Vectors
from pan_common.training.heads import Features
from pan_verify.collection_results import PRIOR_OF_NONE
from pan_verify.networks.contrastive.collections import pools
from pan_verify.networks.contrastive.collections.lineup import Lineup
from pan_verify.networks.contrastive.collections.profiles import Profiles
from pan_verify.networks.contrastive.collections.scoring import Measures
from pan_verify.networks.contrastive.collections.spaces import own_space

POOL_SIZES, OWN_POOL_SIZES = (8, 16, 30, 12, 24, 100), (3, 5, 8, 4, 14, 30)
ABSENT = -1e4
"""The log prior of an empty slot."""

_SUBSETS = 2, 2, 3, 3, 4, 6, 9, 14, 20, 20, 40  # candidates
_INSIDERS, _OUTSIDERS = 12, 8  # texts of a case
_RIVALS, _SAMPLED = 8, 3  # slots besides the true author's
_MOST_CHARACTERS = 500_000  # known in a pool


def lineup_trials(authors: Sequence[Author], space: Space | None, sampler: Sampler) -> Iterator[Features]:
    """The pool is embedded once, and each case takes some of it as candidates. A space of the candidates' own
    n-grams serves one case."""
    random = sampler.random
    known, questioned = _divided(authors, sampler)
    known = known[: len(known) - max(len(known) // 4, 1)] if space is None else known
    if len(known) < 2 or not questioned:
        return
    sizes = [n for n in (*_SUBSETS, len(known) * 3 // 4) if 2 <= n < len(known)] if space else [len(known)]
    space = space or own_space(known)
    profiles = Profiles.of([space.vocabulary.tally(text) for text in known], space)
    passages = [space.vocabulary.tally(text).passages() for _, text in questioned]
    own, texts = (
        profiles.cosines(vectors) for vectors in (profiles.pieces, Vectors.of_texts(passages, space))
    )
    writers, lengths = np.array([n for n, _ in questioned]), np.array([text[0].length for text in passages])
    amounts = profiles.amounts
    for size in sizes:
        chosen = random.permutation(len(known)) < size
        places = np.full(len(authors), -1)
        places[np.flatnonzero(chosen)] = np.arange(size)
        insiders, outsiders = (
            random.permutation(np.flatnonzero((places[writers] >= 0) == n)) for n in (1, 0)
        )
        rows = np.concatenate([insiders[:_INSIDERS], outsiders[:_OUTSIDERS]])
        if len(insiders) and len(outsiders):
            lineup = Lineup(own.among(chosen[amounts.owners], chosen, amounts), amounts[chosen])
            cosines = texts.among(rows, chosen, amounts)
            yield _slots(lineup.measures(cosines, lengths[rows]), places[writers[rows]], random)


def _divided(authors: Sequence[Author], sampler: Sampler) -> tuple[list[str], list[tuple[int, str]]]:
    """Each author's known text, and questioned texts of their other works with their numbers."""
    random, length = sampler.random, pools.typical_length(sampler)
    amount = sampler.length(2000, max(_MOST_CHARACTERS / len(authors), 8000))
    inequality, each = random.choice([1.3, 3, 10]), 1 + 24 // len(authors)
    known, questioned = [], []
    for number, author in enumerate(authors):
        kept, *rest = pools.shares_of_works(author, int(random.integers(2, 5)), random)[::-1]
        if len(rest) == 1 and random.random() < 0.5:
            kept, rest = rest[0], [kept]
        known.append(pools.excerpt(" ".join(rest), amount * pools.scatter(sampler, inequality), random))
        for _ in range(min(each, len(kept) // length + 1) if len(kept) >= SHORTEST_PASSAGE else 0):
            questioned.append((number, pools.excerpt(kept, length * pools.scatter(sampler, 1.6), random)))
    return known, questioned


def _slots(measures: Measures, truth: np.ndarray, random: np.random.Generator) -> Features:
    """Slot 0 is the true author's. The nearest rivals follow, then a sample that stands for all the rest."""
    texts, count = measures.style.shape[:2]
    is_inside, rows = truth >= 0, np.arange(texts)[:, None]
    nearness = measures.style[..., :2].sum(-1)
    nearness[is_inside, truth[is_inside]] = -np.inf
    slots, log_priors = (
        np.zeros((texts, 1 + _RIVALS + _SAMPLED), int),
        np.full((texts, 1 + _RIVALS + _SAMPLED), ABSENT),
    )
    for row, order in enumerate(np.argsort(-nearness, 1)):
        others = order[: count - is_inside[row]]
        rivals, sample = others[:_RIVALS], random.permutation(others[_RIVALS:])[:_SAMPLED]
        stands_for = np.repeat([1, len(others[_RIVALS:]) / max(len(sample), 1)], [len(rivals), len(sample)])
        slots[row, : 1 + len(stands_for)] = max(truth[row], 0), *rivals, *sample
        log_priors[row, : 1 + len(stands_for)] = 0 if is_inside[row] else ABSENT, *np.log(stands_for)
    shares = np.where(is_inside, (1 - PRIOR_OF_NONE) / is_inside.mean(), PRIOR_OF_NONE / (~is_inside).mean())
    return {name: array[rows, slots].astype(np.float16) for name, array in measures._asdict().items()} | {
        "log_priors": (log_priors + np.log((1 - PRIOR_OF_NONE) / PRIOR_OF_NONE / count)).astype(np.float32),
        "same": is_inside,
        "weight": shares.astype(np.float32),
    }
