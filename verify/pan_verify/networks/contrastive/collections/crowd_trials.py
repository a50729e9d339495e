"""Pairs within collections for a head to learn from. Their authors are new to the space that scores them."""

from collections.abc import Iterator, Sequence

import numpy as np

from pan_common.embedding.authors import Author, Sampler
from pan_common.embedding.kinds import Kinds
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.space import Space
from pan_common.embedding.vectors import Vectors, self_similarities
from pan_common.training.heads import Features
from pan_verify.networks.contrastive.collections import pools
from pan_verify.networks.contrastive.collections.crowd import FEWEST_FOR_OWN_NGRAMS, Crowd
from pan_verify.networks.contrastive.collections.spaces import familiarity_of, likeness_of, own_space

POOL_SIZES, OWN_POOL_SIZES = (6, 20, 60, 12, 30, 4), (3, 6, 12, 24)

_AUTHORS = 2, 3, 4, 6, 10, 20  # of the cases with some of a pool's
_SAME, _STRANGERS = 25, 200  # pairs of a case, at most
_LOG_PRIOR = -3.0  # of one writer; about where groups are decided, so that is where the ratios must be right
_OF_ONE_WRITER = 0.3  # such a case's weight: strangers of a narrow kind look the same, and must stay apart


def crowd_trials(
    authors: Sequence[Author], space: Space | None, kinds: Kinds | None, sampler: Sampler
) -> Iterator[Features]:
    """The pool is embedded once, and each case takes some of it. A space of its own n-grams serves one."""
    writers, texts = _texts(authors, sampler)
    if len(texts) < (2 if space else FEWEST_FOR_OWN_NGRAMS):
        return
    cases = list(_cases(writers, sampler.random)) if space else [np.arange(len(texts))]
    space = space or own_space(texts)
    passages = [space.vocabulary.tally(text).passages() for text in texts]
    vectors, lengths = Vectors.of_texts(passages, space), np.array([text[0].length for text in passages])
    cosines = vectors.cosines(vectors).transpose(2, 0, 1)
    own = self_similarities([text[len(text) // 2] for text in passages], space)
    likeness = likeness_of([text[0] for text in passages], space, kinds) if kinds else None
    for case in (case for case in cases if len(case) > 1):
        familiarity = 0 if likeness is None else familiarity_of(likeness[case])
        crowd = Crowd([table[np.ix_(case, case)] for table in cosines], lengths[case], own[case], familiarity)
        yield _pairs(crowd, writers[case], sampler.random)


def _texts(authors: Sequence[Author], sampler: Sampler) -> tuple[np.ndarray, list[str]]:
    random, length = sampler.random, pools.typical_length(sampler)
    inequality, most = random.choice([1.3, 1.3, 4]), 4 if len(authors) > 10 else 12
    found = []
    for number, author in enumerate(authors):
        possible = max(round(sum(map(len, author.works)) / length), 2)
        for text in pools.shares_of_works(author, min(int(random.integers(2, most + 1)), possible), random):
            if len(text) >= SHORTEST_PASSAGE:
                found.append(
                    (number, pools.excerpt(text, length * pools.scatter(sampler, inequality), random))
                )
    return np.array([number for number, _ in found]), [text for _, text in found]


def _cases(writers: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    """All; some writers; strangers alone, or nearly; one writer; and a few texts."""
    everyone, firsts = np.unique(writers, return_index=True)

    def of_some(count: int) -> np.ndarray:
        return np.flatnonzero(np.isin(writers, random.permutation(everyone)[:count]))

    yield np.arange(len(writers))
    yield from (of_some(count) for count in _AUTHORS if count < len(everyone))
    yield from (np.union1d(firsts, of_some(count)) for count in (0, 1, 3))
    yield random.permutation(firsts)[: random.integers(3, 20)]
    yield of_some(1)
    for _ in range(4):
        yield random.permutation(firsts)[:2]
        yield random.permutation(of_some(1))[:2]
        yield random.permutation(of_some(int(random.integers(2, 4))))[: random.integers(3, 7)]


def _pairs(crowd: Crowd, writers: np.ndarray, random: np.random.Generator) -> Features:
    """The labels have the same odds in every case that has both, so that scores are likelihood ratios."""
    first, second = random.permutation(np.transpose(np.triu_indices(len(writers), 1))).T
    is_same = writers[first] == writers[second]
    same, strangers = np.flatnonzero(is_same)[:_SAME], np.flatnonzero(~is_same)[:_STRANGERS]
    each = min(len(writers) - 1, _SAME) * (1 if len(strangers) or len(writers) == 2 else _OF_ONE_WRITER)
    rows = np.concatenate([same, strangers])
    weights = each / np.where(is_same[rows], len(same) / np.exp(_LOG_PRIOR), len(strangers))
    measures = crowd.measures(first[rows], second[rows])
    return {name: array[:, None].astype(np.float16) for name, array in measures._asdict().items()} | {
        "log_priors": np.full((len(rows), 1), _LOG_PRIOR, np.float32),
        "same": is_same[rows],
        "weight": weights.astype(np.float32),
    }
