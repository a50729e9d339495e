"""Trains the document network without BERT, then with it, and fits its decisions on held-out documents."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from pan_common.backend import keras, ops
from pan_common.batch_order import BatchOrder
from pan_common.errors import UsageError
from pan_common.fitting import Batch, fit, warm_cosine
from pan_common.recipes import Recipe
from pan_common.training_run import Trained, TrainingRun
from pan_common.typography import uniform
from pan_common.weights import arrays_of, assign
from pan_style.cached_evidence import CachedEvidence
from pan_style.document_network import build_network
from pan_style.evidence import PADDED_SIZES, padded_size, stack
from pan_style.mixture import training_windows
from pan_style.training_data import UNKNOWN, Document, pair_labels
from pan_style.tuning import tune

_MOST_WORTH = 10  # of one sampled window; more would let a few documents steer the training


def train(run: TrainingRun) -> Trained:
    documents = training_windows(run.data, run.recipe)
    training = [index for index, document in enumerate(documents) if not document.held_out]
    held_out = [index for index, document in enumerate(documents) if document.held_out]
    if not training or not held_out:
        raise UsageError(
            f"{len(documents)} documents are too few to train on some and calibrate on the others."
        )
    evidence = CachedEvidence(run, documents)
    network = fit_network(run, evidence, training, "training")
    sizes: dict[str, object] = {"Training windows": len(training), "Held-out windows": len(held_out)}
    if run.source:
        encoded = _within_budget(documents, training, run.recipe)
        evidence.add_bert(run, encoded + held_out)
        start = network if run.recipe["training"]["epochs"] else None  # if not, every layer learns now
        network = fit_network(run, evidence, encoded, "with_bert", start)
        sizes["Training windows that BERT read"] = len(encoded)
    decisions, facts = tune([documents[index] for index in held_out], log_odds(network, evidence, held_out))
    weights = (
        arrays_of(network) | evidence.weights | {name: np.array(v) for name, v in asdict(decisions).items()}
    )
    return Trained(weights, sizes | facts)


def _within_budget(documents: Sequence[Document], indices: list[int], recipe: Recipe) -> list[int]:
    """Random windows of each subset, until BERT has as much new text to read as the recipe allows."""
    most = recipe["with_bert"]["most_characters"] or math.inf
    chosen, seen, spent = [], set[str](), Counter[str]()
    for index in np.random.default_rng(recipe["seed"]).permutation(indices).tolist():
        document = documents[index]
        new = set(map(uniform, document.units)) - seen
        if not new or spent[document.subset] < most:
            chosen.append(index)
            seen |= new
            spent[document.subset] += sum(map(len, new))
    return sorted(chosen)


def fit_network(
    run: TrainingRun,
    evidence: CachedEvidence,
    indices: list[int],
    stage: str,
    start: keras.Model | None = None,
) -> keras.Model:
    settings, seed = run.recipe["training"] | run.recipe[stage], run.recipe["seed"]
    documents = [evidence.documents[index] for index in indices]
    # A sample must keep the whole's mix of subsets, since each has its own rate of change.
    whole = Counter(document.subset for document in evidence.documents if not document.held_out)
    sampled = Counter(document.subset for document in documents)
    worth = {subset: min(whole[subset] / count, _MOST_WORTH) for subset, count in sampled.items()}
    sizes = np.array([padded_size(len(document.units)) for document in documents])
    order = BatchOrder(sizes, {size: max(settings["batch_units"] // size, 1) for size in PADDED_SIZES}, seed)

    def batch_at(step: int) -> Batch:
        size = sizes[order[step][0]]
        targets = np.zeros((len(order[step]), size, size, 2), np.float32)
        for target, example in zip(targets, order[step], strict=True):
            count = len(documents[example].units)
            target[:count, :count] = _targets(documents[example], worth[documents[example].subset])
        return stack([evidence.window(indices[example]) for example in order[step]], size), targets

    keras.utils.set_random_seed(seed)
    network = build_network(run.recipe["layers"], evidence.bert_shape)
    if start:
        assign(network, arrays_of(network) | arrays_of(start))
        # BERT reads only a sample of the windows, which the layers that have learnt would overfit.
        for layer in start.layers:
            if layer.weights:
                network.get_layer(layer.name).trainable = False
    steps = order.steps(settings["epochs"])
    rate = warm_cosine(float(settings["learning_rate"]), steps)
    network.compile(keras.optimizers.AdamW(rate, float(settings["weight_decay"]), global_clipnorm=1.0), _loss)
    fit(network, batch_at, steps, run.work / f"{stage}.safetensors")
    return network


def log_odds(network: keras.Model, evidence: CachedEvidence, indices: list[int]) -> list[np.ndarray]:
    counts = {index: len(evidence.documents[index].units) for index in indices}
    found: dict[int, np.ndarray] = {}
    for size in PADDED_SIZES:
        members = [index for index in indices if padded_size(counts[index]) == size]
        for batch in np.resize(members, (-(-len(members) // 32), 32)):
            outputs = network.predict_on_batch(stack([evidence.window(index) for index in batch], size))
            found |= {i: grid[: counts[i], : counts[i]] for i, grid in zip(batch, outputs, strict=True)}
    return [found[index] for index in indices]


def _targets(document: Document, worth: float) -> np.ndarray:
    """Each cell's label and weight. A unit's distant pairs together count as much as its two neighbours."""
    labels = pair_labels(document).astype(np.float32)
    count = len(labels)
    offset = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    weights = np.where(offset == 1, 1, 2 / max(count - 2, 2)) * (labels != UNKNOWN)
    np.fill_diagonal(labels, any(document.changes))
    np.fill_diagonal(weights, 2 / count)
    return np.stack([labels.clip(0), worth * weights], -1)


def _loss(targets: Any, logits: Any) -> Any:
    losses = ops.binary_crossentropy(targets[..., 0], logits, from_logits=True)
    return ops.sum(losses * targets[..., 1]) / ops.sum(targets[..., 1])
