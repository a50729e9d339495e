"""Tables of likelihood ratios, where the texts are each other's cohort."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pan_common.embedding.vectors import Embedded
from pan_common.io.progress import progress
from pan_common.scoring import statistics
from pan_common.scoring.bounds import held
from pan_common.scoring.regressions import shared_part
from pan_common.scoring.scorer import BOUNDS, Scorer, Tests

_PAIRS_AT_ONCE = 20_000

Sides = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Cohort:
    """Two or more texts."""

    scorer: Scorer
    kinds: int
    """Of text that the embedding learnt in their language; 0 where they are in their own n-grams."""

    cosines: np.ndarray
    """Shape (texts, texts)."""

    measures: np.ndarray

    @classmethod
    def of(cls, texts: Embedded, scorer: Scorer, kinds: int) -> "Cohort":
        return cls(scorer, kinds, texts.cosines(texts), texts.measures)

    def only(self, kept: np.ndarray) -> "Cohort":
        return Cohort(self.scorer, self.kinds, self.cosines[np.ix_(kept, kept)], self.measures[kept])

    def with_member(self, number: int, cosines: np.ndarray, measures: np.ndarray) -> "Cohort":
        """With another text in that place."""
        changed = Cohort(self.scorer, self.kinds, self.cosines.copy(), self.measures.copy())
        changed.cosines[number] = changed.cosines[:, number] = cosines
        changed.measures[number] = measures
        return changed

    @cached_property
    def _standings(self) -> np.ndarray:
        return statistics.members_standings(self.cosines)

    def as_reference(self, cosine: np.ndarray, measures: np.ndarray, cosines: np.ndarray) -> Tests:
        """Of pairs of other texts: their cosine and, each after an axis of 2, their measures and their
        cosines with the cohort."""
        return self._tests(cosine, tuple(measures), tuple(statistics.standings(cosines)), is_reference=True)

    def as_lineup(
        self, cosines: np.ndarray, measures: np.ndarray, among: int, lead: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Other texts' log ratios for the first `among` members, and whether the distance speaks against the
        likeliest. A longer text is nearer to all of its kind, so each member is scored as if it were the
        typical one (Z-norm). The guard and the bound apply to the likeliest; the rest keep their places.
        `lead` is what each text's cosine may lead by besides the cohort's own."""
        typical_measures, typical = (np.median(own, 0) for own in (self.measures, self._standings))
        # Where members share nothing their levels are chance, and their own n-grams are centred on them.
        share = shared_part(typical[0], typical_measures[0]) if self.kinds else 0
        excess = share * (self._standings[:among, 0] - typical[0])
        ratios, doubted = [], []
        for rows in self._blocks(len(cosines)):
            evened, standings = cosines[rows, :among] - excess, statistics.standings(cosines[rows, None])
            tests = self._tests(evened, (measures[rows, None], typical_measures), (standings, typical))
            tests = tests if lead is None else replace(tests, lead=tests.lead + lead[rows, None])
            first = np.arange(len(rows)), evened.argmax(1)
            lowest, highest = self.scorer.weights[BOUNDS][tests.basis.flat[0]]
            behind = held(np.abs(tests.cosine[first][:, None] - tests.cosine), lowest, highest - lowest)
            ratios.append(self.scorer.log_ratios(tests)[first][:, None] - behind)
            doubted.append((tests.disagree & (tests.cosine > 0))[first])
        return np.concatenate(ratios), np.concatenate(doubted)

    def as_claimants(self, cosines: np.ndarray, measures: np.ndarray) -> np.ndarray:
        """Other texts' log ratios for each member. Members are not ranked, so each is scored as it is."""
        ratios = []
        for rows in self._blocks(len(cosines)):
            standings = statistics.standings(cosines[rows, None]), self._standings
            tests = self._tests(cosines[rows], (measures[rows, None], self.measures), standings)
            ratios.append(self.scorer.log_ratios(tests))
        return np.concatenate(ratios)

    def among_themselves(self, quietly: bool = False) -> np.ndarray:
        """Log ratios, in float16 to spare memory, with 0 on the diagonal."""
        ratios, blocks = np.zeros(self.cosines.shape, np.float16), self._blocks(len(self.cosines))
        for rows in blocks if quietly else progress(blocks, len(ratios), "weighing", "texts", size=len):
            own, later = slice(rows[0], rows[-1] + 1), slice(rows[0], None)
            measures, standings = (
                (each[own, None], each[later]) for each in (self.measures, self._standings)
            )
            block = np.triu(
                self.scorer.log_ratios(self._tests(self.cosines[own, later], measures, standings)), 1
            )
            ratios[own, later] += block
            ratios[later, own] += block.T
        return ratios

    def _tests(
        self, cosines: np.ndarray, measures: Sides, standings: Sides, is_reference: bool = False
    ) -> Tests:
        pairs = statistics.of_pairs(cosines, *measures) | statistics.against_cohort(
            *standings, self._standings
        )
        pairs["kinds"] = np.array(self.kinds)
        pairs = dict(zip(pairs, np.broadcast_arrays(*pairs.values()), strict=True))
        return self.scorer.in_cohort(pairs, not self.kinds, is_reference)

    def _blocks(self, rows: int) -> list[np.ndarray]:
        return np.array_split(np.arange(rows), min(rows * len(self.measures) // _PAIRS_AT_ONCE + 1, rows))
