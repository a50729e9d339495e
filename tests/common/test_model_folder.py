import json
import shutil
import tomllib

import pytest

from pan_common.errors import PanError, UsageError
from pan_common.model_folder import ModelFolder
from pan_common.recipes import load_recipe, recipe_text
from recipes import edited_recipe

SHIPPED = [("pan_verify", name) for name in ("best", "fast", "peng21")]
SHIPPED += [("pan_style", name) for name in ("best", "fast", "bbcg")]


@pytest.mark.parametrize(("package", "name"), SHIPPED)
def test_a_shipped_model_is_small_and_was_made_by_the_shipped_recipe(package, name):
    model = ModelFolder.open(package, name)
    assert (
        model.recipe == load_recipe(package, name) == tomllib.loads((model.path / "recipe.toml").read_text())
    )
    assert sum(file.stat().st_size for file in model.path.iterdir()) < 30e6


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
        (lambda f: (f / "config.json").write_text("{"), "damaged"),
        (lambda f: edit_config(f, lambda c: c.pop("recipe")), "damaged: config.json lacks 'recipe'"),
        (lambda f: edit_config(f, lambda c: c["recipe"].update(seed=1)), "damaged: the recipe"),
        (lambda f: edit_config(f, lambda c: c.update(format_version=2)), "format 2, newer"),
    ],
)
def test_a_damaged_or_newer_folder_says_so(tmp_path, damage, message):
    folder = shutil.copytree(ModelFolder.open("pan_verify", "peng21").path, tmp_path / "model")
    damage(folder)
    with pytest.raises(PanError, match=message):
        ModelFolder.open("pan_verify", folder)


def test_a_recipe_saved_on_windows_is_the_same_recipe(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(recipe_text("pan_style", "best"), encoding="utf-8-sig", newline="\r\n")
    assert load_recipe("pan_style", file) == load_recipe("pan_style", "best")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": '"many"'}, "needs a value such as .* for training.epochs"),
        ({"width": -1}, "negative value -1 for layers.width"),
        ({"seed": "1\nsead = 2"}, "unknown setting sead"),
        ({"network": '"peng21"'}, "must set network to one of bbcg, document"),
    ],
)
def test_a_wrong_recipe_names_the_setting(tmp_path, settings, message):
    with pytest.raises(UsageError, match=message):
        load_recipe("pan_style", edited_recipe("pan_style", "best", tmp_path, **settings))
