"""Asks the scoring about parts of a document, with what the user knows besides it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pan_common.embedding.embedding import LanguageEmbedding, kinds_in
from pan_common.embedding.rates import LONGEST_PASSAGE
from pan_common.embedding.space_fitting import space_of_collection
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import Embedded, passage_of_writers
from pan_common.scoring import statistics
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.scorer import Basis, Scorer, Tests

PROBE = "probe/{}"
"""In the weights, with a language."""

_MOST_STRANGERS = 50
_ENOUGH, _ENOUGH_KNOWN = 3 * LONGEST_PASSAGE, 10 * LONGEST_PASSAGE  # characters


@dataclass(frozen=True)
class Sides:
    """Texts as the scoring takes them."""

    embedded: Embedded
    likeness: np.ndarray
    """To the kinds of text."""

    with_reference: np.ndarray
    """Cosines."""

    def __getitem__(self, texts: np.ndarray | slice) -> "Sides":
        return Sides(self.embedded[texts], self.likeness[texts], self.with_reference[texts])

    def put(self, row: int, one: "Sides") -> None:
        self.embedded.vectors[row], self.embedded.measures[row] = one.embedded.vectors, one.embedded.measures
        self.likeness[row], self.with_reference[row] = one.likeness[0], one.with_reference[0]

    def register_gap(self, first: int, second: int) -> float:
        """How much nearer each is to its own nearest kind than to the other's, which the embedding hides."""
        ours, theirs = self.likeness[[first, second], :, 0]
        return float(ours[theirs.argmin()] - ours.min() + theirs[ours.argmin()] - theirs.min())


class Context:
    """The texts are clean. With no embedding there must be a reference, whose own n-grams then serve."""

    def __init__(
        self,
        embedding: LanguageEmbedding | None,
        scorer: Scorer,
        probes: np.ndarray | None = None,
        known: Sequence[str] = (),
        reference: Sequence[str] = (),
    ) -> None:
        self._embedding, self._scorer, self.probes, self.writers = embedding, scorer, probes, len(known)
        reference = [text[:LONGEST_PASSAGE] for text in reference[:_MOST_STRANGERS]]
        self.space = embedding.space if embedding else space_of_collection([*known, *reference])
        self.kinds, tally = kinds_in(embedding), self.space.vocabulary.tally
        self._strangers = Embedded.of(list(map(tally, reference)), self.space)
        self._reference = Cohort.of(self._strangers, scorer, self.kinds) if reference else None
        if known:
            texts = [_sample(tally(text).passages(), _ENOUGH_KNOWN) for text in known]
            self._known = self._placed(texts, Embedded.of(texts, self.space, passage_of_writers(texts)))
            self._members = Embedded.joined([self._known.embedded, self._strangers])
            self._lineup = Cohort.of(self._members, scorer, self.kinds)

    def is_familiar(self, text: Sides) -> bool:
        """Whether it is of a kind that the embedding learnt, or has a reference."""
        return bool(self.tests(text, text).basis[0] in (Basis.FAMILIAR_KIND, Basis.COHORT))

    def sides(self, tallies: Sequence[Tally], parts: Sequence[np.ndarray]) -> Sides:
        """Each part is the numbers of some of the tallies."""
        samples = [_sample([tallies[number] for number in part], _ENOUGH) for part in parts]
        return self._placed(samples, Embedded.of(samples, self.space))

    def tests(self, first: Sides, second: Sides) -> Tests:
        """Of each with its partner, or of one with many."""
        cosines = np.vecdot(first.embedded.vectors, second.embedded.vectors)
        measures = np.array(np.broadcast_arrays(first.embedded.measures, second.embedded.measures))
        if self._reference:
            with_reference = np.array(np.broadcast_arrays(first.with_reference, second.with_reference))
            return self._reference.as_reference(cosines, measures, with_reference)
        assert self._embedding
        kinds = statistics.among_kinds(first.likeness, second.likeness, self._embedding.kinds.corpora)
        return self._scorer.alone(statistics.of_pairs(cosines, *measures) | kinds)

    def known_log_ratios(self, texts: Sides, to_name: bool = False) -> np.ndarray:
        """Of each known writer against someone else: shape (texts, writers). To name a whole author, a
        familiar kind's lead adds to the cohort's. Parts that were picked for how they differ get none."""
        if not self.writers:
            return np.zeros((len(texts.embedded), 0))
        if len(self._members) == 1:
            return self._scorer.log_ratios(self.tests(self._known, texts))[:, None]
        cosines = texts.embedded.cosines(self._members)
        # So small a cohort holds its likeliest back further than a pair of a familiar kind is held alone.
        lineup = partial(self._lineup.as_lineup, cosines, texts.embedded.measures, self.writers)
        ratios = lineup()[0]
        pairs = self.tests(self._known[ratios.argmax(1)], texts)
        if to_name and not self._reference:
            ratios = lineup(pairs.lead)[0]
        highest, alone = ratios.max(1), self._scorer.log_ratios(pairs)
        return ratios + np.where(highest >= 0, (alone - highest).clip(0), 0)[:, None]

    def _placed(self, texts: Sequence[Tally], embedded: Embedded) -> Sides:
        likeness = self._embedding.likeness(texts) if self._embedding else np.zeros((len(texts), 1, 1))
        return Sides(embedded, likeness, embedded.cosines(self._strangers))


def _sample(pieces: Sequence[Tally], most: int) -> Tally:
    """From all along them, so that a longer text takes no longer."""
    count = math.ceil(len(pieces) * min(most / sum(piece.length for piece in pieces), 1))
    return Tally.joined([pieces[number] for number in np.linspace(0, len(pieces) - 1, count).astype(int)])
