"""Trains the document network on cached evidence, then fits its decisions on held-out documents."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import joblib
import numpy as np

from pan_common.backend import keras, ops
from pan_common.batch_order import BatchOrder
from pan_common.errors import UsageError
from pan_common.feature_cache import cache_rows
from pan_common.fitting import Batch, fit, warm_cosine
from pan_common.hardware import cores
from pan_common.training_run import Trained, TrainingRun
from pan_common.typography import uniform
from pan_common.weights import arrays_of
from pan_style.document_network import build_network
from pan_style.evidence import PADDED_SIZES, Statistics, Whitening, Window, padded_size, stack
from pan_style.lexical import LEXICAL_WIDTH
from pan_style.mixture import training_windows
from pan_style.surface import SURFACE_WIDTH
from pan_style.training_data import UNKNOWN, Document, pair_labels
from pan_style.tuning import tune

_SAMPLE_UNITS = 60_000  # what the statistics are fitted on


def train(run: TrainingRun) -> Trained:
    documents = training_windows(run.data, run.recipe)
    training = [index for index, document in enumerate(documents) if not document.held_out]
    held_out = [index for index, document in enumerate(documents) if document.held_out]
    if not training or not held_out:
        raise UsageError(
            f"{len(documents)} documents are too few to train on some and calibrate on the others."
        )
    evidence = CachedEvidence(run, documents)
    network = fit_network(run, evidence, training)
    decisions, facts = tune([documents[index] for index in held_out], log_odds(network, evidence, held_out))
    weights = (
        arrays_of(network) | evidence.weights | {name: np.array(v) for name, v in asdict(decisions).items()}
    )
    return Trained(weights, {"Training windows": len(training), "Held-out windows": len(held_out), **facts})


class CachedEvidence:
    def __init__(self, run: TrainingRun, documents: Sequence[Document]) -> None:
        self.documents = documents
        units = list(dict.fromkeys(unit for d in documents if not d.held_out for unit in d.units))
        sample = [
            units[i]
            for i in np.random.default_rng(run.recipe["seed"]).permutation(len(units))[:_SAMPLE_UNITS]
        ]
        statistics = Statistics.fit(sample)
        self.weights = asdict(statistics)

        def describe(shard: list[Document]) -> list[np.ndarray]:
            workers = min(cores(), len(shard) // 100 + 1)
            parts = [[d.units for d in shard[start : start + 64]] for start in range(0, len(shard), 64)]
            done = joblib.Parallel(workers)(joblib.delayed(statistics.describe_flat)(part) for part in parts)
            return [array for part in done for array in part]

        self._described = cache_rows(run.work / "describing", documents, describe, 4096)
        self.bert_shape: tuple[int, int] | None = None
        if run.source:
            self._encode(run, sample[: _SAMPLE_UNITS // 4])

    def _encode(self, run: TrainingRun, sample: list[str]) -> None:
        encoder = run.encoder
        vectors = np.array(encoder.encode([uniform(unit) for unit in sample]))
        whitening = Whitening.fit(
            vectors, len(encoder.source.layers), run.recipe["layers"]["bert_directions"]
        )
        self.weights |= asdict(whitening)
        self.bert_shape = whitening.shape
        numbers: dict[str, int] = {}
        self._unit_numbers = [
            [numbers.setdefault(uniform(u), len(numbers)) for u in d.units] for d in self.documents
        ]

        def encode(units: list[str]) -> list[np.ndarray]:
            return list(whitening.apply(encoder.encode(units)).astype(np.float16)[:, None])

        self._vectors = cache_rows(run.work / "encoding", list(numbers), encode, 4 * encoder.inputs_at_once)

    def window(self, index: int) -> Window:
        count = len(self.documents[index].units)
        surface, lexical = np.split(self._described[index], [count * SURFACE_WIDTH])
        window = {
            "surface": surface.reshape(count, -1),
            "lexical": lexical.reshape(count, count, LEXICAL_WIDTH),
        }
        if self.bert_shape:
            window["bert"] = np.concatenate([self._vectors[number] for number in self._unit_numbers[index]])
        return window


def fit_network(run: TrainingRun, evidence: CachedEvidence, indices: list[int]) -> keras.Model:
    settings, seed = run.recipe["training"], run.recipe["seed"]
    documents = [evidence.documents[index] for index in indices]
    sizes = np.array([padded_size(len(document.units)) for document in documents])
    order = BatchOrder(sizes, {size: max(settings["batch_units"] // size, 1) for size in PADDED_SIZES}, seed)

    def batch_at(step: int) -> Batch:
        size = sizes[order[step][0]]
        targets = np.zeros((len(order[step]), size, size, 2), np.float32)
        for target, example in zip(targets, order[step], strict=True):
            count = len(documents[example].units)
            target[:count, :count] = _targets(documents[example])
        return stack([evidence.window(indices[example]) for example in order[step]], size), targets

    keras.utils.set_random_seed(seed)
    network = build_network(run.recipe["layers"], evidence.bert_shape)
    steps = order.steps(settings["epochs"])
    rate = warm_cosine(float(settings["learning_rate"]), steps)
    network.compile(keras.optimizers.AdamW(rate, float(settings["weight_decay"]), global_clipnorm=1.0), _loss)
    fit(network, batch_at, steps, run.work / "network.safetensors")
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


def _targets(document: Document) -> np.ndarray:
    """Each cell's label and weight. A unit's distant pairs together count as much as its two neighbours."""
    labels = pair_labels(document).astype(np.float32)
    count = len(labels)
    offset = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    weights = np.where(offset == 1, 1, 2 / max(count - 2, 2)) * (labels != UNKNOWN)
    np.fill_diagonal(labels, any(document.changes))
    np.fill_diagonal(weights, 2 / count)
    return np.stack([labels.clip(0), weights], -1)


def _loss(targets: Any, logits: Any) -> Any:
    losses = ops.binary_crossentropy(targets[..., 0], logits, from_logits=True)
    return ops.sum(losses * targets[..., 1]) / ops.sum(targets[..., 1])
