"""Which BERT a model uses, and where its files are."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta
from safetensors.numpy import save

from pan_common import process
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.encoder.tokenizer import Tokenizer
from pan_common.encoder.updates import Arrays
from pan_common.io.errors import PanError
from pan_common.io.settings import Count, PartShare, Size

log = logging.getLogger(__name__)

ARCHITECTURE_FILES = ("config.json", "tokenizer.json")
PRETRAINED_WEIGHTS = "model.safetensors"
TUNED_WEIGHTS = "fine-tuned.safetensors"

Pooling = Literal["cls", "mean", "tokens"]


@dataclass(frozen=True)
class EncoderSettings:
    """A recipe's [encoder] table."""

    name: str
    revision: str
    layers: Annotated[tuple[Size, ...], Meta(min_length=1)]
    """Whose outputs are read, counted from 1. BERT ends at the last of them."""

    pooling: Pooling
    """`cls`: the first token's vector. `mean`: each layer's mean token, side by side.
    `tokens`: every token, averaged over the layers."""

    int8: bool
    """Whether the tuned runtime may round to 8 bits."""

    marks_case: bool = False
    """Whether unusual capitals are marked in the text, for an encoder that would not see them."""

    def require_pooling(self, *allowed: Pooling) -> None:
        if self.pooling not in allowed:
            raise ValueError(f"This network needs `encoder.pooling` to be {' or '.join(allowed)}")


@dataclass(frozen=True)
class TuningSettings:
    """A recipe's [tuning] table, which makes fine-tuning affordable. The word embeddings stay as they are."""

    frozen_layers: Count
    """The lowest. They read each input once, and their vectors are cached."""

    rank: Count
    """Of the update to each dense layer (LoRA, Hu et al. 2022); 0 lets the layers' own weights learn."""

    dropout: PartShare
    bfloat16: bool = False
    """Whether a CPU that has it may compute in it. The weights stay float32."""

    def require_layers(self, encoder: EncoderSettings) -> None:
        if self.frozen_layers >= min(encoder.layers):
            raise ValueError("`tuning.frozen_layers` must be fewer than each of `encoder.layers`")

    def frozen_in(self, source: "EncoderSource") -> int:
        """A shallower encoder than the recipe's still has a layer that learns."""
        return min(self.frozen_layers, min(source.layers) - 1)


@dataclass(frozen=True)
class EncoderSource:
    folder: Path
    identity: str
    """Changes whenever the weights do."""

    layers: tuple[int, ...]
    pooling: Pooling
    int8: bool
    marks_case: bool = False
    updates: Arrays = field(default_factory=dict, compare=False, repr=False)
    """What fine-tuning changed in the folder's weights."""

    @classmethod
    def of_model(cls, settings: EncoderSettings, model: ModelFolder) -> "EncoderSource":
        folder, digest = model.own_encoder() or (None, "")
        source = cls.of(settings, folder, digest)
        if not folder and source.folder.name != settings.revision:
            log.warning(
                f"{model.path} names its encoder's revision as {settings.revision}, which can change "
                f"under it. Here that is {source.folder.name}. Training and calibrating record the commit."
            )
        return source.with_updates(model.updates) if model.updates else source

    @classmethod
    def of(cls, settings: EncoderSettings, folder: Path | None = None, identity: str = "") -> "EncoderSource":
        """`folder` replaces the published encoder that the settings name."""
        if folder is None:
            folder = _download(settings.name, settings.revision)
            identity = f"{settings.name}@{folder.name}"  # the commit, even where the revision is a branch
        depth = read_architecture(folder)["num_hidden_layers"]
        layers = tuple(min(layer, depth) for layer in settings.layers)
        return cls(folder, identity, layers, settings.pooling, settings.int8, settings.marks_case)

    def with_updates(self, updates: Arrays) -> "EncoderSource":
        digest = hashlib.sha256(save(dict(updates))).hexdigest()
        return replace(self, identity=f"{self.identity} {digest}", updates=updates)

    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.folder, self.marks_case)

    def needs_first_token_only(self, layer: int) -> bool:
        """Whether that layer, counted from 1, need give no other token an output."""
        return self.pooling == "cls" and self.layers == (layer,)

    @property
    def width(self) -> int:
        hidden = read_architecture(self.folder)["hidden_size"]
        return hidden * len(self.layers) if self.pooling == "mean" else hidden

    @property
    def files(self) -> list[Path]:
        """The weights come last."""
        weights = TUNED_WEIGHTS if (self.folder / TUNED_WEIGHTS).exists() else PRETRAINED_WEIGHTS
        return [self.folder / name for name in (*ARCHITECTURE_FILES, weights)]


def with_commit(recipe: Mapping[str, Any], published: EncoderSource) -> dict[str, Any]:
    """A recipe's tables for a model folder. A revision such as `main` would move under its weights."""
    return {**recipe, "encoder": recipe["encoder"] | {"revision": published.folder.name}}


def read_architecture(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError) as error:
        raise PanError(f"{folder} is not a BERT folder as Hugging Face saves it: {error}") from error
    # keras-nlp would import whatever class a "registered_name" names.
    if not isinstance(config, dict) or config.get("model_type") != "bert" or "registered_name" in config:
        raise PanError(f'{folder / "config.json"} must describe a Hugging Face model of type "bert".')
    return config


def _download(name: str, revision: str) -> Path:
    """Asks the network only for what the Hugging Face cache lacks."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    for file in (*ARCHITECTURE_FILES, PRETRAINED_WEIGHTS):
        path = try_to_load_from_cache(name, file, revision=revision)
        if not isinstance(path, str):
            try:
                with process.hub_telemetry_off():
                    path = hf_hub_download(name, file, revision=revision)
            except Exception as error:  # its HTTP client's errors share no base with its own
                raise PanError(
                    f"The encoder {name} is not in the Hugging Face cache and could not be downloaded "
                    f"({error}). Run once with a network, or use --model fast, which needs no encoder."
                ) from error
        snapshot = Path(str(path)).parent
        revision = snapshot.name  # the commit, so that a branch cannot move between two files
    return snapshot
