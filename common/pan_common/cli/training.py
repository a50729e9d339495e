"""The train command, as far as both systems share it."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pan_common import process
from pan_common.artifacts.card import card
from pan_common.artifacts.model_folder import CARD, RECIPE, ModelFolder, new_model_folder, save_model
from pan_common.artifacts.provenance import CARRIED_ON_FROM, provenance_of
from pan_common.encoder.source import EncoderSettings, EncoderSource, with_commit
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.io.files import file_checksum
from pan_common.io.inputs import open_input
from pan_common.networks import Registry
from pan_common.runtime.choice import warn_of_unused_gpu
from pan_common.runtime.extras import require_extra
from pan_common.runtime.hardware import cores
from pan_common.training.run import Trained, TrainingRun
from pan_common.training.work_folder import work_folder

log = logging.getLogger(__name__)

Corpus = TypeVar("Corpus")


def run_training(
    networks: Registry[Corpus, Any],
    read_corpus: Callable[[Sequence[Path]], Corpus],
    recipe_name: str | Path | None,
    data: Sequence[Path],
    output: Path,
    encoder: Path | None,
    start_name: str | Path | None,
    finish: Callable[[Trained], Trained] = lambda trained: trained,
) -> None:
    """Resumes where an earlier call with the same arguments stopped. Whatever can be refused is refused
    before an encoder is fetched, Keras is imported, or an earlier run's work is touched."""
    started = time.monotonic()
    require_extra("keras", "Training")
    if start_name == "":  # an unset shell variable must not come to mean the default model
        raise UsageError("--from names no model.")
    start = ModelFolder.open(networks.package, start_name) if start_name is not None else None
    if start and encoder:
        raise UsageError("--from carries on with that model's encoder, so --encoder cannot go with it.")
    if start:
        file = networks.recipe_to_carry_on(start, recipe_name)
    elif recipe_name:
        file = networks.read_recipe(recipe_name)
    else:
        raise UsageError("Name a recipe with --recipe, or a model to carry on from with --from.")
    recipe, network = file.recipe, networks[file.recipe]
    with new_model_folder(output, file.text), ExitStack() as stack:
        own_source = _own_source(recipe.encoder, encoder) if recipe.encoder and encoder else None
        corpus = read_corpus([stack.enter_context(open_input(path)) for path in data])
        examples = network.choose_examples(recipe, corpus)
        del corpus  # the examples may be a small sample of it
        provenance = provenance_of(data)
        if start and start.provenance:
            provenance[CARRIED_ON_FROM] = start.provenance
        source = own_source or (_source(recipe.encoder, start) if recipe.encoder else None)
        setup = f"{recipe} {source and source.identity} {start and start.fingerprint}"
        work = stack.enter_context(work_folder(output, setup, data))
        process.keep_freed_memory()
        if recipe.tunes_in_part:
            stack.enter_context(process.tensorflow_with_onednn())
        _name_the_device()
        is_own = start.holds_whole_encoder if start else bool(own_source)
        run = TrainingRun(recipe, work, source, is_own, start.weights if start else None)
        trained = finish(network.train(run, examples))
        facts = {
            "Network": recipe.network,
            "Encoder": (encoder.resolve() if encoder else recipe.encoder).name if recipe.encoder else "none",
            **({"Carried on from": f"{start.path.name}, whose data's terms apply too"} if start else {}),
            "Data": ", ".join(path.name for path in data),
            **trained.facts,
            "Training time, since the last start": f"{(time.monotonic() - started) / 60:.1f} minutes",
        }
        texts = {RECIPE: file.text, CARD: card(output.absolute().name, facts, provenance)}
        tables = with_commit(file.tables, source) if source and not is_own else file.tables
        encoder_files = run.write_encoder_files()
        save_model(output, networks.package, tables, trained.weights, texts, encoder_files, provenance)
    log.info("Saved the model in %s", output)


def _name_the_device() -> None:
    from pan_common.runtime.keras_backend import gpu_names

    if not (gpus := gpu_names()):
        warn_of_unused_gpu()
    log.info("Training on %s", ", ".join(gpus) or f"the CPU, with {counted(cores(), 'core')}")


def _source(settings: EncoderSettings, start: ModelFolder | None) -> EncoderSource:
    if not start:
        return EncoderSource.of(settings)
    return EncoderSource.of_model(replace(settings, revision=start.recipe["encoder"]["revision"]), start)


def _own_source(settings: EncoderSettings, folder: Path) -> EncoderSource:
    source = EncoderSource.of(settings, folder)
    if missing := [file.name for file in source.files if not file.is_file()]:
        raise UsageError(f"The encoder folder {folder} lacks {', '.join(missing)}.")
    return replace(source, identity=" ".join(map(file_checksum, source.files)))
