"""The fine-tuned reader of neighbouring units, with the recipe that the manual gives."""

import json
import random
import re
import shutil

import numpy as np
import pytest

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.io.errors import UsageError
from pan_style import Detector
from pan_style.commands.train import train
from pan_style.networks.decoding.decision_rule import DecisionRule
from pan_style.networks.document.neighbours import restack, sides
from recipes import edited_recipe, load_recipe, with_the_manuals_tables
from run_inputs import prose

FROZEN = "[with_bert]\nmost_characters = 0\nfrozen = true\nepochs = 1.0\nlearning_rate = 1e-3\n"
SIZES = {"stylometry": "false", "context": "false", "rounds": 0, "rank": 4, "held_out": 0.3}


def recipe_with_a_reader(folder, **settings):
    whole = with_the_manuals_tables("pan_style", "fast", "neighbours", folder)
    return edited_recipe("pan_style", whole, folder, **settings)


def signed_off(chance, count=5):
    """Each writer but the last ends with a row of marks."""
    changes = [int(chance.random() < 0.5) for _ in range(count - 1)]
    return [prose(chance, 1)[:30] + " ! ! ! ! ! !" * change for change in [*changes, 0]], changes


def recipe_of_a_blind_network(folder, reader_rate):
    """Without habits, and with no time to learn, the network is unsure everywhere."""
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


def card_of(model):
    return (model / "README.md").read_text(encoding="utf-8")


def accuracy(detector, task, length=5):
    chance = random.Random(1)
    documents, truth = zip(*(signed_off(chance, length) for _ in range(200 // length)), strict=True)
    return np.mean(np.equal([a.changes for a in detector.predict(documents, None, task=task)], truth))


def test_it_decides_what_the_network_cannot_whether_or_not_it_knows_the_task(model):
    detector = Detector.load(model)
    assert accuracy(detector, "hard") > 0.9
    assert accuracy(detector, "hard", length=50) > 0.9
    assert min(accuracy(detector, task) for task in ("easy", "medium", None)) > 0.9


def test_the_card_shows_that_the_network_alone_is_blind(model):
    after, count, before = map(int, re.search(r"hard: `(\d+) of (\d+), from (\d+)", card_of(model)).groups())
    assert before < 0.7 * count < 0.9 * count < after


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
    grids, reader = [(units, after)], Detector.load(model)._model._general._neighbours
    restack(grids, reader.read_doubtful(grids, DecisionRule()), np.array([1, 1, 0]), DecisionRule())
    assert np.array_equal(after != before, np.abs(before) == 1)


def test_long_units_keep_what_lies_at_the_boundary():
    (before, after), *_ = sides([f"{'far ' * 500}near", f"close{' far' * 500}"])
    assert before.endswith("near") and after.startswith("close") and len(before + after) < 1100


def test_an_encoder_has_one_use(tmp_path):
    file = with_the_manuals_tables("pan_style", "fast", "neighbours", tmp_path)
    file.write_text(f"{file.read_text()}\n{FROZEN}")
    with pytest.raises(UsageError, match="one of `with_bert` and `neighbours`"):
        load_recipe("pan_style", file)


def test_a_run_cannot_carry_on_with_another_use_of_the_encoder(model, corpus, tmp_path):
    recipe = tmp_path / "frozen.toml"
    recipe.write_text(
        re.sub(r"(?s)\[(neighbours|tuning)\].*?(\n\n|$)", "", (model / "recipe.toml").read_text()) + FROZEN
    )
    with pytest.raises(UsageError, match="`with_bert` must be as in its recipe"):
        train(recipe, [corpus], tmp_path / "second", start=model)
