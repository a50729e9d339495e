import json
import pickle
import shutil
import tomllib

import pytest

from pan_common.artifacts.language_files import located
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.encoder.source import EncoderSource
from pan_common.io.errors import PanError
from pan_verify import Verifier
from pinned_answers import PINNED
from recipes import load_recipe

SHIPPED = [("pan_verify", name) for name in ("best", "fast", "peng21")]
SHIPPED += [("pan_style", name) for name in ("best", "fast", "bbcg")]


@pytest.mark.parametrize(("package", "name"), SHIPPED)
def test_a_shipped_model_is_small_and_was_made_by_the_shipped_recipe(package, name):
    model = ModelFolder.open(package, name)
    assert model.recipe == tomllib.loads((model.path / "recipe.toml").read_text())
    assert load_recipe(package, model.path / "recipe.toml") == load_recipe(package, name)
    files = (located(model.path, file, own) for file, own in model.checksums.items() if file != "recipe")
    assert sum(file.stat().st_size for file in files) < 30e6


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda f: (f / "weights.safetensors").write_bytes(b"cut"),
            "damaged: weights.safetensors has changed",
        ),
        (lambda f: (f / "weights.safetensors").unlink(), "damaged: .*weights.safetensors"),
        (lambda f: (f / "encoder/updates.safetensors").write_bytes(b"cut"), "damaged: encoder/updates"),
        (lambda f: (f / "config.json").write_text("{"), "damaged"),
        (lambda f: edit_config(f, lambda c: c.pop("recipe")), "damaged: config.json lacks 'recipe'"),
        (lambda f: edit_config(f, lambda c: c["recipe"].update(seed=1)), "damaged: the recipe"),
        (lambda f: edit_config(f, lambda c: c.update(format_version=4)), "format 4, newer"),
    ],
)
def test_a_damaged_or_newer_folder_says_so(tmp_path, damage, message):
    folder = shutil.copytree(ModelFolder.open("pan_verify", "peng21").path, tmp_path / "model")
    damage(folder)
    with pytest.raises(PanError, match=message):
        ModelFolder.open("pan_verify", folder)


@pytest.mark.parametrize("package", ["pan_verify", "pan_style"])
def test_a_shipped_name_that_hides_a_folder_says_which_was_taken(package, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    shipped = ModelFolder.open(package, "best")
    assert not caplog.text
    shutil.copytree(ModelFolder.open(package, "fast").path, tmp_path / "best")
    assert ModelFolder.open(package, "./best").path == tmp_path / "best"
    assert not caplog.text
    assert ModelFolder.open(package, "best").path == shipped.path
    assert f"taking the shipped model best, not {tmp_path / 'best'}; write ./best" in caplog.text


def test_a_pickle_holds_the_updates_to_a_published_encoder(tmp_path):
    folder = shutil.copytree(ModelFolder.open("pan_verify", "peng21").path, tmp_path / "model")
    model = ModelFolder.open("pan_verify", folder)
    settings, pickled = load_recipe("pan_verify", "peng21").encoder, pickle.dumps(model)
    expected = EncoderSource.of_model(settings, model)
    shutil.rmtree(folder)
    assert EncoderSource.of_model(settings, pickle.loads(pickled)) == expected != EncoderSource.of(settings)


def test_an_own_encoder_that_has_changed_is_damage(tmp_path):
    folder = shutil.copytree(PINNED / "format-1/verify/peng21", tmp_path / "model")
    pickled = pickle.dumps(Verifier.load(folder))
    (folder / "encoder/tokenizer.json").write_text("{}")
    for load in (lambda: Verifier.load(folder), lambda: pickle.loads(pickled)):
        with pytest.raises(PanError, match=r"damaged: encoder/tokenizer\.json has changed"):
            load()
