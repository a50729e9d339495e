"""Recipes: small TOML files that hold every setting of a training run, read into frozen dataclasses."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec import inspect

from pan_common.artifacts.shipped import shipped_or_path, shipped_recipes
from pan_common.encoder.source import EncoderSettings
from pan_common.io.errors import UsageError
from pan_common.io.settings import Count

ENCODER_SHAPE = tuple(f"encoder.{key}" for key in ("name", "layers", "pooling", "marks_case"))


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What every network's recipe has."""

    network: str
    seed: Count
    encoder: EncoderSettings | None
    """A network that can do without one gives this the default None."""

    SHAPE: ClassVar[tuple[str, ...] | None] = None
    """The settings that must stay as they are to carry on from a model; None if the network cannot."""

    @property
    def tunes_in_part(self) -> bool:
        """Whether it has a `tuning` table."""
        return getattr(self, "tuning", None) is not None


R = TypeVar("R", bound=Recipe)


def read_recipe_file(package: str, name_or_file: str | Path) -> tuple[str, dict[str, Any]]:
    """Its text and its tables."""
    shipped = shipped_recipes(package)
    file = shipped_or_path(name_or_file, shipped, "recipe")
    if not file.is_file():
        raise UsageError(f"The recipe {name_or_file} is neither a file nor one of {', '.join(shipped)}.")
    try:
        text = file.read_text(encoding="utf-8-sig")
        return text, tomllib.loads(text)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"The recipe {file} cannot be read: {error}") from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"The recipe {name_or_file} is not valid TOML: {error}") from error


def parse_recipe(kind: type[R], tables: Mapping[str, Any], already_trained: bool = False) -> R:
    """Raises a ValueError that names the setting.

    Release 0.1 trained with a size of 0 as if it were 1, and likewise with a share above 1. Its models must
    open, so where they are `already_trained` a number is moved into its range.
    """
    try:
        return msgspec.convert(_checked(tables, inspect.type_info(kind), "", already_trained), kind)
    except msgspec.ValidationError as error:
        raise ValueError(str(error).replace(" - at `$.", " for `")) from error


def table_of(tables: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """What is no table lacks every setting, and is refused for that."""
    return tables[name] if isinstance(tables.get(name), Mapping) else {}


def without_keys(table: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name not in keys}


def _checked(value: Any, kind: inspect.Type, prefix: str, clip: bool) -> Any:
    """msgspec would pass over a key that a dataclass lacks."""
    if isinstance(kind, inspect.UnionType):  # an optional table
        kind = kind.types[0]
    if clip and isinstance(kind, inspect.IntType | inspect.FloatType) and type(value) in (int, float):
        return min(max(value, kind.ge or 0), kind.le or math.inf)
    if not (isinstance(kind, inspect.DataclassType) and isinstance(value, Mapping)):
        return value
    kinds = {field.name: field.type for field in kind.fields}
    if unknown := [key for key in value if key not in kinds]:
        raise ValueError(f"Unknown setting `{prefix}{unknown[0]}`; expected one of {', '.join(kinds)}")
    return {key: _checked(setting, kinds[key], f"{prefix}{key}.", clip) for key, setting in value.items()}
