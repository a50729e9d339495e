"""Trains peng21: BERT on fragment pairs, then the head on cached features."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from pan_common.artifacts.weights import arrays_of, assign, prefixed, under
from pan_common.runtime.keras_backend import keras
from pan_common.training.batch_order import BatchOrder
from pan_common.training.feature_cache import cache_rows
from pan_common.training.fine_tuning import Schedule, clipped_adam, fine_tune
from pan_common.training.fitting import Batch, fit
from pan_common.training.lower_layers import pooled_vectors
from pan_common.training.run import Trained, TrainingRun
from pan_verify.data.training_corpus import Pair
from pan_verify.networks.peng21.config import Peng21Recipe
from pan_verify.networks.peng21.examples import Examples, crossed_groups, training_fragments
from pan_verify.networks.peng21.network import build_classifier, build_head

_LOSS = "sparse_categorical_crossentropy"
_FIRST_STAGE = "fragment_verdict/"  # its last layer is kept, for a run that carries on


def train(run: TrainingRun[Peng21Recipe], examples: Examples) -> Trained:
    training, held_out = examples
    facts: dict[str, object] = {"Training pairs": len(training)}
    first_stage = prefixed(_FIRST_STAGE, under(_FIRST_STAGE, run.start or {}))
    if run.recipe.fine_tuning.epochs:
        classifier, losses = fine_tune_on_fragments(run, training)
        first_stage = prefixed(_FIRST_STAGE, under("verdict/", arrays_of(classifier)))
        facts["Fine-tuning steps"] = len(losses)
    head = fit_head(run, pooled_features(run, training, "features"), np.array([p.same for p in training]))
    if len({pair.same for pair in held_out}) == 2:
        values = head.predict({"features": pooled_features(run, held_out, "held-out features")}, verbose=0)
        auc = roc_auc_score([pair.same for pair in held_out], values[:, 1])
        facts[f"AUC on {len(held_out)} held-out pairs"] = f"{auc:.3f}"
    return Trained(arrays_of(head) | first_stage, facts)


def fine_tune_on_fragments(
    run: TrainingRun[Peng21Recipe], pairs: Sequence[Pair]
) -> tuple[keras.Model, np.ndarray]:
    """Each fragment pair takes its text pair's label. Gives the classifier and each step's loss."""
    settings, tuning = run.recipe.fine_tuning, run.recipe.tuning
    count = settings.fragments or run.recipe.fragments

    def optimizer(steps: int) -> keras.Optimizer:
        if not tuning:
            return keras.optimizers.Adam(settings.learning_rate)
        return clipped_adam(settings.learning_rate, steps)

    def with_head(bert: keras.Model) -> keras.Model:
        classifier = build_classifier(bert, settings.dropout)
        start = prefixed("verdict/", under(_FIRST_STAGE, run.start or {}))
        return assign(classifier, arrays_of(classifier) | start)

    inputs = training_fragments(pairs, count, run.recipe.fragments)
    labels = np.repeat(np.array([pair.same for pair in pairs], np.int32), count)
    schedule = Schedule(settings.epochs, settings.most_steps, settings.batch_size, optimizer)
    groups = crossed_groups(pairs, count, settings.batch_size)
    return fine_tune(run, inputs, labels, with_head, schedule, tuning, groups)


def pooled_features(run: TrainingRun[Peng21Recipe], pairs: Sequence[Pair], name: str) -> np.ndarray:
    """Averaging has no weights, so only each pair's average is kept: shape (pairs, 1, width)."""
    count, tuning = run.recipe.head.fragments, run.recipe.tuning
    inputs = training_fragments(pairs, count, run.recipe.fragments)
    if tuning and run.source and tuning.frozen_in(run.source):
        return pooled_vectors(run, inputs, tuning).reshape(len(pairs), count, -1).mean(1, keepdims=True)

    def compute(indices: list[int]) -> list[np.ndarray]:
        vectors = run.encoder.encode(inputs[indices[0] * count : (indices[-1] + 1) * count])
        return list(np.reshape(vectors, (len(indices), count, -1)).mean(1, keepdims=True))

    cached = cache_rows(run.work / name, range(len(pairs)), compute, run.encoder.inputs_at_once // count)
    return np.array([cached[index] for index in range(len(pairs))])


def fit_head(run: TrainingRun[Peng21Recipe], features: np.ndarray, same: np.ndarray) -> keras.Model:
    settings = run.recipe.head
    # Centred features train better; the centre is folded into the bias afterwards.
    centre = features.mean((0, 1)) if settings.centre else np.zeros(features.shape[-1], np.float32)
    order = BatchOrder.unbucketed(len(features), settings.batch_size, run.recipe.seed)

    def batch_at(step: int) -> Batch:
        return {"features": features[order[step]] - centre}, same[order[step]].astype(np.int32)

    keras.utils.set_random_seed(run.recipe.seed)
    head = build_head(features.shape[-1])
    if run.start:
        kernel, bias = assign(head, run.start).get_layer("hidden").get_weights()
        head.get_layer("hidden").set_weights([kernel, bias + centre @ kernel])
    rate, decay = settings.learning_rate, settings.weight_decay or None
    head.compile(keras.optimizers.Adam(rate, weight_decay=decay), _LOSS)
    fit(head, batch_at, order.steps(settings.epochs), run.work / "head.safetensors")
    kernel, bias = head.get_layer("hidden").get_weights()
    head.get_layer("hidden").set_weights([kernel, bias - centre @ kernel])
    return head
