"""Finds the subjects of a corpus in which they were set, as a class's essays are."""

import numpy as np

from pan_common.embedding.authors import Corpus
from pan_common.embedding.rates import Passage, unit_length
from pan_common.text.ngrams import tokens_of

_MOST_WORKS, _WORKS_OF_AN_AUTHOR, _OPENING = 700, 6, 6000  # the last in characters
_MATES = 8
# Where writers choose their subjects, a tenth or more of their works are nearer than those to their next one.
_MOST_KEPT = 0.05


def set_subjects(corpus: Corpus) -> list[list[Passage]]:
    """For each work, strangers' works on its subject. There are none where writers keep to subjects of their
    own, since a subject is then part of what tells them apart."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import, and prediction does without

    works = [
        (number, text[:_OPENING], counted)
        for number, author in enumerate(corpus.with_two_works)
        for text, counted in list(zip(author.works, author.counted, strict=True))[:_WORKS_OF_AN_AUTHOR]
    ][:_MOST_WORKS]
    if len(works) < 10 * _MATES:
        return []
    numbers, texts, counted = zip(*works, strict=True)
    words = TfidfVectorizer(sublinear_tf=True, analyzer=tokens_of).fit_transform(map(str.lower, texts))
    holders = words.getnnz(0)
    topical = words[:, (holders > 1) & (holders < 0.3 * len(works))].toarray()
    likeness, authors = (topical := unit_length(topical)) @ topical.T, np.array(numbers)
    own = np.flatnonzero(authors[1:] == authors[:-1])
    to_next = likeness[own, own + 1]
    likeness[authors[:, None] == authors] = -1
    mates = np.argsort(-likeness, 1, kind="stable")[:, :_MATES]
    if np.mean(to_next >= likeness[own, mates[own, -1]]) > _MOST_KEPT:
        return []
    return [[counted[number] for number in row] for row in mates.tolist()]
