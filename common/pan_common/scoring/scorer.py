"""Two tests that guard each other: the cosine gives the likelihood ratio, as far as the distance allows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from importlib.resources import files

import numpy as np

from pan_common.scoring.bounds import held
from pan_common.scoring.regressions import (
    BREADTH,
    COHORT,
    COSINE,
    DISTANCE,
    FAMILIARITY,
    NGRAM_DISTANCE,
    NGRAM_LINEUP,
    NGRAM_REFERENCE,
    ONE_KIND_FAMILIARITY,
    UNFAMILIAR_DISTANCE,
    Regression,
)
from pan_common.scoring.statistics import Statistics

BOUNDS = "bounds"

MODERATE = float(np.log(10))
"""Where moderate support begins. A narrow kind of text can pass for a familiar one, and an unfamiliar one may
be narrower than any trial's, so without a cohort this takes a familiar kind and the distance's assent."""


class Basis(IntEnum):
    """What a pair is judged against. The numbers are stored with held-out scores."""

    FAMILIAR_KIND = 0
    UNFAMILIAR_KIND = 1
    COHORT = 2
    COHORT_NGRAMS = 3
    """With no embedding."""


@dataclass(frozen=True)
class Tests:
    """Natural logarithms of likelihood ratios, of one author against two."""

    cosine: np.ndarray
    distance: np.ndarray
    lead: np.ndarray
    """How far the cosine may pass the distance."""

    basis: np.ndarray

    @property
    def guarded(self) -> np.ndarray:
        """0 where the distance speaks against the cosine by more than the lead. Nothing that texts share
        lowers a cosine, so towards two authors it may always lead."""
        lowest = (self.distance - self.lead.clip(MODERATE)).clip(max=0)
        return self.cosine.clip(lowest, (self.distance + self.lead).clip(0))

    @property
    def disagree(self) -> np.ndarray:
        return (self.guarded == 0) & (self.cosine != 0)


@dataclass(frozen=True)
class Scorer:
    weights: Mapping[str, np.ndarray]
    """Each regression's under its name, and `BOUNDS` for each basis."""

    @classmethod
    def general(cls) -> "Scorer":
        """Fitted for release 0.2's embedding. It serves models that have none, so it must not change."""
        stored = json.loads(files(__package__).joinpath("general.json").read_bytes())
        return cls({name: np.array(values, np.float32) for name, values in stored.items()})

    def alone(self, pairs: Statistics) -> Tests:
        """The cosine may lead by the likelihood ratio that the pair is of a familiar kind."""

        def test(regression: Regression) -> np.ndarray:
            return regression.log_odds(pairs, self.weights)

        of_kind = np.where(pairs["kinds"] > 1, test(FAMILIARITY), test(ONE_KIND_FAMILIARITY))
        familiarity = np.minimum(of_kind, test(BREADTH))
        return Tests(
            test(COSINE),
            np.where(familiarity > 0, test(DISTANCE), test(UNFAMILIAR_DISTANCE)),
            familiarity.clip(0, MODERATE),
            np.where(familiarity > 0, Basis.FAMILIAR_KIND, Basis.UNFAMILIAR_KIND),
        )

    def in_cohort(self, pairs: Statistics, own_ngrams: bool, is_reference: bool) -> Tests:
        """The cosine may lead by one to one, and one more for each pair of strangers in the cohort. Two or
        three candidates have too few: an outsider on the subject of one would pass for them."""
        regressions, basis = (COHORT, DISTANCE), Basis.COHORT
        if own_ngrams:
            regressions = NGRAM_REFERENCE if is_reference else NGRAM_LINEUP, NGRAM_DISTANCE
            basis = Basis.COHORT_NGRAMS
        cosine, distance = (regression.log_odds(pairs, self.weights) for regression in regressions)
        size = pairs["cohort_size"]
        return Tests(cosine, distance, np.log1p(size * (size - 1) / 2), np.full(size.shape, basis, np.int8))

    def log_ratios(self, tests: Tests) -> np.ndarray:
        return held(tests.guarded, *np.moveaxis(self.weights[BOUNDS][tests.basis], -1, 0))
