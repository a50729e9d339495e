"""What BERT's frozen lower layers make of each input, computed once for every stage that reads it."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pan_common.encoder.bert import build_bert
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import TuningSettings
from pan_common.encoder.tokenizer import MAX_TOKENS, TextOrPair
from pan_common.encoder.tunable import build_tunable
from pan_common.runtime.choice import choose_runtime
from pan_common.training.feature_cache import CachedRows, cache_rows
from pan_common.training.run import TrainingRun

_INPUTS_IN_A_SHARD, _INPUTS_IN_A_BATCH = 512, 16


def lower_vectors(run: TrainingRun, inputs: Sequence[TextOrPair], layers: int) -> CachedRows:
    assert run.source
    lower, digest = replace(run.source, layers=(layers,), pooling="tokens"), hashlib.sha256()
    encoder = cache(lambda: Encoder(lower, choose_runtime("auto")))
    for item in inputs:
        digest.update(ascii(item).encode())

    def encode(own: list[TextOrPair]) -> list[np.ndarray]:
        return encoder().encode(own, lambda vectors: vectors.astype(np.float16))

    return cache_rows(run.work / digest.hexdigest()[:16] / "lower layers", inputs, encode, _INPUTS_IN_A_SHARD)


def stacked(rows: Sequence[np.ndarray], length: int) -> dict[str, np.ndarray]:
    """A batch for the layers above."""
    lower = np.zeros((len(rows), length, rows[0].shape[1]), np.float32)
    mask = np.zeros((len(rows), length), np.int32)
    for row, vectors in enumerate(rows):
        lower[row, : len(vectors)], mask[row, : len(vectors)] = vectors, 1
    return {"lower": lower, "padding_mask": mask}


def pooled_vectors(run: TrainingRun, inputs: Sequence[TextOrPair], tuning: TuningSettings) -> np.ndarray:
    """Those of the run's encoder. Inputs that it was just fine-tuned on need only its upper layers."""
    assert run.source
    lower = lower_vectors(run, inputs, tuning.frozen_in(run.source))
    upper = build_tunable(build_bert(run.source), run.source, tuning)
    batches = np.array_split(np.arange(len(inputs)), -(-len(inputs) // _INPUTS_IN_A_BATCH))
    return np.concatenate(
        [upper.predict_on_batch(stacked([lower[row] for row in rows], MAX_TOKENS)) for rows in batches]
    )
