import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from pan_common.scoring.measures import ratio_measures


def trials(seed, count, decimals):
    random = np.random.default_rng(seed)
    same = random.random(count) < 0.3
    return random.normal(2.5 * same - 1, 2).round(decimals), same


@pytest.mark.parametrize(
    ("drawn", "cllr", "least"),
    [
        ((0, 300, 6), 0.7636125985614909, 0.6734683650383697),
        ((1, 200, 0), 0.7454269365012544, 0.7129535639639875),
        ((2, 50, 1), 0.6523966630586113, 0.5451644324168563),
    ],
)
def test_agrees_with_lir_and_scikit_learn_also_with_ties(drawn, cllr, least):
    """The figures are what lir 1.3.1's `cllr` and `cllr_min` gave for these trials."""
    log_ratios, same = trials(*drawn)
    found = ratio_measures(log_ratios, same, np.ones(len(same)))
    expected = cllr, least, roc_auc_score(same, log_ratios)
    assert (found["cllr"], found["cllr_min"], found["auc"]) == pytest.approx(expected)


def test_the_equal_error_rate_and_ratios_that_say_nothing():
    same = np.repeat([False, True], 4)
    assert ratio_measures(np.array([1, 2, 3, 5, 4, 6, 7, 8]), same, np.ones(8))["eer"] == 0.25
    expected = {"auc": 0.5, "eer": 0.5, "cllr": 1, "cllr_min": 1}
    assert ratio_measures(np.zeros(8), same, np.ones(8)) == pytest.approx(expected)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6))
def test_a_weight_is_so_many_repeats_and_no_calibration_beats_the_minimum(seed):
    log_ratios, same = trials(seed, 120, 1)
    counts = np.random.default_rng(seed + 1).integers(0, 3, len(same))
    found = ratio_measures(log_ratios, same, counts)
    repeated = ratio_measures(log_ratios.repeat(counts), same.repeat(counts), np.ones(counts.sum()))
    assert found == pytest.approx(repeated) and found["cllr_min"] <= found["cllr"]
