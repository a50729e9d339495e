"""What `best` and `fast` can say about collections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.cosine_table import Embedded
from pan_common.embedding.embedding import LanguageEmbedding, Weights
from pan_common.io.progress import progress
from pan_verify.networks.contrastive.collections.candidates import Candidates
from pan_verify.networks.contrastive.collections.crowd import (
    FEWEST_FOR_OWN_NGRAMS,
    Crowd,
    excess_over_strangers,
)
from pan_verify.networks.contrastive.collections.scoring import ATTRIBUTION, GROUPING, OWN_NGRAMS, Head
from pan_verify.networks.contrastive.collections.spaces import familiarity_of, likeness_of, own_space

_PAIRS_AT_ONCE = 20_000
_ALWAYS_REMOVED = 1.5  # of an excess in log ratios, since a narrow kind of text can pass for a familiar one
_SAMPLE = 60  # texts, to tell a collection's kind by


@dataclass(frozen=True)
class Collections:
    """Texts are clean, in the language given, and none is shorter than `SHORTEST_PASSAGE`.
    A method gives None where the model can say nothing."""

    weights: Weights
    languages: Mapping[str, LanguageEmbedding]

    def candidates(self, known: Sequence[Sequence[str]], language: str) -> Candidates | None:
        embedding, head = self.languages.get(language), self._head(ATTRIBUTION, language)
        return (
            Candidates(known, embedding.space if embedding else None, head)
            if head and len(known) > 1
            else None
        )

    def log_ratios(self, texts: Sequence[str], language: str) -> np.ndarray | None:
        """Of one writer against two, for every pair: shape (texts, texts), in float16 to spare memory."""
        embedding, head = self.languages.get(language), self._head(GROUPING, language)
        if not head or len(texts) < (2 if embedding else FEWEST_FOR_OWN_NGRAMS):
            return None
        space, familiarity = embedding.space if embedding else own_space(texts), 0.0
        if embedding:
            sample = [
                space.vocabulary.tally(text).passages()[0] for text in texts[:: len(texts) // _SAMPLE + 1]
            ]
            familiarity = familiarity_of(likeness_of(sample, space, embedding.kinds))
        embedded = Embedded.of(texts, space)
        crowd = Crowd(embedded.into_tables(), embedded.lengths, embedded.self_similarities, familiarity)
        ratios, places = np.zeros((len(texts), len(texts)), np.float16), np.arange(len(texts))
        blocks = np.array_split(places, min(len(texts) ** 2 // _PAIRS_AT_ONCE + 1, len(texts)))
        for rows in progress(blocks, len(texts), "weighing", "texts", size=len):
            own, later = slice(rows[0], rows[-1] + 1), slice(rows[0], None)
            block = np.triu(head.log_ratios(crowd.measures(rows[:, None], places[later])), 1)
            ratios[own, later] += block
            ratios[later, own] += block.T
        excess = excess_over_strangers(ratios[np.ix_(crowd.sample, crowd.sample)])
        if excess := max((1 - familiarity) * excess, min(excess, _ALWAYS_REMOVED)):
            ratios -= np.float16(excess)
            np.fill_diagonal(ratios, 0)
        return ratios

    def _head(self, task: str, language: str) -> Head | None:
        name = task if language in self.languages else task + OWN_NGRAMS
        return Head(self.weights, name) if f"{name}_range" in self.weights else None
