"""The scoring, on made-up vectors whose truth is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.embedding.vectors import Embedded
from pan_common.scoring import scorer as scoring
from pan_common.scoring import statistics
from pan_common.scoring.bounds import elub, held
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.fitting import fit_regression
from pan_common.scoring.regressions import DISTANCE, distance_ratio, relative_cosine
from pan_common.scoring.scorer import BOUNDS, MODERATE, Basis, Scorer

seeded = settings(derandomize=True, deadline=None)
log_ratios = st.floats(-30, 30)
SCORER = Scorer.general()


def pair(cosine, self_similarity, shared=0.0, novelty=0.0, length=4000):
    """`shared` is the part of both vectors that all texts of their kind have."""
    cosine, self_similarity = (shared + (1 - shared) * np.array([own]) for own in (cosine, self_similarity))
    measures = np.array([[self_similarity[0], np.log(length), 0]])
    likeness = np.full((1, 2, 4), novelty)
    return statistics.of_pairs(cosine, measures, measures) | statistics.among_kinds(
        likeness, likeness, np.arange(2)
    )


def texts(authors, seed, shared=0.0, width=4000):
    """Unit vectors of which an eighth is their author's."""
    own, common, chance = (
        np.array([np.random.default_rng(key).normal(size=width) for key in keys]) / width**0.5
        for keys in ([[0, a] for a in authors], [[1]], [[2, seed, n] for n in range(len(authors))])
    )
    vectors = shared**0.5 * common + (1 - shared) ** 0.5 * (own / 8**0.5 + chance * (7 / 8) ** 0.5)
    return Embedded(vectors, np.tile([shared + (1 - shared) * 0.16, np.log(4000), 0], (len(authors), 1)))


@seeded
@given(st.floats(-0.1, 0.3), st.floats(0.05, 0.4), st.floats(0, 0.9))
def test_what_is_shared_cancels_in_the_distance(cosine, self_similarity, shared):
    plain, narrow = pair(cosine, self_similarity), pair(cosine, self_similarity, shared)
    assert distance_ratio(narrow) == pytest.approx(distance_ratio(plain), abs=1e-4)


@pytest.mark.parametrize("shared", [0.15, 0.3, 0.5, 0.8])
@pytest.mark.parametrize("length", [1000, 4000, 20_000])
def test_strangers_are_not_matched_by_what_their_kind_shares_even_if_it_passes_for_familiar(shared, length):
    narrow = pair(0.02, 0.2, shared, length=length)
    tests = SCORER.alone(narrow)
    assert relative_cosine(narrow) > 0.35 and tests.cosine > 0
    assert SCORER.log_ratios(tests) < np.log(2)


def test_one_author_gets_ten_to_one_only_in_a_familiar_kind():
    familiar, unfamiliar = (SCORER.alone(pair(0.2, 0.18, novelty=novelty)) for novelty in (-0.5, 3))
    assert (familiar.basis, unfamiliar.basis) == (Basis.FAMILIAR_KIND, Basis.UNFAMILIAR_KIND)
    assert 1 < SCORER.log_ratios(unfamiliar) < MODERATE < SCORER.log_ratios(familiar)


@seeded
@given(log_ratios, log_ratios, st.floats(0, 10))
def test_the_guard_only_ever_weakens_the_cosine(cosine, distance, lead):
    tests = scoring.Tests(*np.array([[cosine], [distance], [lead], [0]]))
    assert min(cosine, 0) <= tests.guarded <= max(cosine, 0)
    lead = lead if cosine > 0 else max(lead, MODERATE)
    assert abs(tests.guarded) <= max(np.sign(cosine) * distance + lead, 0)
    assert tests.disagree == (cosine != 0 and np.sign(cosine) * distance + lead <= 0)


@seeded
@given(log_ratios, log_ratios, st.floats(-8, -0.02), st.floats(0.02, 8))
def test_a_bound_holds_and_keeps_the_order(one, other, lowest, highest):
    low, high = held(sorted([one, other]), lowest, highest)
    assert lowest - 1e-9 <= low <= high + 1e-9 <= highest + 2e-9


@pytest.mark.parametrize(("count", "misleading", "expected"), [(50, 0, 50), (1000, 0, 1000), (1000, 49, 20)])
def test_the_empirical_bound_is_what_the_trials_can_vouch_for(count, misleading, expected):
    same = np.repeat([True, False], count)
    ratios = np.where(same | (np.arange(2 * count) < count + misleading), 20.0, -20.0)
    lowest, highest = np.exp(elub(ratios, same))
    assert highest == pytest.approx(expected, rel=0.03)
    assert 1 / lowest == pytest.approx(count - misleading, rel=0.03)


def test_useless_ratios_are_held_at_one():
    chance = np.random.default_rng(0)
    assert np.abs(elub(chance.normal(0, 3, 4000), chance.random(4000) < 0.5)).max() < 0.1


def test_a_regression_finds_the_true_ratio_whatever_the_share_of_strangers_at_each_length():
    chance, count = np.random.default_rng(0), 40_000
    is_long = chance.random(count) < 0.5
    same = chance.random(count) < np.where(is_long, 0.5, 0.1)
    distance = chance.normal(np.where(same, 0, 0.1), 0.05)
    pairs = {
        "cosine": 1 - 0.8 * np.exp(distance),
        "self_similarity": np.full(count, 0.2),
        "log_length": np.where(is_long, 9.0, 7.0),
        "same": same,
        "kinds": np.ones(count),
    } | {name: np.zeros(count, int) for name in ("log_length_ratio", "kind", "corpus", "unseen")}
    weights = fit_regression(DISTANCE, pairs, same, 1)
    assert np.abs(DISTANCE.log_odds(pairs, weights) - 40 * (0.05 - distance)).mean() < 0.1
    longer = pairs | {"log_length": pairs["log_length"] + 5 * is_long}
    assert DISTANCE.log_odds(longer, weights) == pytest.approx(DISTANCE.log_odds(pairs, weights), abs=1e-4)


@pytest.mark.parametrize("shared", [0, 0.2])
def test_a_lineup_finds_its_authors_and_no_outsider_whatever_their_kind_shares(shared):
    known, asked = texts(range(12), 0, shared), texts([*range(6), *range(100, 106)], 1, shared)
    ratios, _ = Cohort.of(known, SCORER, 14).as_lineup(asked.cosines(known), asked.measures, 12)
    assert ratios[:6].argmax(1).tolist() == list(range(6))
    assert ratios[6:].max() < np.log(3) < ratios[:6].max(1).min()
    assert ratios.max() <= SCORER.weights[BOUNDS][Basis.COHORT, 1]


def test_a_writer_with_a_third_of_a_folder_is_no_cohort_to_themselves():
    authors = np.repeat([0, 1, 2], 8)
    ratios = Cohort.of(texts(authors.tolist(), 0), SCORER, 14).among_themselves()
    same = authors[:, None] == authors
    assert np.array_equal(ratios, ratios.T) and ratios[~same].mean() < 0
    assert ratios[same & ~np.eye(24, dtype=bool)].min() > np.log(3)
