"""Fits the document network to cached windows, and runs it on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pan_common.artifacts.weights import arrays_of, assign
from pan_common.runtime.keras_backend import keras, ops
from pan_common.training.batch_order import BatchOrder
from pan_common.training.fitting import Batch, fit, warm_cosine
from pan_common.training.run import TrainingRun
from pan_style.data.layouts import LEVELS
from pan_style.data.training_corpus import UNKNOWN, Document, pair_labels
from pan_style.networks.document.cached_features import CachedFeatures
from pan_style.networks.document.config import DocumentRecipe
from pan_style.networks.document.features import PADDED_SIZES, padded_size, stack
from pan_style.networks.document.members import members_in
from pan_style.networks.document.network import build_network

_LARGEST_WEIGHT = 10  # of one sampled window; more would let a few documents steer the training
_STEPS_THAT_REPAY_COMPILING = 2500  # on a CPU, where a compiled step is a third quicker
_TOLD_SHARE = 0.7  # of the windows with a task; the rest teach the network to do without knowing the task


def fit_network(
    run: TrainingRun[DocumentRecipe],
    features: CachedFeatures,
    indices: list[int],
    member: int,
    start: keras.Model | None = None,
) -> keras.Model:
    """The first stage or, given its result as `start`, the stage with BERT."""
    settings, seed, stage, frozen = run.recipe.training, run.recipe.seed + member, "training", False
    if start and (second := run.recipe.with_bert):
        settings = replace(settings, epochs=second.epochs, learning_rate=second.learning_rate)
        stage, frozen = "with_bert", second.frozen
    documents = [features.documents[index] for index in indices]
    # A sample must keep the whole's mix of subsets, since each has its own rate of change.
    whole = Counter(document.subset for document in features.documents if not document.held_out)
    sampled = Counter(document.subset for document in documents)
    importance = {subset: min(whole[subset] / count, _LARGEST_WEIGHT) for subset, count in sampled.items()}
    sizes = np.array([padded_size(len(document.units)) for document in documents])
    order = BatchOrder(sizes, {size: max(settings.batch_units // size, 1) for size in PADDED_SIZES}, seed)

    def batch_at(step: int) -> Batch:
        size = sizes[order[step][0]]
        targets = np.zeros((len(order[step]), size, size, 2), np.float32)
        for target, example in zip(targets, order[step], strict=True):
            count = len(documents[example].units)
            target[:count, :count] = _targets(documents[example], importance[documents[example].subset])
        random = np.random.default_rng([seed, step])
        tasks = [_task_told(documents[example], random) for example in order[step]]
        return stack([features.window(indices[example]) for example in order[step]], tasks, size), targets

    keras.utils.set_random_seed(seed)
    network = build_network(run.recipe.layers, features.bert_shape)
    if run.start:
        earlier = members_in(run.start)
        assign(network, earlier[member % len(earlier)])
    if start:
        assign(network, arrays_of(network) | arrays_of(start))
        for layer in start.layers if frozen else []:
            if layer.weights:
                network.get_layer(layer.name).trainable = False
    steps = order.steps(settings.epochs)
    rate = warm_cosine(settings.learning_rate, steps)
    optimizer = keras.optimizers.AdamW(rate, settings.weight_decay, global_clipnorm=1.0)
    network.compile(optimizer, _loss, jit_compile=steps > _STEPS_THAT_REPAY_COMPILING or "auto")
    fit(network, batch_at, steps, run.work / f"{stage}-{member + 1}.safetensors")
    return network


def _task_told(document: Document, random: np.random.Generator) -> str | None:
    told = random.random() < _TOLD_SHARE
    # A level's name must not mislead where the text is unlike its training texts.
    if document.assembled and not document.task:
        return None if told else LEVELS[random.integers(len(LEVELS))]
    return document.task if told else None


def log_odds(
    members: Sequence[keras.Model], features: CachedFeatures, indices: list[int], with_tasks: bool
) -> list[np.ndarray]:
    counts = {index: len(features.documents[index].units) for index in indices}
    found: dict[int, np.ndarray] = {}
    for size in PADDED_SIZES:
        of_size = [index for index in indices if padded_size(counts[index]) == size]
        for batch in np.resize(of_size, (-(-len(of_size) // 32), 32)):
            tasks = [features.documents[index].task if with_tasks else None for index in batch]
            inputs = stack([features.window(i) for i in batch], tasks, size)
            outputs = np.mean([network.predict_on_batch(inputs) for network in members], 0)
            found |= {
                i: grid[: counts[i], : counts[i]].copy() for i, grid in zip(batch, outputs, strict=True)
            }
    return [found[index] for index in indices]


def _targets(document: Document, importance: float) -> np.ndarray:
    """Each cell's label and weight. A unit's distant pairs together count as much as its two neighbours."""
    labels = pair_labels(document).astype(np.float32)
    count = len(labels)
    offset = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    weights = np.where(offset == 1, 1, 2 / max(count - 2, 2)) * (labels != UNKNOWN)
    np.fill_diagonal(labels, any(document.changes))
    np.fill_diagonal(weights, 2 / count)
    return np.stack([labels.clip(0), importance * weights], -1)


def _loss(targets: Any, logits: Any) -> Any:
    losses = ops.binary_crossentropy(targets[..., 0], logits, from_logits=True)
    return ops.sum(losses * targets[..., 1]) / ops.sum(targets[..., 1])
