"""Trains BBCG on pairs of units: all of it, or the head on cached token vectors."""

from collections.abc import Callable

import numpy as np

from pan_common.artifacts.weights import arrays_of, assign
from pan_common.encoder.bert import build_bert
from pan_common.encoder.tokenizer import Tokenizer, pad
from pan_common.runtime.keras_backend import keras
from pan_common.training.batch_order import BatchOrder
from pan_common.training.feature_cache import cache_rows
from pan_common.training.fitting import Batch, fine_tuning_scope, fit, predict_once, warm_cosine
from pan_common.training.run import Trained, TrainingRun
from pan_style.data.macro_f1 import macro_f1
from pan_style.networks.bbcg.config import BbcgRecipe
from pan_style.networks.bbcg.examples import Examples
from pan_style.networks.bbcg.inputs import PADDED_LENGTHS, join, padded_length, to_levels
from pan_style.networks.bbcg.network import build_head, build_whole

_LOSS = "sparse_categorical_crossentropy"


def train(run: TrainingRun[BbcgRecipe], pairs: Examples) -> Trained:
    assert run.source
    if run.recipe.joined_after_bert:
        model, batch_of, losses = fit_head(run, pairs)
    else:
        model, batch_of, losses = fine_tune(run, pairs)
    facts: dict[str, object] = {"Training pairs": len(pairs.training), "Steps": len(losses)}
    if len(pairs.held_out):
        batches = np.resize(pairs.held_out, (-(-len(pairs.held_out) // 64), 64, 3))
        found = np.concatenate([predict_once(model, batch_of(rows)[0]).argmax(1) for rows in batches])
        f1 = macro_f1(pairs.held_out[:, 2], found[: len(pairs.held_out)], (0, 1))
        facts[f"Macro F1 on {len(pairs.held_out)} held-out boundaries"] = f"{f1:.3f}"
    head = build_head(run.source.width, run.recipe.head, run.recipe.joined_after_bert)
    return Trained(arrays_of(assign(head, arrays_of(model))), facts)


Fitted = tuple[keras.Model, Callable[[np.ndarray], Batch], np.ndarray]


def fine_tune(run: TrainingRun[BbcgRecipe], pairs: Examples) -> Fitted:
    """Returns the model, the function that makes its batches, and each step's loss."""
    assert run.source
    tokenizer = Tokenizer(run.source.folder)

    def batch_of(rows: np.ndarray) -> Batch:
        return pad(tokenizer.pack([(pairs.units[a], pairs.units[b]) for a, b, _ in rows])), rows[:, 2]

    order = BatchOrder.unbucketed(len(pairs.training), run.recipe.training.batch_size, run.recipe.seed)
    with fine_tuning_scope(run.recipe.seed):
        bert = build_bert(run.source)
        model = build_whole(bert, run.recipe.head)
        steps = _compile(model, run, order)
    losses = fit(
        model, lambda step: batch_of(pairs.training[order[step]]), steps, run.work / "fine-tuning.safetensors"
    )
    run.adopt(bert)
    return model, batch_of, losses


def fit_head(run: TrainingRun[BbcgRecipe], pairs: Examples) -> Fitted:
    encoder, seed = run.encoder, run.recipe.seed
    levels = cache_rows(
        run.work / "encoding",
        pairs.units,
        lambda units: encoder.encode(list(units), to_levels),
        encoder.inputs_at_once,
    )

    def lengths(rows: np.ndarray) -> np.ndarray:
        return np.array([padded_length(tokens) for tokens in levels.lengths[rows[:, :2]].sum(1)])

    def batch_of(rows: np.ndarray) -> Batch:
        return join([(levels[a], levels[b]) for a, b, _ in rows], lengths(rows).max()), rows[:, 2]

    sizes = dict.fromkeys(PADDED_LENGTHS, run.recipe.training.batch_size)
    order = BatchOrder(lengths(pairs.training), sizes, seed)
    keras.utils.set_random_seed(seed)
    head = build_head(encoder.source.width, run.recipe.head, joined_after_bert=True)
    steps = _compile(head, run, order)
    return (
        head,
        batch_of,
        fit(head, lambda step: batch_of(pairs.training[order[step]]), steps, run.work / "head.safetensors"),
    )


def _compile(model: keras.Model, run: TrainingRun[BbcgRecipe], order: BatchOrder) -> int:
    settings = run.recipe.training
    steps = order.steps(settings.epochs)
    steps = min(steps, settings.most_steps or steps)
    model.compile(keras.optimizers.Adam(warm_cosine(settings.learning_rate, steps)), _LOSS)
    return steps
