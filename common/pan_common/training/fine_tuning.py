"""Fine-tunes BERT under a classifier of texts or pairs of texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pan_common.encoder.bert import build_bert
from pan_common.encoder.source import TuningSettings
from pan_common.encoder.tokenizer import TextOrPair, gpu_length, pad
from pan_common.encoder.tunable import build_tunable, updates_of
from pan_common.io.lazy import LazySequence
from pan_common.io.progress import progress
from pan_common.runtime.keras_backend import has_gpu, keras
from pan_common.training.batch_order import BatchOrder
from pan_common.training.fitting import Batch, fine_tuning_scope, fit, warm_cosine
from pan_common.training.lower_layers import lower_vectors, stacked
from pan_common.training.run import TrainingRun

_TOKENIZED_AT_ONCE = 2048


@dataclass(frozen=True)
class Schedule:
    epochs: float
    most_steps: int
    """0 for no limit."""

    batch_size: int
    optimizer: Callable[[int], keras.Optimizer]
    """For so many steps."""


def fine_tune(
    run: TrainingRun,
    inputs: Sequence[TextOrPair],
    labels: np.ndarray,
    with_head: Callable[[keras.Model], keras.Model],
    schedule: Schedule,
    tuning: TuningSettings | None,
    groups: np.ndarray | None = None,
) -> tuple[keras.Model, np.ndarray]:
    """Gives the classifier and each step's loss, and makes its BERT the run's encoder. Without `tuning`, all
    of BERT learns. Each row of `groups` numbers inputs that must share a batch."""
    assert run.source
    seed, tokenizer = run.recipe.seed, run.source.tokenizer()
    steps = int(np.ceil(schedule.epochs * len(inputs) / schedule.batch_size))
    steps = min(steps, schedule.most_steps or steps)
    groups = np.arange(len(inputs))[:, None] if groups is None else groups
    per_batch = schedule.batch_size // groups.shape[1]
    groups = groups[np.sort(np.random.default_rng(seed).permutation(len(groups))[: steps * per_batch])]
    reached = np.unique(groups)
    inputs, labels = LazySequence(inputs.__getitem__, reached.tolist()), labels[reached]
    members = np.searchsorted(reached, groups)
    starts = range(0, len(inputs), _TOKENIZED_AT_ONCE)
    tokens = [
        len(packed.token_ids)
        for start in progress(starts, len(starts), "counting tokens", "parts")
        for packed in tokenizer.pack(inputs[start : start + _TOKENIZED_AT_ONCE])
    ]
    longest = np.array(list(map(gpu_length, tokens)) if has_gpu() else tokens)[members].max(1)
    lengths = padded_lengths(longest, per_batch)
    order = BatchOrder(lengths, dict.fromkeys(np.unique(lengths).tolist(), per_batch), seed)
    frozen = tuning.frozen_in(run.source) if tuning else 0
    lower = lower_vectors(run, inputs, frozen) if frozen else None

    def batch_at(step: int) -> Batch:
        rows, length = members[order[step]].ravel(), lengths[order[step][0]]
        if lower:
            return stacked([lower[row] for row in rows], length), labels[rows]
        return pad(tokenizer.pack([inputs[row] for row in rows]), length), labels[rows]

    with fine_tuning_scope(seed, bool(tuning and tuning.bfloat16)):
        bert = build_bert(run.source)
        bert = build_tunable(bert, run.source, tuning) if tuning else bert
        classifier = with_head(bert)
        classifier.compile(schedule.optimizer(steps), "sparse_categorical_crossentropy")
    losses = fit(classifier, batch_at, steps, run.work / "fine-tuning.safetensors")
    if tuning:
        run.adopt_updates(updates_of(bert))
    else:
        run.adopt(bert)
    return classifier, losses


def clipped_adam(learning_rate: float, steps: int) -> keras.Optimizer:
    return keras.optimizers.Adam(warm_cosine(learning_rate, steps), global_clipnorm=1.0)


def padded_lengths(tokens: np.ndarray, batch_size: int) -> np.ndarray:
    """Each input's. The inputs of a length that is too rare to fill a batch join the next longer one."""
    lengths = tokens + -tokens % np.where(tokens < 128, 16, 32)
    levels = np.unique(lengths)
    for length, longer in pairwise(levels):
        if np.sum(lengths == length) < batch_size:
            lengths[lengths == length] = longer
    while len(levels) and np.sum(lengths == levels[-1]) < min(batch_size, len(lengths)):
        lengths[lengths == lengths[lengths < levels[-1]].max()] = levels[-1]
    return lengths
