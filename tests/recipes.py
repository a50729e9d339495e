"""Shipped recipes, as they are or with some settings changed."""

import re
from importlib import import_module
from pathlib import Path

from pan_common.training.recipes import read_recipe_file


def load_recipe(package, name_or_file):
    return import_module(f"{package}.networks.registry").NETWORKS.read_recipe(name_or_file).recipe


def edited_recipe(package, name, folder, **settings):
    """Sets a key in every table that has it."""
    text, _ = read_recipe_file(package, name)
    for key, value in settings.items():
        text, found = re.subn(rf"(?m)^{key} = .*$", f"{key} = {value}", text)
        assert found, key
    file = folder / f"{Path(name).stem}.toml"
    file.write_text(text)
    return file
