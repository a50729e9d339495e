"""Recipes: small TOML files that hold every setting of a training run."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from pan_common.errors import UsageError

Recipe = dict[str, Any]


def recipe_text(package: str, name_or_file: str | Path) -> str:
    shipped = _shipped(package)
    file = shipped.get(str(name_or_file), Path(name_or_file))
    if not file.is_file():
        raise UsageError(f"The recipe {name_or_file} is neither a file nor one of {', '.join(shipped)}.")
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise UsageError(f"The recipe {file} cannot be read: {error}") from error


def load_recipe(package: str, name_or_file: str | Path) -> Recipe:
    """A user's recipe must have the settings of a shipped recipe for the same network."""
    try:
        recipe = tomllib.loads(recipe_text(package, name_or_file))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"The recipe {name_or_file} is not valid TOML: {error}") from error
    patterns = {name: tomllib.loads(recipe_text(package, name)) for name in _shipped(package)}
    faults = {
        name: _differences(recipe, pattern)
        for name, pattern in patterns.items()
        if pattern["network"] == recipe.get("network")
    }
    if not faults:
        networks = ", ".join(sorted({pattern["network"] for pattern in patterns.values()}))
        raise UsageError(f"The recipe {name_or_file} must set network to one of {networks}.")
    nearest = min(faults, key=lambda name: len(faults[name]))
    if faults[nearest]:
        raise UsageError(
            f"The recipe {name_or_file} {'; '.join(faults[nearest])}. Compare it with {nearest}."
        )
    return recipe


def _shipped(package: str) -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(str(files(package)), "recipes").glob("*.toml"))}


def _differences(recipe: Recipe, pattern: Recipe, prefix: str = "") -> list[str]:
    faults = [f"has the unknown setting {prefix}{key}" for key in recipe if key not in pattern]
    for key, example in pattern.items():
        value = recipe.get(key)
        if value is None:
            faults.append(f"lacks {prefix}{key}")
        elif type(value) is not type(example) and (type(value), type(example)) != (int, float):
            faults.append(f"needs a value such as {example!r} for {prefix}{key}, not {value!r}")
        elif isinstance(example, dict):
            faults += _differences(value, example, f"{prefix}{key}.")
        elif isinstance(value, int | float) and value < 0:
            faults.append(f"has the negative value {value} for {prefix}{key}")
    return faults
