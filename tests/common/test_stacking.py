"""How second opinions are weighed against a first."""

import numpy as np
import pytest

from pan_common.training.stacking import fit_stack


def cases(true_stack):
    chance = np.random.default_rng(0)
    opinions = np.column_stack([chance.normal(size=(8000, 2)), np.ones(8000)])
    return opinions, opinions @ true_stack + chance.logistic(size=8000) > 0


@pytest.mark.parametrize("true_stack", [[1, 0, 0], [0.5, 1, -0.5]])
def test_each_opinion_gets_the_weight_that_it_deserves(true_stack):
    assert fit_stack(*cases(true_stack)) == pytest.approx(true_stack, abs=0.1)


@pytest.mark.parametrize("count", [0, 4])
def test_few_cases_leave_the_first_opinion_nearly_alone(count):
    opinions, labels = cases([0, 9, 0])
    assert fit_stack(opinions[:count], labels[:count]) == pytest.approx([1, 0, 0], abs=0.15)


def test_importance_sets_the_prior_odds():
    opinions, labels = cases([1, 0, 0])
    assert fit_stack(opinions, labels, np.where(labels, np.e, 1)) == pytest.approx([1, 0, 1], abs=0.1)
