"""Describes each corpus of a language as a kind of text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.utils.extmath import randomized_svd

from pan_common.embedding.authors import Corpus, Sampler
from pan_common.embedding.kinds import SIGNS, Kinds, length_terms
from pan_common.embedding.rates import (
    SHORTEST_PASSAGE,
    Rates,
    fit_by_length,
    length_basis,
)
from pan_common.embedding.space import Space

_PASSAGES = 480  # of each kind
_AXES, _AXES_PER_KIND = 60, 8
_GROUPS = 4  # of authors


def fit_kinds(space: Space, corpora: Sequence[Corpus], sampler: Sampler, habits: int) -> Kinds:
    columns = np.argsort(-space.length_means[-1], kind="stable")[:habits].astype(np.int32)
    numbers = [sampler.random.integers(len(corpus.authors), size=_PASSAGES) for corpus in corpora]
    samples = []
    for corpus, own in zip(corpora, numbers, strict=True):
        passages = [sampler.passage(corpus.authors[n], sampler.length(SHORTEST_PASSAGE)) for n in own]
        rates = Rates.of(passages, len(space.vocabulary))
        samples.append(Rates(rates.roots[:, columns], rates.lengths))

    residuals = [s.roots - length_terms(s.lengths) @ _mean(s.roots, s.lengths) for s in samples]
    scale = 1 / np.sqrt(np.mean([own.var(0) for own in residuals], 0) + 1e-3)
    long = np.concatenate(
        [r[s.lengths >= np.median(s.lengths)] for r, s in zip(residuals, samples, strict=True)]
    )
    rank = min(_AXES, _AXES_PER_KIND * len(corpora), *long.shape)
    _, singular, axes = randomized_svd(long * scale, rank, n_iter=2, random_state=0)
    shrinkage = 1 - singular[-1] / (singular + 1e-9)
    corpus_numbers, none = np.array([corpus.number for corpus in corpora]), np.zeros(0)
    kinds = Kinds(corpus_numbers, np.arange(len(columns)), scale, axes, shrinkage, none, none, none)

    whitened = [kinds.whiten(sample) for sample in samples]
    means = np.array([_mean(own, sample.lengths) for own, sample in zip(whitened, samples, strict=True)])
    usual, spread = [], []
    for kind, sample in enumerate(samples):
        signs = _signs_of_new_authors(kinds, means, kind, whitened[kind], sample.lengths, numbers[kind])
        basis = length_basis(sample.lengths)
        usual.append(fit_by_length(basis, signs))
        spread.append((signs - basis @ usual[-1])[sample.lengths >= np.quantile(sample.lengths, 0.3)].std(0))
    return replace(
        kinds,
        columns=columns,
        means=np.concatenate(means),
        usual=np.array(usual),
        spread=np.array(spread) + 0.02,
    )


def _mean(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    weights = (lengths[:, None] ** 0.25).astype(np.float32)  # a long passage is less noisy
    design = length_terms(lengths) * weights
    ridge = np.diag([0.1, 0.1, 0]) * weights.mean() ** 2  # for a corpus whose texts have one length
    return (np.linalg.inv(design.T @ design + ridge) @ (design.T @ (values * weights))).astype(np.float32)


def _signs_of_new_authors(
    kinds: Kinds, means: np.ndarray, kind: int, whitened: np.ndarray, lengths: np.ndarray, authors: np.ndarray
) -> np.ndarray:
    """Each passage is measured from a mean that its author had no part in, as a user's text will be."""
    signs, means = np.zeros((len(lengths), len(SIGNS))), means.copy()
    for own in (authors % _GROUPS == group for group in np.unique(authors % _GROUPS)):
        others = own if own.all() else ~own
        means[kind] = _mean(whitened[others], lengths[others])
        signs[own] = replace(kinds, means=means).signs(whitened[own], lengths[own])[:, kind]
    return signs
