"""Shipped recipes with some settings changed."""

import re

from pan_common.recipes import recipe_text


def edited_recipe(package, name, folder, **settings):
    """Sets a key in every table that has it."""
    text = recipe_text(package, name)
    for key, value in settings.items():
        text, found = re.subn(rf"(?m)^{key} = .*$", f"{key} = {value}", text)
        assert found, key
    file = folder / f"{name}.toml"
    file.write_text(text)
    return file
