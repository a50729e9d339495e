"""A trained model on disk: config.json, weights.safetensors, recipe.toml, a card, perhaps its own encoder."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from pan_common.encoder_source import EncoderSource
from pan_common.errors import PanError, UsageError
from pan_common.files import write_atomically
from pan_common.recipes import Recipe

FORMAT_VERSION = 1
CONFIG, WEIGHTS, RECIPE, CARD, ENCODER = (
    "config.json",
    "weights.safetensors",
    "recipe.toml",
    "README.md",
    "encoder",
)


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    recipe: Recipe
    fingerprint: str
    """Of everything that decides a prediction."""

    weights: dict[str, np.ndarray]
    checksums: dict[str, str]

    @classmethod
    def open(cls, package: str, model: str | Path | None) -> "ModelFolder":
        path = _locate(package, model or os.environ.get("PAN_MODEL") or "best")
        try:
            config = json.loads((path / CONFIG).read_bytes())
            if config["format_version"] > FORMAT_VERSION:
                raise PanError(
                    f"The model {path} has format {config['format_version']}, newer than the format "
                    f"{FORMAT_VERSION} that this release reads. Upgrade pan-authorship."
                )
            if config["system"] != package:
                raise UsageError(f"The model {path} is for {config['system'].replace('_', '-')}.")
            recipe, checksums = config["recipe"], config["sha256"]
            if checksums.get("recipe") != _digest(recipe):
                raise ValueError(f"the recipe in {CONFIG} has changed since it was saved")
            for name in sorted({WEIGHTS, *checksums} - {"recipe"}):
                if file_checksum(path / name) != checksums[name]:
                    raise ValueError(f"{name} has changed since it was saved")
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = f"{CONFIG} lacks {error}" if isinstance(error, KeyError) else error
            raise PanError(f"The model {path} is damaged: {cause}") from error
        return cls(path, recipe, _digest(checksums), load_file(path / WEIGHTS), checksums)

    @property
    def own_encoder(self) -> EncoderSource | None:
        """The encoder inside the folder: one that was fine-tuned, or that the user named."""
        own = {name: checksum for name, checksum in self.checksums.items() if name.startswith(f"{ENCODER}/")}
        return EncoderSource.of(self.recipe["encoder"], self.path / ENCODER, _digest(own)) if own else None

    @property
    def encoder(self) -> EncoderSource:
        return self.own_encoder or EncoderSource.of(self.recipe["encoder"], None)


def save_model(
    path: Path,
    package: str,
    recipe: Recipe,
    weights: Mapping[str, np.ndarray],
    texts: Mapping[str, str],
    encoder: EncoderSource | None,
) -> None:
    """`texts` are the recipe's file and the card. The config comes last, and makes the folder a model."""
    (path / ENCODER if encoder else path).mkdir(parents=True, exist_ok=True)
    (path / WEIGHTS).write_bytes(save({name: np.array(array, order="C") for name, array in weights.items()}))
    saved = [WEIGHTS]
    for file in encoder.files if encoder else []:
        saved.append(f"{ENCODER}/{file.name}")
        shutil.copyfile(file, path / saved[-1])
    for name, text in texts.items():
        write_atomically(path / name, text)
    checksums = {"recipe": _digest(recipe)} | {name: file_checksum(path / name) for name in saved}
    config = {"format_version": FORMAT_VERSION, "system": package, "recipe": recipe, "sha256": checksums}
    write_atomically(path / CONFIG, json.dumps(config, indent=2) + "\n")


def refuse_existing_model(path: Path) -> None:
    if (path / CONFIG).exists():
        raise UsageError(f"{path} already holds a model. Name a new folder, or delete that one first.")


def file_checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _locate(package: str, model: str | Path) -> Path:
    home = Path(str(files(package)))
    installed, checkout = home / "models", home.parents[1] / "models" / package.removeprefix("pan_")
    shipped = {
        c.parent.name: c.parent
        for c in sorted((installed if installed.is_dir() else checkout).glob(f"*/{CONFIG}"))
    }
    if isinstance(model, str) and model in shipped:
        return shipped[model]
    if not Path(model).is_dir():
        raise UsageError(f"The model {model} is neither a folder nor one of {', '.join(shipped)}.")
    return Path(model)
