"""train --from, for each network."""

import json
import random
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file

import pan_style.cli
import pan_verify.cli
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.embedding.config import EmbeddingSettings
from pan_common.embedding.embedding import languages_of
from pan_style import Detector
from pan_verify import Verifier
from pinned_answers import PINNED
from recipes import edited_recipe
from run_inputs import prose
from writers import by, new_pairs

DOCUMENT = [prose(random.Random(seed), 2) for seed in range(5)]
MAINS = {"pan_style": pan_style.cli.main, "pan_verify": pan_verify.cli.main}


def train(package, *arguments):
    return MAINS[package](["train", *map(str, arguments)])


def answers(package, model):
    if package == "pan_style":
        return Detector.load(model, "keras").predict([DOCUMENT])[0].probabilities
    return [verdict.probability for verdict in Verifier.load(model, "keras").predict(new_pairs(3)[0])]


@pytest.mark.parametrize(("package", "name"), [("pan_verify", "peng21"), ("pan_style", "small")], ids=str)
def test_a_partly_tuned_bert_is_trained_in_parts_and_the_last_needs_no_earlier_folder(
    package, name, tmp_path, tiny_encoder, request
):
    """The encoder has two layers, fewer than either recipe names or `peng21` freezes."""
    data = request.getfixturevalue(f"{package.removeprefix('pan_')}_corpus")
    first, second = tmp_path / "first", tmp_path / "second"
    sizes = {"most_steps": 3, "batch_size": 4, "rank": 2}
    recipe = edited_recipe(package, name, tmp_path, **sizes, learning_rate=0.02)
    assert train(package, "--recipe", recipe, "--encoder", tiny_encoder, "-i", data, "-o", first) == 0
    before = answers(package, first)
    idle = edited_recipe(package, name, tmp_path, **sizes, learning_rate=1e-9)
    assert train(package, "--from", first, "--recipe", idle, "-i", data, "-o", second) == 0
    shutil.rmtree(first)
    assert answers(package, second) == pytest.approx(before, abs=1e-4)
    assert json.loads((second / "config.json").read_text())["format_version"] == 2
    assert load_file(second / "encoder/updates.safetensors")["transformer_layer_1/0/up"].shape[0] == 4


def test_the_shipped_fast_goes_on_from_its_weights_and_keeps_its_network_for_stories(tmp_path, style_corpus):
    recipe = edited_recipe("pan_style", "fast", tmp_path, epochs=0.01, learning_rate=1e-4, held_out=0.3)
    assert (
        train("pan_style", "--from", "fast", "--recipe", recipe, "-i", style_corpus, "-o", tmp_path / "m")
        == 0
    )
    shipped, mine = (ModelFolder.open("pan_style", model).weights for model in ("fast", tmp_path / "m"))
    assert np.abs(mine["cells/0"] - shipped["cells/0"]).max() < 0.01
    for name in ("rarity", "narrative/cells/0"):
        assert np.array_equal(mine[name], shipped[name])


def test_an_embedding_keeps_its_habits_and_tunes_on_from_its_gains(tmp_path):
    from pan_common.embedding.authors import Author, Corpus
    from pan_common.embedding.folds import embedding_of
    from pan_common.embedding.training import Languages

    start, chance = ModelFolder.open("pan_verify", "fast").weights, random.Random(0)
    corpora = [
        Corpus(
            number, code, [Author(str(a), "", [by(a, chance, 200, code) for _ in "ab"]) for a in range(size)]
        )
        for number, (code, size) in enumerate([("en", 10), ("de", 8)])
    ]
    settings = EmbeddingSettings(500, 4, 4, 3, 4, 2e-5, 40.0)
    weights = embedding_of(Languages(corpora, settings, 0, start), None, tmp_path)
    for code, embedding in languages_of(weights).items():
        old, new = languages_of(start)[code].space, embedding.space
        assert np.array_equal(new.vocabulary.buckets, old.vocabulary.buckets)
        assert np.array_equal(new.tuned_gain, old.tuned_gain) == (code == "de")
    old, new = (languages_of(own)["en"].space.tuned_gain for own in (start, weights))
    assert np.corrcoef(new, old)[0, 1] > 0.95


@pytest.mark.parametrize(
    ("package", "flags", "message"),
    [
        ("pan_style", [], "Name a recipe with --recipe"),
        ("pan_style", ["--from", ""], "--from names no model"),
        ("pan_style", ["--from", "fast", "--recipe", "bbcg"], "`network` must be as in its recipe"),
        ("pan_style", ["--from", "fast", "--recipe", "best"], "`encoder` must be as in its recipe"),
        ("pan_style", ["--from", "best", "--recipe", "fast"], "`encoder.name` must be as in its recipe"),
        ("pan_style", ["--from", "best", "--encoder", "."], "--encoder cannot go with it"),
        ("pan_verify", ["--from", PINNED / "format-1/verify/profile"], "can only be trained anew"),
    ],
)
def test_what_cannot_carry_on_is_refused_and_leaves_nothing(package, flags, message, tmp_path, capsys):
    assert train(package, *flags, "-i", tmp_path, "-o", tmp_path / "model") == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
