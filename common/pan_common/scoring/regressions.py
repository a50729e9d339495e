"""The logistic regressions: each is linear in a few scores, by weights that are linear in the conditions."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.scoring.statistics import Statistics

_LEAST_SIGNAL = 0.1  # a short text's self-similarity is near 0, and too noisy to divide by
_LEAST_SPREAD = 0.02  # what chance alone gives strangers' cosines; a small cohort can show less

RANGE, BY_KIND = "_range", "_by_kind"
"""After a regression's name among the weights: its conditions' range in all but the rarest trials, and a row
for each kind of text to add to the weights of its first scores."""

Terms = Callable[[Statistics], Sequence[np.ndarray]]


@dataclass(frozen=True)
class Regression:
    name: str
    scores: Terms
    conditions: Terms
    scores_by_kind: int = 0
    """How many of the scores, the 1 included, have a correction for each kind of text."""

    def factors(self, pairs: Statistics) -> tuple[np.ndarray, np.ndarray]:
        """The scores and the conditions, each after a 1, along a new last axis."""
        one = np.ones_like(pairs["cosine"])
        scores, conditions = (np.stack([one, *terms(pairs)], -1) for terms in (self.scores, self.conditions))
        return scores, conditions

    def log_odds(self, pairs: Statistics, weights: Mapping[str, np.ndarray]) -> np.ndarray:
        scores, conditions = self.factors(pairs)
        found = np.vecdot(scores @ weights[self.name], conditions.clip(*weights[self.name + RANGE]))
        if self.name + BY_KIND in weights:
            found += np.vecdot(
                scores[..., : self.scores_by_kind], weights[self.name + BY_KIND][pairs["kind"]]
            )
        return found


def relative_cosine(pairs: Statistics, zero: np.ndarray | float = 0) -> np.ndarray:
    """The share of what lasts within each text that the two have in common. Anything shared inflates it."""
    return (pairs["cosine"] - zero) / _signal(pairs, zero)


def distance_ratio(pairs: Statistics) -> np.ndarray:
    """The texts' squared distance against that between their own halves. What is shared cancels in both."""
    apart, noise = ((1 - pairs[name]).clip(1e-3) for name in ("cosine", "self_similarity"))
    return np.log(apart / noise)


def shared_part(level: np.ndarray, self_similarity: np.ndarray) -> np.ndarray:
    """From 0 to 1: how much of what lasts within texts is common to all of their cohort."""
    return np.clip(level / np.maximum(self_similarity, _LEAST_SIGNAL), 0, 1)


def _signal(pairs: Statistics, zero: np.ndarray | float) -> np.ndarray:
    return (pairs["self_similarity"] - zero).clip(0) + _LEAST_SIGNAL


def _cohort_scores(pairs: Statistics) -> list[np.ndarray]:
    level = pairs["level"]
    s_norm = (pairs["cosine"] - level) / np.sqrt(pairs["variance"] + _LEAST_SPREAD**2)
    # Texts that are nearer to the cohort than its own are near to everything.
    hubness = (level - pairs["cohort_level"]) / _signal(pairs, level)
    return [relative_cosine(pairs), relative_cosine(pairs, level), s_norm, hubness]


def _length(pairs: Statistics) -> np.ndarray:
    """From about the usual one, so that a kind's slope and its offset are two things."""
    return pairs["log_length"] - math.log(3000)


def _lengths(pairs: Statistics) -> list[np.ndarray]:
    return [_length(pairs), pairs["log_length_ratio"]]


def _log_kinds(pairs: Statistics) -> np.ndarray:
    """An embedding of many kinds of text is sharper than one of a few."""
    return np.log(pairs["kinds"], dtype=np.float32)


def _embedded_conditions(pairs: Statistics) -> list[np.ndarray]:
    return [*_lengths(pairs), _log_kinds(pairs)]


def _cohort_sizes(pairs: Statistics) -> list[np.ndarray]:
    return [*_lengths(pairs), pairs["log_norm"], 1 / pairs["cohort_size"]]


def _cohort_conditions(pairs: Statistics) -> list[np.ndarray]:
    """What a cohort shares is unlike all that the embedding learnt, so its sharpness counts for the rest."""
    shared = shared_part(pairs["cohort_level"], pairs["self_similarity"])
    return [*_cohort_sizes(pairs), shared, (1 - shared) * _log_kinds(pairs)]


def _familiarity(name: str, signs: Sequence[str], scores_by_kind: int) -> Regression:
    names = "self_similarity", *signs
    return Regression(
        name, lambda pairs: [_length(pairs), *(pairs[n] for n in names)], lambda _: [], scores_by_kind
    )


COSINE = Regression("cosine", lambda pairs: [relative_cosine(pairs)], _embedded_conditions, scores_by_kind=2)
DISTANCE = Regression("distance", lambda pairs: [distance_ratio(pairs)], _embedded_conditions)
UNFAMILIAR_DISTANCE = Regression(
    # An embedding of one kind has not learnt to set a subject aside, so its distances run otherwise.
    "unfamiliar_distance",
    DISTANCE.scores,
    lambda pairs: [*_embedded_conditions(pairs), pairs["kinds"] == 1],
)
COHORT = Regression("cohort", _cohort_scores, _cohort_conditions)

# Without an embedding the space is fitted to the cohort, so its members lie otherwise than other texts.
NGRAM_DISTANCE = Regression("ngram_distance", DISTANCE.scores, _lengths)
NGRAM_LINEUP = Regression(
    "ngram_lineup", _cohort_scores, lambda pairs: [*_cohort_sizes(pairs), pairs["cohort_level"]]
)
NGRAM_REFERENCE = Regression("ngram_reference", _cohort_scores, _lengths)

# That a pair is of a kind that the embedding learnt, and the same in a language with only one.
FAMILIARITY = _familiarity("familiarity", ("from_kind", "towards_other_kinds"), 1)
ONE_KIND_FAMILIARITY = _familiarity("one_kind_familiarity", ("from_kind",), 0)
# That it is no narrow part of that kind, such as one agency's news: those texts are too like themselves.
BREADTH = _familiarity("breadth", (), 2)
