"""What a network is given to train with, and what it gives back."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np
from safetensors.numpy import save_file

from pan_common.artifacts.model_folder import UPDATES
from pan_common.artifacts.weights import arrays_of
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import ARCHITECTURE_FILES, TUNED_WEIGHTS, EncoderSource
from pan_common.encoder.updates import in_turn
from pan_common.io.files import file_checksum
from pan_common.runtime.choice import choose_runtime
from pan_common.training.recipes import Recipe

if TYPE_CHECKING:
    import keras


R = TypeVar("R", bound=Recipe)


@dataclass
class TrainingRun(Generic[R]):
    recipe: R
    work: Path
    """For caches and checkpoints. A run that resumes finds it as it was left."""

    source: EncoderSource | None
    owns_encoder: bool
    """Whether the model folder must hold the encoder, because it cannot be downloaded."""

    start: Mapping[str, np.ndarray] | None = None
    """The weights of the model that the run carries on from."""

    def write_encoder_files(self) -> list[Path]:
        """Those that the model folder must hold."""
        files = self.source.files if self.source and self.owns_encoder else []
        if self.source and self.source.updates:
            files.append(self.work / UPDATES)
            save_file(dict(self.source.updates), files[-1])
        return files

    @cached_property
    def encoder(self) -> Encoder:
        assert self.source
        return Encoder(self.source, choose_runtime("auto"))

    def adopt(self, bert: "keras.Model") -> None:
        """Makes a fine-tuned BERT this run's encoder."""
        assert self.source
        folder = self.work / "encoder"
        folder.mkdir(exist_ok=True)
        for name in ARCHITECTURE_FILES:
            shutil.copyfile(self.source.folder / name, folder / name)
        save_file(arrays_of(bert), folder / TUNED_WEIGHTS)
        identity = file_checksum(folder / TUNED_WEIGHTS)
        self.source = replace(self.source, folder=folder, identity=identity, updates={})
        self.owns_encoder = True

    def adopt_updates(self, updates: Mapping[str, np.ndarray]) -> None:
        """The same, for a BERT of which only some weights have learnt."""
        assert self.source
        both = in_turn(self.source.updates, updates)
        self.source = self.source.with_updates({name: np.ascontiguousarray(a) for name, a in both.items()})


@dataclass(frozen=True)
class Trained:
    weights: Mapping[str, np.ndarray]
    facts: Mapping[str, object]
    """Rows for the model card."""


def joined(parts: Sequence[Trained]) -> Trained:
    return Trained(
        {name: array for part in parts for name, array in part.weights.items()},
        {row: fact for part in parts for row, fact in part.facts.items()},
    )
