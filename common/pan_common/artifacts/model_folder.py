"""A trained model on disk: its config, weights, recipe and card, and any embedding or encoder of its own."""

import errno
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from pan_common.artifacts.language_files import EMBEDDING, LazyWeights, by_file, located
from pan_common.artifacts.shipped import shipped_models, shipped_or_path
from pan_common.io.errors import PanError, UsageError
from pan_common.io.files import drafting_output, file_checksum, making_folder
from pan_common.io.own_output import Form, exactly
from pan_common.io.replacing import check_replaceable
from pan_common.io.run_record import note_model

# 2 adds UPDATES, and 3 SCORING and EMBEDDING. A folder is written in the lowest format that holds it.
FORMAT_VERSION = 3
CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
RECIPE = "recipe.toml"
CARD = "README.md"
ENCODER = "encoder"
UPDATES = "updates.safetensors"  # in ENCODER
SCORING = "scoring/"  # begins the names of a scorer's weights
_UPDATES_PATH = f"{ENCODER}/{UPDATES}"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    recipe: dict[str, Any]
    """As it was written. The network's recipe class gives it meaning."""

    weights: Mapping[str, np.ndarray]
    checksums: dict[str, str]
    updates: dict[str, np.ndarray]
    """What fine-tuning changed in part of the encoder."""

    provenance: dict[str, Any] = field(default_factory=dict)
    """Empty for a model that was saved without one. No checksum covers it, since it decides no prediction."""

    @classmethod
    def open(cls, package: str, model: str | Path | None) -> "ModelFolder":
        path = _locate(package, model or os.environ.get("PAN_MODEL"))
        with _as_damage(path):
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
            languages = {
                located(path, name, checksum): partial(_load_checked, path.absolute(), name, checksums)
                for name, checksum in checksums.items()
                if name.startswith(f"{EMBEDDING}/")
            }
            weights = LazyWeights(_load_checked(path, WEIGHTS, checksums), languages)
            updates = _load_checked(path, _UPDATES_PATH, checksums) if _UPDATES_PATH in checksums else {}
            provenance = dict(config.get("provenance", {}))
        note_model(path.absolute().name, _digest(checksums))
        return cls(path.absolute(), recipe, weights, checksums, updates, provenance)

    @property
    def fingerprint(self) -> str:
        """Of everything that decides a prediction."""
        return _digest(self.checksums)

    @property
    def own_encoder_files(self) -> list[Path]:
        return [self.path / name for name in self.checksums if name.startswith(f"{ENCODER}/")]

    @property
    def holds_whole_encoder(self) -> bool:
        return any(file.name != UPDATES for file in self.own_encoder_files)

    def own_encoder(self) -> tuple[Path, str] | None:
        """The folder and the digest of an encoder that was fine-tuned whole, or that the user named.
        It is checked at each use, since a pickled model holds its weights but only points to this."""
        if not self.holds_whole_encoder:
            return None
        own = {name: checksum for name, checksum in self.checksums.items() if name.startswith(f"{ENCODER}/")}
        with _as_damage(self.path):
            _check_files(self.path, own)
        return self.path / ENCODER, _digest(own)


def save_model(
    path: Path,
    package: str,
    recipe: Mapping[str, Any],
    weights: Mapping[str, np.ndarray],
    texts: Mapping[str, str],
    encoder_files: Sequence[Path],
    provenance: Mapping[str, Any] | None = None,
) -> None:
    """All of it or nothing. `texts` are the recipe's file and the card."""
    weight_files = by_file(weights, WEIGHTS)
    with making_folder(path / ENCODER if encoder_files else path), ExitStack() as stack:
        stack.enter_context(making_folder(path / EMBEDDING if len(weight_files) > 1 else path))

        def draft(name: str, form: Form | None = None) -> Path:
            try:
                return stack.enter_context(drafting_output(path / name, form))
            except UsageError as error:  # it came during the work, which wrong usage would discard
                raise PanError(f"{error} Then run the same command again.") from error

        config = draft(CONFIG)  # the first draft is renamed last, and makes the folder a model
        checked = {name: draft(name) for name in weight_files}
        for name, arrays in weight_files.items():
            checked[name].write_bytes(save({key: np.array(a, order="C") for key, a in arrays.items()}))
        for file in encoder_files:
            name = f"{ENCODER}/{file.name}"
            checked[name] = shutil.copyfile(file, draft(name))
        for name, text in texts.items():
            draft(name, exactly(text)).write_bytes(text.encode(errors="replace"))
        checksums = {"recipe": _digest(recipe)} | {name: file_checksum(f) for name, f in checked.items()}
        has_scorer = any(name.startswith(SCORING) for name in weights)
        version = 3 if has_scorer or len(weight_files) > 1 else 2 if _UPDATES_PATH in checked else 1
        content = {"format_version": version, "system": package, "recipe": recipe, "sha256": checksums}
        if provenance:
            content["provenance"] = provenance
        config.write_bytes(f"{json.dumps(content, indent=2)}\n".encode())


def holds_model(path: Path) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
        if (path / CONFIG).is_file():
            return json.loads((path / CONFIG).read_bytes())["system"] in ("pan_verify", "pan_style")
    return False


def check_model_folder(path: Path, recipe: str = "") -> None:
    """Saving replaces nothing, not even a model. The file of the very `recipe` may lie there already."""
    if holds_model(path):
        raise UsageError(f"{path} already holds a model. Name a new folder, or delete that one first.")
    for name in (CONFIG, WEIGHTS, CARD):
        check_replaceable(path / name, None)
    check_replaceable(path / RECIPE, exactly(recipe))
    for folder in filter(os.path.lexists, (path / ENCODER, path / EMBEDDING)):
        if not folder.is_dir():
            raise UsageError(f"cannot write a model to {path}: {folder} is in the way, and is not a folder")
        for file in sorted(folder.iterdir()):
            if not file.name.startswith("."):  # as a killed run's drafts do
                check_replaceable(file, None)


@contextmanager
def new_model_folder(path: Path, recipe: str = "") -> Iterator[None]:
    """Before the work that will fill it: a writable folder, which goes again if the work fails."""
    check_model_folder(path, recipe)
    with ExitStack() as stack:
        try:
            stack.enter_context(making_folder(path))
            tempfile.TemporaryFile(dir=path).close()
        except OSError as error:
            cause = "a file is in the way" if error.errno in (errno.EEXIST, errno.ENOTDIR) else error.strerror
            raise PanError(f"cannot write a model to {path}: {cause}") from error
        yield


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _load_checked(path: Path, name: str, checksums: Mapping[str, str]) -> dict[str, np.ndarray]:
    with _as_damage(path):
        _check_files(path, {name: checksums[name]})
        return load_file(located(path, name, checksums[name]))


def _check_files(path: Path, checksums: Mapping[str, str]) -> None:
    for name, checksum in checksums.items():
        if file_checksum(located(path, name, checksum)) != checksum:
            raise ValueError(f"{name} has changed since it was saved")


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        RecursionError,
        SafetensorError,
    ) as error:
        cause = f"{CONFIG} lacks {error}" if isinstance(error, KeyError) else error
        raise PanError(f"The model {path} is damaged: {cause}") from error


def _locate(package: str, model: str | Path | None) -> Path:
    shipped = shipped_models(package)
    path = shipped_or_path(model, shipped, "model") if model else shipped["best"]
    if not path.is_dir():
        raise UsageError(f"The model {model} is neither a folder nor one of {', '.join(shipped)}.")
    return path
