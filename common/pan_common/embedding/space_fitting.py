"""Fits a space in closed form: the whitened part for good, and the tuned part as training's start."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from pan_common.embedding.authors import Author, Corpus, Sampler
from pan_common.embedding.rates import (
    KNOTS,
    LONGEST_PASSAGE,
    SHORTEST_PASSAGE,
    Passage,
    Rates,
    fit_by_length,
    length_basis,
)
from pan_common.embedding.space import Space
from pan_common.embedding.subjects import set_subjects
from pan_common.embedding.vocabulary import Vocabulary

_SATURATION = 2.5  # standard deviations
_PASSAGES_PER_CORPUS, _MOST_PAIRS_PER_CORPUS, _CHARACTERS_PER_PAIR = 300, 600, 25_000
_FEW_AUTHORS, _SUBJECTS = 40, 150
_REFERENCE_HABITS, _REFERENCE_PASSAGES = 8000, 120
_EXCERPTS, EXCERPT_LENGTH = 80, 3000


def fit_space(
    vocabulary: Vocabulary, corpora: Sequence[Corpus], sampler: Sampler, ranks: tuple[int, int]
) -> tuple[Space, np.ndarray]:
    """Also describes each habit, for training's rule: shape (habits, terms)."""
    from sklearn.utils.extmath import randomized_svd  # slow to import, and prediction does without

    drawn = [sampler.random.integers(len(c.authors), size=_PASSAGES_PER_CORPUS) for c in corpora]
    passages = [
        sampler.passage(corpus.authors[number], sampler.length(SHORTEST_PASSAGE, 1.3 * LONGEST_PASSAGE))
        for corpus, numbers in zip(corpora, drawn, strict=True)
        for number in numbers
    ]
    means, spread = _moments(Rates.of(passages, len(vocabulary)), len(corpora))
    pairs, weights, offsets = _same_author_pairs(corpora, sampler, means)
    kept = weights @ (pairs[0] * pairs[1])
    total = weights @ (pairs[0] ** 2 + pairs[1] ** 2) / 2 + 1e-9

    # Favours what an author keeps from work to work, as far as there are authors to show it.
    doubt = 0.02 + 30 / max(sum(len(corpus.with_two_works) for corpus in corpora), 1)
    scale = np.sqrt(kept.clip(0) + doubt * total) / (spread + 0.12 * spread.mean()) ** 2
    scale = (scale / np.sqrt(np.mean(scale**2 * total))).astype(np.float32)

    subjects = [_subjects(c, sampler, means, offset) for c, offset in zip(corpora, offsets, strict=True)]
    differences = (pairs[0] - pairs[1]) * np.sqrt(weights / 2)[:, None]
    nuisance = np.concatenate([differences, 0.3 * offsets, *subjects]) * scale
    _, singular, axes = randomized_svd(nuisance, min(max(ranks), *nuisance.shape), n_iter=2, random_state=0)
    floor = max(singular[-1] ** 2 / 4, 1)
    shrinkage = 1 - np.sqrt(floor / (floor + singular**2))
    whitened, tuned = ranks
    space = replace(
        _plain_space(vocabulary, means, scale, spread),
        nuisance_axes=axes[:whitened],
        shrinkage=shrinkage[:whitened],
        tuned_down=axes[:tuned],
        tuned_up=axes[:tuned] * shrinkage[:tuned, None],
    )
    terms = np.log(np.stack([scale * spread, spread, means[-1], means[2], total], 1).clip(1e-3))
    return space, np.hstack([vocabulary.view_matrix, (terms - terms.mean(0)) / (terms.std(0) + 1e-6)])


def space_of_reference(texts: Sequence[str]) -> Space:
    """For a language that no embedding knows: the texts' own n-grams, standardised, and nothing learnt."""
    texts = sorted(text[:LONGEST_PASSAGE] for text in texts)  # their order must not matter
    wide = Vocabulary.fit(texts, np.ones(len(texts)), _REFERENCE_HABITS)
    counted = [Passage(wide.uses(text), len(text)) for text in texts]
    holders = np.bincount(np.concatenate([np.unique(text.uses) for text in counted]), minlength=len(wide))
    vocabulary = wide.narrowed(holders * (holders >= min(2, holders.max())), _REFERENCE_HABITS)
    sampler = Sampler(np.random.default_rng(0), vocabulary.columns_of(wide))
    everyone = Author("", "", texts, counted)
    lengths = np.geomspace(SHORTEST_PASSAGE / 2, 1.3 * LONGEST_PASSAGE, _REFERENCE_PASSAGES).astype(int)
    means, spread = _moments(Rates.of([sampler.passage(everyone, n) for n in lengths], len(vocabulary)), 1)
    return _plain_space(vocabulary, means, 1 / (spread + 0.3 * spread.mean()), spread)


def space_of_collection(texts: Sequence[str]) -> Space:
    """The same for texts of any number and length. Each gives as many excerpts as any other, if it can."""
    most = -(-_EXCERPTS // len(texts))
    excerpts = [
        text[start : start + EXCERPT_LENGTH]
        for text in sorted(texts)[:: len(texts) // _EXCERPTS + 1]
        for start in range(0, max(len(text) - EXCERPT_LENGTH // 2, 1), max(len(text) // most, EXCERPT_LENGTH))
    ]
    return space_of_reference(excerpts)


def _plain_space(vocabulary: Vocabulary, means: np.ndarray, scale: np.ndarray, spread: np.ndarray) -> Space:
    no_axes = np.zeros((0, len(vocabulary)), np.float32)
    saturation = _SATURATION * (scale * spread + 1e-3)
    return Space(
        vocabulary, means, scale, no_axes, no_axes[:, 0], saturation, no_axes, no_axes, np.ones_like(scale)
    )


def _moments(rates: Rates, corpora: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean at each knot, and the spread within a corpus. Each corpus has an equal run of the rows.
    Their own effects are fitted too, or a corpus of shorter texts would pass for an effect of length."""
    membership = np.repeat(np.eye(corpora) - 1 / corpora, len(rates.lengths) // corpora, 0)
    design = np.concatenate([length_basis(rates.lengths), membership], 1, dtype=np.float32)
    fitted = fit_by_length(design, rates.roots)
    long = rates.lengths >= min(1000, np.median(rates.lengths))
    return fitted[: len(KNOTS)], (rates.roots[long] - design[long] @ fitted).std(0) + 1e-6


def _same_author_pairs(
    corpora: Sequence[Corpus], sampler: Sampler, means: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Long passages less their corpus's mean, of shape (2, pairs, habits); each pair's weight; the means.
    Whoever is in two corpora gives a pair across them too."""
    pairs, weights, offsets, by_person = [], [], [], defaultdict(list)
    for corpus in corpora:
        authors = corpus.with_two_works if len(corpus.with_two_works) >= _FEW_AUTHORS else corpus.authors
        characters = sum(len(work) for author in authors for work in author.works)
        count = min(max(len(authors), characters // _CHARACTERS_PER_PAIR), _MOST_PAIRS_PER_CORPUS)
        numbers = np.resize(sampler.random.permutation(len(authors)), count).tolist()
        drawn = [sampler.two_passages(authors[n], LONGEST_PASSAGE, LONGEST_PASSAGE) for n in numbers]
        rates = Rates.of([pair[side] for side in (0, 1) for pair in drawn], means.shape[1])
        centred = _centred(rates, means)
        offsets.append(centred.mean(0))
        pairs.append((centred - offsets[-1]).reshape(2, count, -1))
        weights.append(np.sqrt(rates.lengths.reshape(2, count).prod(0)))
        for author in corpus.authors:
            by_person[author.person].append((author, offsets[-1]))
    if across := [two for person, own in by_person.items() if person for two in combinations(own, 2)]:
        authors, own_offsets = zip(*(two[side] for side in (0, 1) for two in across), strict=True)
        rates = Rates.of([sampler.passage(author, LONGEST_PASSAGE) for author in authors], means.shape[1])
        pairs.append((_centred(rates, means) - np.array(own_offsets)).reshape(2, len(across), -1))
        weights.append(np.sqrt(rates.lengths.reshape(2, -1).prod(0)))
    weight = np.concatenate(
        [own / np.sqrt(own.sum()) for own in weights]
    )  # or novels would outweigh the rest
    return np.concatenate(pairs, 1), (weight / weight.sum()).astype(np.float32), np.array(offsets)


def _subjects(corpus: Corpus, sampler: Sampler, means: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """What strangers' works on one set subject have in common: shape (subjects, habits)."""
    groups = set_subjects(corpus)
    chosen = sampler.random.permutation(len(groups))[:_SUBJECTS]
    found = np.zeros((len(chosen), len(offset)), np.float32)
    for row, number in zip(found, chosen, strict=True):
        rates = Rates.of([Passage(sampler.columns[uses], size) for uses, size in groups[number]], len(offset))
        row[:] = (_centred(rates, means).mean(0) - offset) / len(chosen) ** 0.5
    return found


def _centred(rates: Rates, means: np.ndarray) -> np.ndarray:
    return rates.roots - length_basis(rates.lengths) @ means
