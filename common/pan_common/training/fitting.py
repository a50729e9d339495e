"""The training loop: seeded, streamed, checkpointed and, on several GPUs, data-parallel."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from pan_common.io.errors import PanError
from pan_common.io.files import drafting
from pan_common.io.progress import progress
from pan_common.runtime.hardware import cores, has_bfloat16
from pan_common.runtime.keras_backend import has_gpu, keras
from pan_common.runtime.threads import prefetched

log = logging.getLogger(__name__)

Batch = tuple[dict[str, np.ndarray], np.ndarray]

_SECONDS_BETWEEN_CHECKPOINTS = 120


def fit(model: keras.Model, batch_at: Callable[[int], Batch], steps: int, checkpoint: Path) -> np.ndarray:
    """Trains a compiled model and returns each step's loss. A step's batch depends on its number alone,
    so a run that resumes from `checkpoint` ends where an unbroken one would."""
    with model.distribute_strategy.scope() if _is_tensorflow() else nullcontext():
        model.optimizer.build(model.trainable_variables)
    keeper = _Checkpoints(model, checkpoint, steps)
    if remaining := range(len(keeper.losses), steps):
        batches = partial(prefetched, batch_at, remaining, min(cores(), 4))
        data = _as_dataset(batches, batch_at(0)) if _is_tensorflow() else batches()
        model.fit(data, steps_per_epoch=len(remaining), shuffle=False, callbacks=[keeper], verbose=0)
        keeper.save()
    losses = np.array(keeper.losses)
    assert len(losses) == steps, "Keras ended the training early"
    if not np.isfinite(losses).all():
        raise PanError("Training diverged: the loss is no longer a number. Lower the recipe's learning rate.")
    if steps:
        tenth = max(steps // 10, 1)
        log.info(
            "%s: loss %.4f at first, %.4f at last",
            checkpoint.stem,
            losses[:tenth].mean(),
            losses[-tenth:].mean(),
        )
    return losses


def warm_cosine(rate: float, steps: int) -> keras.optimizers.schedules.LearningRateSchedule:
    warmup = steps // 20 + 1
    return keras.optimizers.schedules.CosineDecay(
        0.0, max(steps - warmup, 1), alpha=0.01, warmup_target=rate, warmup_steps=warmup
    )


@contextmanager
def fine_tuning_scope(seed: int, allow_bfloat16: bool) -> Iterator[None]:
    """Build and compile inside this: mixed precision where it is native, and a replica on each GPU."""
    keras.utils.set_random_seed(seed)
    before = keras.config.dtype_policy()
    on_cpu = "mixed_bfloat16" if allow_bfloat16 and has_bfloat16() else "float32"
    keras.config.set_dtype_policy("mixed_float16" if has_gpu() else on_cpu)
    try:
        with _replicas():
            yield
    finally:
        keras.config.set_dtype_policy(before)


def _is_tensorflow() -> bool:
    return keras.backend.backend() == "tensorflow"


def _replicas() -> AbstractContextManager[Any]:
    if not _is_tensorflow():
        return nullcontext()
    import tensorflow as tf

    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    if len(devices) == 1:
        return nullcontext()
    log.info("Training %d replicas.", len(devices))
    return tf.distribute.MirroredStrategy([device.name for device in devices]).scope()


def _as_dataset(batches: Callable[[], Iterator[Batch]], example: Batch) -> Any:
    """Keras alone would take the first batches' sizes for those of all."""
    import tensorflow as tf

    signature = keras.tree.map_structure(
        lambda array: tf.TensorSpec([None] * array.ndim, array.dtype), example
    )
    return tf.data.Dataset.from_generator(batches, output_signature=signature)


class _Checkpoints(keras.callbacks.Callback):
    def __init__(self, model: keras.Model, file: Path, steps: int) -> None:
        super().__init__()
        # Dropout's random state is among the model's variables; its metrics are not worth keeping.
        metrics = {id(variable) for variable in model.metrics_variables}
        self._variables = [v for v in model.variables if id(v) not in metrics] + model.optimizer.variables
        self._file, self._saved_at = file, time.monotonic()
        self.losses: list[float] = []
        if file.exists():
            arrays = load_file(file)
            self.losses = arrays["losses"].tolist()
            for index, variable in enumerate(self._variables):
                variable.assign(arrays[str(index)].reshape(variable.shape))
        self._first_step, self._loss_sum = len(self.losses), 0.0
        self._progress = progress(range(self._first_step, steps), steps, file.stem, "steps", self._first_step)

    def on_train_batch_begin(self, batch: int, logs: dict | None = None) -> None:
        next(self._progress, None)

    def on_train_batch_end(self, batch: int, logs: dict) -> None:
        steps_taken = len(self.losses) - self._first_step + 1
        loss_sum = float(logs["loss"]) * steps_taken  # Keras gives a running mean
        self.losses.append(loss_sum - self._loss_sum)
        self._loss_sum = loss_sum
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            self.model  # noqa: B018 (on JAX, reading it brings the variables up to date)
            self.save()

    def on_train_end(self, logs: dict | None = None) -> None:
        next(self._progress, None)

    def save(self) -> None:
        arrays = {
            str(index): np.array(v.numpy(), order="C", ndmin=1) for index, v in enumerate(self._variables)
        }
        with drafting(self._file) as draft:
            save_file(arrays | {"losses": np.array(self.losses)}, draft)
        self._saved_at = time.monotonic()
