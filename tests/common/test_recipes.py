"""Recipes are checked whole when they are read, and those of a release still are read."""

from dataclasses import FrozenInstanceError, replace

import pytest

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.shipped import shipped_recipes
from pan_common.io.errors import UsageError
from pan_common.training.recipes import read_recipe_file
from pan_style.networks.registry import NETWORKS as STYLE
from pan_verify.networks.registry import NETWORKS as VERIFY
from pinned_answers import PINNED
from recipes import edited_recipe, load_recipe

SHIPPED = [(networks, name) for networks in (VERIFY, STYLE) for name in shipped_recipes(networks.package)]
every_recipe = pytest.mark.parametrize(("networks", "name"), SHIPPED, ids=lambda x: getattr(x, "package", x))
# Saved recipes lack these.
OPTIONAL = {"shortest_crop", "marks_case", "fine_tuning.fragments", "numbering", "members", "bfloat16"}
OPTIONAL |= {"unseen", "other_habits", "narrative.most_characters"}
RELEASED = PINNED / "format-1/verify/profile"


def with_each_line_changed(networks, name, folder, change):
    """Each setting's full name, with a recipe in which `change` has rewritten that setting's line.
    The tables `kinds` and `languages` take any keys, so they hold no setting."""
    lines, table = read_recipe_file(networks.package, name)[0].splitlines(), ""
    for number, line in enumerate(lines):
        if line.startswith("["):
            table = f"{line.strip('[]')}."
        elif (
            " = " in line and not line.startswith(("#", "network")) and table not in ("kinds.", "languages.")
        ):
            key, value = line.partition(" #")[0].split(" = ", 1)
            if (changed := change(key, value)) is not None:
                (folder / "mine.toml").write_text("\n".join([*lines[:number], changed, *lines[number + 1 :]]))
                yield table, key, folder / "mine.toml"


@every_recipe
@pytest.mark.parametrize("bad", ["-1", "-0.5", '"0.1"', "true", "nan", "inf", "[1]"])
def test_a_bad_value_for_any_number_is_named(networks, name, bad, tmp_path):
    def change(key, value):
        return f"{key} = {bad}" if value[0].isdigit() else None

    cases = 0
    for table, key, file in with_each_line_changed(networks, name, tmp_path, change):
        cases += 1
        with pytest.raises(UsageError, match=f"`{table}{key}`"):
            networks.read_recipe(file)
    assert cases > 10


@every_recipe
def test_any_misspelt_or_missing_key_is_named(networks, name, tmp_path):
    for table, key, file in with_each_line_changed(networks, name, tmp_path, lambda k, v: f"{k}x = {v}"):
        with pytest.raises(UsageError, match=f"Unknown setting `{table}{key}x`; expected one of .*{key}"):
            networks.read_recipe(file)
    for table, key, file in with_each_line_changed(networks, name, tmp_path, lambda k, v: ""):
        if OPTIONAL & {key, table + key}:
            continue
        with pytest.raises(UsageError, match=f"missing required field `{key}`"):
            networks.read_recipe(file)


@pytest.mark.parametrize(
    ("package", "name", "settings", "message"),
    [
        ("pan_style", "best", {"network": '"peng21"'}, "`network` must be one of bbcg, document"),
        ("pan_style", "best", {"network": "[1]"}, "`network` must be one of"),
        ("pan_style", "best", {"held_out": 8}, "< 1.0 for `data.held_out`"),
        ("pan_style", "best", {"dropout": 0.5}, "`layers.dropout` must be under 0.5"),
        ("pan_style", "best", {"width": 2}, "`width` must be at least 3 for `layers`"),
        ("pan_style", "bbcg", {"pooling": '"mean"'}, "`encoder.pooling` to be tokens"),
        ("pan_verify", "peng21", {"pooling": '"average"'}, "'average' for `encoder.pooling`"),
        ("pan_verify", "peng21", {"layers": "[0]"}, r">= 1 for `encoder.layers\[0\]`"),
        ("pan_verify", "peng21", {"layers": "[]"}, "length >= 1 for `encoder.layers`"),
        ("pan_verify", "fast", {"folds": 1}, ">= 2 for `trials.folds`"),
        ("pan_verify", "peng21", {"batch_size": 0}, ">= 1 for `fine_tuning.batch_size`"),
        ("pan_verify", RELEASED / "recipe.toml", {"habits": '"many"'}, "`embedding.habits`"),
    ],
)
def test_a_setting_that_cannot_train_is_named(package, name, settings, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        load_recipe(package, edited_recipe(package, name, tmp_path, **settings))


def test_a_recipe_saved_on_windows_is_the_same_recipe(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(read_recipe_file("pan_style", "best")[0], encoding="utf-8-sig", newline="\r\n")
    assert load_recipe("pan_style", file) == load_recipe("pan_style", "best")


def test_a_recipe_is_frozen():
    with pytest.raises(FrozenInstanceError):
        load_recipe("pan_style", "best").layers.width = 1


def test_a_profile_recipe_becomes_todays_network_with_its_own_sizes(tmp_path, caplog):
    renamed = tmp_path / "renamed.toml"
    renamed.write_text((RELEASED / "recipe.toml").read_text().replace("topic_axes", "wccn_rank"))
    for file in (RELEASED / "recipe.toml", renamed):
        recipe = load_recipe("pan_verify", file)
        assert (recipe.network, recipe.embedding.habits, recipe.embedding.whitened_rank) == (
            "contrastive",
            480,
            6,
        )
    assert "training contrastive in its place" in caplog.text


def test_a_recipe_with_learnt_heads_keeps_all_its_other_settings():
    recipe = load_recipe("pan_verify", PINNED / "format-2/verify/contrastive/recipe.toml")
    assert (recipe.embedding.habits, recipe.embedding.steps, recipe.trials.per_corpus) == (600, 12, 3)
    assert recipe.kinds["lists"] == "e-mail to mailing lists"


def test_a_model_that_a_release_trained_with_a_value_now_refused_still_opens():
    model = ModelFolder.open("pan_verify", RELEASED)
    lax = {"bert": model.recipe["bert"] | {"fragments": 0}, "data": model.recipe["data"] | {"hard_share": 25}}
    assert VERIFY.recipe_of(replace(model, recipe=model.recipe | lax)).fragments == 1


def test_a_shipped_name_that_hides_a_file_says_which_was_taken(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "best").mkdir()  # as `train --recipe best -o best` makes
    VERIFY.read_recipe("best")
    assert not caplog.text
    (tmp_path / "fast").write_text("mine")
    assert VERIFY.read_recipe("fast").recipe.network == "contrastive"
    assert "taking the shipped recipe fast" in caplog.text
