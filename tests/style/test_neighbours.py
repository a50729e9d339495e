"""The fine-tuned reader of neighbouring units, with the recipe that the manual gives."""

import json
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.io.errors import UsageError
from pan_common.training.recipes import read_recipe_file
from pan_style import Detector
from pan_style.commands.train import train
from pan_style.networks.decoding.decision_rule import DecisionRule
from pan_style.networks.document.neighbours_training import fit_stack
from recipes import edited_recipe, load_recipe
from run_inputs import prose

SIZES = {
    "stylometry": "false",
    "context": "false",
    "rounds": 0,
    "rank": 4,
    "held_out": 0.3,
    "frozen_layers": 0,
}


def recipe_with_a_reader(folder, **settings):
    manual = (Path(__file__).parents[2] / "docs/training.md").read_text(encoding="utf-8")
    (tables,) = re.findall(r"(?s)```toml\n(\[neighbours\].*?)```", manual)
    (folder / "whole.toml").write_text(f"{read_recipe_file('pan_style', 'best')[0]}\n{tables}")
    return edited_recipe("pan_style", folder / "whole.toml", folder, **settings)


def signed_off(chance, count=5):
    """Each writer but the last ends with a row of marks."""
    changes = [int(chance.random() < 0.5) for _ in range(count - 1)]
    return [prose(chance, 1)[:30] + " ! ! ! ! ! !" * change for change in [*changes, 0]], changes


def recipe_of_a_blind_network(folder, reader_rate):
    """Without habits, and with no time to learn from BERT's vectors, the network is unsure everywhere."""
    file = recipe_with_a_reader(folder, **SIZES, epochs=0.0, batch_size=16)
    before, after = file.read_text().split("[neighbours]")
    after = re.sub("learning_rate = .*", f"learning_rate = {reader_rate}", after)
    file.write_text(f"{before}[neighbours]{after.replace('epochs = 0.0', 'epochs = 6.0')}")
    return file


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    root, chance = tmp_path_factory.mktemp("signed-off"), random.Random(0)
    for task, count in (("hard", 150), ("easy", 20)):
        (root / task / "train").mkdir(parents=True)
        for number in range(count):
            units, changes = signed_off(chance)
            (root / task / f"train/problem-{number}.txt").write_text("\n".join(units), encoding="utf-8")
            (root / task / f"train/truth-problem-{number}.json").write_text(json.dumps({"changes": changes}))
    return root


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("reader")
    train(recipe_of_a_blind_network(folder, 0.02), [corpus], folder / "model", tiny_encoder)
    return folder / "model"


def accuracy(detector, task, length=5):
    chance = random.Random(1)
    documents, truth = zip(*(signed_off(chance, length) for _ in range(200 // length)), strict=True)
    return np.mean(np.equal([a.changes for a in detector.predict(documents, None, task=task)], truth))


def test_it_decides_what_the_network_cannot_but_only_in_the_tasks_that_it_learnt(model):
    detector = Detector.load(model)
    assert accuracy(detector, "hard") > 0.9
    assert accuracy(detector, "hard", length=50) > 0.9
    assert max(accuracy(detector, task) for task in ("easy", "medium", None)) < 0.7


def test_the_similarity_map_shows_its_opinion(model):
    units, _ = signed_off(random.Random(2))
    detector = Detector.load(model)
    (analysis,) = detector.predict([units], task="hard")
    assert 1 - np.diagonal(detector.similarity(units, task="hard"), 1) == pytest.approx(
        analysis.probabilities, abs=1e-5
    )


def test_a_run_carries_on_from_its_weights(model, corpus, tmp_path):
    first = shutil.copytree(model, tmp_path / "first")
    train(recipe_of_a_blind_network(tmp_path, 1e-9), [corpus], tmp_path / "second", start=first)
    shutil.rmtree(first)
    old, new = (
        ModelFolder.open("pan_style", m).weights["neighbours/verdict"] for m in (model, tmp_path / "second")
    )
    assert new == pytest.approx(old, abs=1e-3)
    assert accuracy(Detector.load(tmp_path / "second", "keras"), "hard") > 0.9


def test_it_moves_doubtful_boundaries_and_no_other_cell(model):
    units, _ = signed_off(random.Random(3))
    before = np.diag([-3.0, 1.0, 3.0, -1.0], 1)
    before += before.T
    after = before.copy()
    Detector.load(model)._model._general._neighbours.revise([(units, after)], DecisionRule(), "hard")
    assert np.array_equal(after != before, np.abs(before) == 1)


def test_a_reader_that_knows_nothing_gets_no_weight_and_few_boundaries_change_little():
    chance = np.random.default_rng(0)
    opinions = np.column_stack([chance.normal(size=(4000, 2)), np.ones(4000)])
    changes = opinions[:, 0] + chance.logistic(size=4000) > 0
    assert fit_stack(opinions, changes) == pytest.approx([1, 0, 0], abs=0.1)
    assert fit_stack(opinions[:4], opinions[:4, 1] > 0) == pytest.approx([1, 0, 0], abs=0.15)


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"tasks": '["harder"]'}, "`tasks` must be among"), ({"revision": '"main"'}, "must be a commit")],
)
def test_a_setting_that_cannot_work_is_named(setting, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        load_recipe("pan_style", recipe_with_a_reader(tmp_path, **setting))
