"""Trains a head on scored trials."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from pan_common.runtime.keras_backend import keras
from pan_common.training.batch_order import BatchOrder
from pan_common.training.fitting import Batch, fit, warm_cosine
from pan_common.training.heads import Features, Head

_FEWEST_STEPS = 400  # or few trials would leave it untrained


def train_head(
    head: keras.Model,
    loss: Callable[[Any, Any], Any],
    inputs: Features,
    targets: np.ndarray,
    settings: Head,
    seed: int,
    checkpoint: Path,
) -> None:
    order = BatchOrder.unbucketed(len(targets), settings.batch_size, seed)

    def batch_at(step: int) -> Batch:
        rows = order[step]
        return {name: array[rows] for name, array in inputs.items()}, targets[rows]

    steps = max(order.steps(settings.epochs), _FEWEST_STEPS)
    optimizer = keras.optimizers.AdamW(warm_cosine(settings.learning_rate, steps), settings.weight_decay)
    head.compile(optimizer, loss)
    fit(head, batch_at, steps, checkpoint)
