"""An ensemble of document networks."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from pan_common.artifacts.model_folder import ModelFolder
from pan_style import Detector
from pan_style.commands.train import train
from pan_style.networks.document.members import members_in, stored_together
from recipes import edited_recipe
from run_inputs import prose

DOCUMENT = [prose(random.Random(seed), 2) for seed in range(5)]


def trained(folder, corpus, members, learning_rate, start=None):
    sizes = {"rounds": 0, "context": "false", "epochs": 1.0, "held_out": 0.3, "learning_rate": learning_rate}
    recipe = edited_recipe("pan_style", "fast", folder, **sizes, weight_decay=f"0.0\nmembers = {members}")
    train(recipe, [corpus], folder / "model", start=start)
    return ModelFolder.open("pan_style", folder / "model")


@pytest.fixture(scope="module")
def pair(tmp_path_factory, style_corpus):
    return trained(tmp_path_factory.mktemp("pair"), style_corpus, 2, 0.01)


def log_odds(model, runtime):
    return logit(Detector(model, runtime).predict([DOCUMENT])[0].probabilities)


def test_the_answer_is_the_mean_log_odds_of_members_that_differ(pair):
    shared = {name: array for name, array in pair.weights.items() if not name.startswith("member")}
    first, second = (
        log_odds(replace(pair, weights=shared | {n: own[n] for n in shared if n in own}), "keras")
        for own in members_in(pair.weights)
    )
    assert np.abs(first - second).max() > 0.01
    for runtime in ("keras", "auto"):
        assert log_odds(pair, runtime) == pytest.approx((first + second) / 2, abs=1e-3)


def test_each_member_carries_on_from_its_own_weights_and_further_ones_share_them(
    pair, style_corpus, tmp_path
):
    first, second = (own["cells/0"] for own in members_in(pair.weights))
    later = trained(tmp_path, style_corpus, 3, 1e-9, pair.path)
    found = [own["cells/0"] for own in members_in(later.weights)]
    assert np.allclose(found, [first, second, first], atol=1e-5) and not np.allclose(first, second, atol=1e-2)


@pytest.mark.parametrize("count", [1, 2, 12])
def test_members_come_back_in_their_order(count):
    stored = stored_together([{"cells/0": np.array(member)} for member in range(count)])
    assert [own["cells/0"] for own in members_in(stored)] == list(range(count))
