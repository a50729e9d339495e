"""Scored pairs for the head to learn from. A pair's authors are always new to the space that scores it."""

from collections.abc import Iterator, Sequence

import numpy as np

from pan_common.embedding.authors import Author, Corpus, Sampler
from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.folds import Fold
from pan_common.embedding.kinds import Kinds
from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE, Passage
from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import space_of_reference
from pan_common.embedding.training import Counted
from pan_common.io.progress import progress
from pan_common.training.heads import concatenated
from pan_verify.networks.contrastive.features import Features, Measured, pair_features, reference_features
from pan_verify.networks.evidence import MOST_IN_USE

_AUTHORS, _FEWEST_AUTHORS = 20, 4  # of a trial
_REFERENCE_SIZES = (FEWEST_IN_USE, 10, 10, 10, 12, 15, 20, 30, 30, MOST_IN_USE)
_WRONG_REFERENCES = 0.08, 0.25  # of another corpus: in trials of an embedding, and of a reference's n-grams
_LENGTHS = (SHORTEST_PASSAGE, 1500), (1500, 15_000), (15_000, 30_000)  # the last take most authors whole
_LENGTH_SHARES = 0.17, 0.53, 0.3
_SAME_VENUE = 0.7  # of the strangers, where there are any


def embedding_trials(counted: Counted, fold: Fold, embedding: Weights, count: int, seed: int) -> Features:
    """Of the authors and the corpora that a fold's embedding lacks."""
    languages, found = languages_of(embedding), []
    corpora = [corpus for corpus in counted.corpora if corpus.language in languages]
    for corpus in progress(corpora, len(corpora), f"trials of fold {fold.number + 1}", "corpora"):
        space, kinds = languages[corpus.language].space, languages[corpus.language].kinds
        columns = space.vocabulary.columns_of(counted.vocabularies[corpus.language])
        sampler = Sampler(np.random.default_rng([seed, fold.number, corpus.number]), columns)
        left_out = corpus.number in fold.left_out
        for _ in range(count * (1 + left_out)):  # only this fold lacks it
            authors = _some_authors(fold.new_authors(corpus), corpus, sampler)
            others, is_wrong = _reference(authors, corpus, corpora, sampler, _WRONG_REFERENCES[0])
            lengths, reference_lengths = _lengths(len(authors), len(others), sampler)
            sides = [
                [side]
                for a, two in zip(authors, lengths, strict=True)
                for side in sampler.two_passages(a, *two)
            ]
            reference = [[sampler.passage(*each)] for each in zip(others, reference_lengths, strict=True)]
            labels = {"corpus": corpus.number, "left_out": left_out, "wrong_reference": is_wrong}
            found += _scored(authors, sides, reference, space, kinds, sampler, labels)
    return concatenated(found)


def own_ngram_trials(corpora: Sequence[Corpus], count: int, seed: int) -> Features:
    """With no embedding, as in a language that the model lacks."""
    found = []
    for corpus in progress(corpora, len(corpora), "trials without an embedding", "corpora"):
        sampler = Sampler(np.random.default_rng([seed, corpus.number]), np.zeros(0))
        for _ in range(count):
            authors = _some_authors(corpus.authors, corpus, sampler)
            others, is_wrong = _reference(authors, corpus, corpora, sampler, _WRONG_REFERENCES[1])
            lengths, reference_lengths = _lengths(len(authors), len(others), sampler)
            texts = [_excerpt(a.works, n, sampler) for a, n in zip(others, reference_lengths, strict=True)]
            space = space_of_reference(texts)
            sides = []
            for author, (first, second) in zip(authors, lengths, strict=True):
                works = [author.works[number] for number in sampler.random.permutation(len(author.works))]
                middle = len(works) // 2
                sides += [
                    _excerpt(works[: middle or 1], first, sampler),
                    _excerpt(works[middle:], second, sampler),
                ]
            passages, reference = (list(map(space.passages, own)) for own in (sides, texts))
            labels = {"corpus": corpus.number, "left_out": True, "wrong_reference": is_wrong}
            found += _scored(authors, passages, reference, space, None, sampler, labels)
    return concatenated(found)


def _some_authors(new: Sequence[Author], corpus: Corpus, sampler: Sampler) -> list[Author]:
    """Strangers have two works too where they can, or the kind of author would give the label away."""
    several, single = ([a for a in new if (len(a.works) > 1) == wanted] for wanted in (True, False))
    most = min(_AUTHORS, len(corpus.authors) // 2)
    among = sampler.random.choice([most, len(new)])
    authors = sampler.neighbours(several, most, among) if several else []
    missing = max(min(_FEWEST_AUTHORS, most) - len(authors), 0)
    return authors + (sampler.neighbours(single, missing, len(single)) if single else [])


def _reference(
    authors: Sequence[Author], corpus: Corpus, corpora: Sequence[Corpus], sampler: Sampler, wrong_share: float
) -> tuple[list[Author], bool]:
    """Its authors, and whether they are of another corpus, as a user's may be."""
    rivals = [c for c in corpora if c.language == corpus.language and c.number != corpus.number]
    if is_wrong := bool(rivals) and sampler.random.random() < wrong_share:
        corpus = rivals[sampler.random.integers(len(rivals))]
    names, venues = {author.name for author in authors}, {author.venue for author in authors}
    others = [author for author in corpus.authors if author.name not in names]
    size = sampler.random.choice(_REFERENCE_SIZES)
    near = [author for author in others if author.venue in venues]
    pool = near if len(near) >= size and sampler.random.random() < 0.5 else others
    chosen = sampler.neighbours(pool, size, len(pool))
    return [chosen[number % len(chosen)] for number in range(max(len(chosen), FEWEST_IN_USE))], is_wrong


def _lengths(authors: int, others: int, sampler: Sampler) -> tuple[list[list[int]], list[int]]:
    """Of each author's two sides, and of the reference's texts. Most of a trial's are alike."""

    def typical() -> int:
        return sampler.length(*_LENGTHS[sampler.random.choice(len(_LENGTHS), p=_LENGTH_SHARES)])

    def around(length: int) -> int:
        drawn = typical() if sampler.random.random() < 0.15 else length * sampler.random.uniform(0.8, 1.25)
        return int(np.clip(drawn, SHORTEST_PASSAGE, LONGEST_PASSAGE))

    length = typical()
    of_reference = length if sampler.random.random() < 0.6 else typical()
    return [[around(length), around(length)] for _ in range(authors)], [
        around(of_reference) for _ in range(others)
    ]


def _excerpt(works: Sequence[str], length: int, sampler: Sampler) -> str:
    text = " ".join(works)
    start = sampler.random.integers(max(len(text) - length, 0) + 1)
    return text[start : start + length]


def _scored(
    authors: Sequence[Author],
    sides: Sequence[Sequence[Passage]],
    reference: Sequence[Sequence[Passage]],
    space: Space,
    kinds: Kinds | None,
    sampler: Sampler,
    labels: dict[str, int],
) -> list[Features]:
    """Rows 2i and 2i + 1 of `sides` are by author i."""
    pairs = np.array(list(_pairs(authors, sampler.random)))
    if not len(pairs):
        return []
    texts = Measured.of(sides, space, kinds)
    features = pair_features(texts, pairs, space, kinds)
    features |= reference_features(texts, pairs, space, Measured.of(reference, space, kinds))
    features |= {name: np.full(len(pairs), value) for name, value in labels.items()}
    return [features | {"same": pairs[:, 0] // 2 == pairs[:, 1] // 2}]


def _pairs(authors: Sequence[Author], random: np.random.Generator) -> Iterator[tuple[int, int]]:
    """Each author of several works meets another of them, and two strangers."""
    for own, author in enumerate(authors):
        strangers = [number for number in range(len(authors)) if number != own]
        if len(author.works) < 2 or not strangers:
            continue
        near = [number for number in strangers if authors[number].venue == author.venue]
        yield 2 * own, 2 * own + 1
        for side in (0, 1):
            pool = near if near and random.random() < _SAME_VENUE else strangers
            yield 2 * own + side, 2 * random.choice(pool) + 1 - side
