"""Trains BBCG on pairs of units: all of it, or the head on cached token vectors."""

from functools import partial

import numpy as np

from pan_common.artifacts.weights import arrays_of, assign
from pan_common.io.lazy import LazySequence
from pan_common.runtime.keras_backend import keras
from pan_common.runtime.loading import keras_forward
from pan_common.training.batch_order import BatchOrder
from pan_common.training.feature_cache import cache_rows
from pan_common.training.fine_tuning import Schedule, fine_tune
from pan_common.training.fitting import Batch, fit, warm_cosine
from pan_common.training.run import Trained, TrainingRun
from pan_style.data.macro_f1 import macro_f1
from pan_style.networks.bbcg.config import BbcgRecipe
from pan_style.networks.bbcg.examples import Examples
from pan_style.networks.bbcg.inputs import PADDED_LENGTHS, join, padded_length, to_levels
from pan_style.networks.bbcg.model import change_probabilities
from pan_style.networks.bbcg.network import build_head, build_whole


def train(run: TrainingRun[BbcgRecipe], pairs: Examples) -> Trained:
    assert run.source
    joined = run.recipe.joined_after_bert
    model, losses = fit_head(run, pairs) if joined else fine_tune_on_pairs(run, pairs)
    head = assign(build_head(run.source.width, run.recipe.head, joined), arrays_of(model))
    facts: dict[str, object] = {"Training pairs": len(pairs.training), "Steps": len(losses)}
    if len(pairs.held_out):
        texts = [(pairs.units[first], pairs.units[second]) for first, second, _ in pairs.held_out]
        found = change_probabilities(run.encoder, keras_forward(head), texts, joined) > 0.5
        f1 = macro_f1(pairs.held_out[:, 2], found.astype(int), (0, 1))
        facts[f"Macro F1 on {len(pairs.held_out)} held-out boundaries"] = f"{f1:.3f}"
    return Trained(arrays_of(head), facts)


def fine_tune_on_pairs(run: TrainingRun[BbcgRecipe], pairs: Examples) -> tuple[keras.Model, np.ndarray]:
    """Gives the whole network and each step's loss."""
    settings = run.recipe.training

    def with_head(bert: keras.Model) -> keras.Model:
        whole = build_whole(bert, run.recipe.head)
        return assign(whole, {**arrays_of(whole), **(run.start or {})})

    inputs = LazySequence(lambda row: (pairs.units[row[0]], pairs.units[row[1]]), pairs.training.tolist())
    schedule = Schedule(settings.epochs, settings.most_steps, settings.batch_size, partial(_adam, run.recipe))
    return fine_tune(run, inputs, pairs.training[:, 2], with_head, schedule, run.recipe.tuning)


def fit_head(run: TrainingRun[BbcgRecipe], pairs: Examples) -> tuple[keras.Model, np.ndarray]:
    encoder, seed, settings = run.encoder, run.recipe.seed, run.recipe.training
    levels = cache_rows(
        run.work / "encoding",
        pairs.units,
        lambda units: encoder.encode(list(units), to_levels),
        encoder.inputs_at_once,
    )
    lengths = np.array([padded_length(tokens) for tokens in levels.lengths[pairs.training[:, :2]].sum(1)])
    order = BatchOrder(lengths, dict.fromkeys(PADDED_LENGTHS, settings.batch_size), seed)

    def batch_at(step: int) -> Batch:
        rows = pairs.training[order[step]]
        return join([(levels[a], levels[b]) for a, b, _ in rows], lengths[order[step][0]]), rows[:, 2]

    keras.utils.set_random_seed(seed)
    head = build_head(encoder.source.width, run.recipe.head, joined_after_bert=True)
    if run.start:
        assign(head, run.start)
    steps = order.steps(settings.epochs)
    steps = min(steps, settings.most_steps or steps)
    head.compile(_adam(run.recipe, steps), "sparse_categorical_crossentropy")
    return head, fit(head, batch_at, steps, run.work / "head.safetensors")


def _adam(recipe: BbcgRecipe, steps: int) -> keras.Optimizer:
    return keras.optimizers.Adam(warm_cosine(recipe.training.learning_rate, steps))
