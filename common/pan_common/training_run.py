"""What every training run does: keep work files for resuming, then save the model with its card."""

import hashlib
import logging
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import save_file

from pan_common.encoder import Encoder
from pan_common.encoder_source import ARCHITECTURE_FILES, TUNED_WEIGHTS, EncoderSource
from pan_common.errors import PanError, UsageError
from pan_common.hardware import keep_freed_memory
from pan_common.inputs import open_input
from pan_common.model_folder import CARD, RECIPE, file_checksum, refuse_existing_model, save_model
from pan_common.recipes import Recipe, load_recipe, recipe_text
from pan_common.runtime import choose_runtime
from pan_common.weights import arrays_of

if TYPE_CHECKING:
    import keras

log = logging.getLogger(__name__)

_WORK = ".training"


@dataclass
class TrainingRun:
    recipe: Recipe
    data: list[Path]
    work: Path
    source: EncoderSource | None
    owns_encoder: bool
    """Whether the model folder must hold the encoder, because it cannot be downloaded."""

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
        self.source = replace(self.source, folder=folder, identity=file_checksum(folder / TUNED_WEIGHTS))
        self.owns_encoder = True


@dataclass(frozen=True)
class Trained:
    weights: Mapping[str, np.ndarray]
    facts: Mapping[str, object]
    """Rows for the model card."""


def run_training(
    package: str,
    train: Callable[[TrainingRun], Trained],
    recipe_name: str | Path,
    data: Sequence[Path],
    output: Path,
    encoder: Path | None,
) -> None:
    started = time.monotonic()
    recipe, text = load_recipe(package, recipe_name), recipe_text(package, recipe_name)
    refuse_existing_model(output)
    keep_freed_memory()
    with ExitStack() as stack:
        paths = [stack.enter_context(open_input(path)) for path in data]
        source = _encoder_source(recipe, encoder)
        identity = f"{recipe} {source and source.identity} {[_stamp(path, output) for path in data]}"
        work = stack.enter_context(_work_folder(output, identity))
        run = TrainingRun(recipe, paths, work, source, owns_encoder=bool(source and encoder))
        trained = train(run)
        facts = {
            "Network": recipe["network"],
            "Encoder": encoder or recipe["encoder"]["name"] if source else "none",
            "Data": ", ".join(path.name for path in data),
            **trained.facts,
            "Training time, since the last start": f"{(time.monotonic() - started) / 60:.1f} minutes",
        }
        texts = {RECIPE: text, CARD: card(output.absolute().name, facts)}
        save_model(output, package, recipe, trained.weights, texts, run.source if run.owns_encoder else None)
    log.info("Saved the model in %s", output)


def two_core_seconds(recipe: Recipe, encoded_tokens: float = 0, tuned_tokens: float = 0) -> float:
    """BERT-base's part of a run, from tokens a second measured on its 12 layers, and start-up."""
    if "encoder" not in recipe:
        return 20
    encoding_rate, tuning_rate = 3000 if recipe["encoder"]["int8"] else 2000, 200
    return (
        40
        + (encoded_tokens / encoding_rate + tuned_tokens / tuning_rate)
        * max(recipe["encoder"]["layers"])
        / 12
    )


def card(name: str, facts: Mapping[str, object]) -> str:
    rows = "".join(f"- {key}: `{str(value).replace('`', '')}`\n" for key, value in facts.items())
    return f"# Model `{name}`\n\n{rows}\nEvery setting is in `{RECIPE}`. The terms of its data apply to it.\n"


def _encoder_source(recipe: Recipe, folder: Path | None) -> EncoderSource | None:
    if "encoder" not in recipe:
        return None
    source = EncoderSource.of(recipe["encoder"], folder)
    if missing := [file.name for file in source.files if not file.is_file()]:
        raise UsageError(f"The encoder folder {folder} lacks {', '.join(missing)}.")
    return replace(source, identity=" ".join(map(file_checksum, source.files))) if folder else source


def _stamp(path: Path, output: Path) -> list[tuple[str, int, int]]:
    """Changes with the data, without reading gigabytes."""
    path, output = path.resolve(), output.resolve()
    # A pairs file's truth lies beside it.
    found = path.rglob("*") if path.is_dir() else [path, *path.parent.glob("*truth*")]
    files = sorted(file for file in found if file.is_file() and not file.is_relative_to(output / _WORK))
    return [(str(file), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files]


@contextmanager
def _work_folder(output: Path, identity: str) -> Iterator[Path]:
    """Kept if the run fails, and reused only by a run with the same recipe, data and encoder."""
    work = output / _WORK / hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]
    try:
        if work.exists():
            log.info("Resuming the training in %s", output)
        else:
            shutil.rmtree(work.parent, ignore_errors=True)
            work.mkdir(parents=True)
        yield work
    except OSError as error:
        raise PanError(f"Training into {output} stopped: {error}. The same command resumes it.") from error
    shutil.rmtree(work.parent)
