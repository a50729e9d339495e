"""Fine-tuning's tokens a second beside transformers on PyTorch, with the same encoder and batches."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.in_torch import Batches, run_in_torch
from benchmarks.table import Row
from pan_common import process
from pan_common.encoder.source import EncoderSource, Pooling, TuningSettings
from pan_common.encoder.tokenizer import pad
from pan_common.runtime.hardware import has_bfloat16
from pan_style.networks.registry import NETWORKS

_BATCH, _DROPOUT = 16, 0.1
_CASES: tuple[tuple[Pooling, int, bool, str], ...] = (
    ("cls", 0, False, "the same classifier of [CLS], all weights"),
    ("mean", 0, False, "every token's output, all weights"),
    ("mean", 16, False, "every token's output, updates of rank 16"),
    ("mean", 16, True, "every token's output, updates of rank 16, bfloat16"),
)


def rows(texts: Sequence[str], torch_python: Path, work: Path) -> Iterator[Row]:
    settings = NETWORKS.read_recipe("small").recipe.encoder
    assert settings
    source = EncoderSource.of(settings)
    packed = source.tokenizer().pack(list(zip(texts[::2], texts[1::2], strict=False)))
    packed.sort(key=lambda own: len(own.token_ids))
    groups = [packed[start : start + _BATCH] for start in range(0, len(packed), _BATCH)]
    batches = [pad(group, len(group[-1].token_ids)) for group in groups]
    tokens = sum(int(batch["padding_mask"].sum()) for batch in batches)
    torch = run_in_torch(torch_python, "torch_tuning.py", [source.folder, max(source.layers)], batches, work)
    theirs = float(torch["seconds"])
    for pooling, rank, bfloat16, what in _CASES:
        if bfloat16 and not has_bfloat16():
            continue
        ours = _in_keras(
            replace(source, pooling=pooling), batches, TuningSettings(0, rank, _DROPOUT, bfloat16)
        )
        yield Row(
            f"tuning: {what}, against all in {torch['versions']}, {tokens:,} tokens",
            f"{tokens / ours:,.0f} and {tokens / theirs:,.0f} tokens/s",
            theirs / ours,
            "×",
            at_least=1,
        )


def _in_keras(source: EncoderSource, batches: Batches, tuning: TuningSettings) -> float:
    process.keep_freed_memory()
    with process.tensorflow_with_onednn():
        from pan_common.encoder.bert import build_bert
        from pan_common.encoder.tunable import build_tunable
        from pan_common.runtime.keras_backend import keras
        from pan_common.training.fitting import fine_tuning_scope

        with fine_tuning_scope(0, tuning.bfloat16):
            bert = build_tunable(build_bert(source), source, tuning)
            model = keras.Model(bert.input, keras.layers.Dense(2, "softmax", dtype="float32")(bert.output))
            model.compile(keras.optimizers.Adam(1e-5), "sparse_categorical_crossentropy")
        for _ in range(2):  # the first pass prepares kernels for each shape
            started = time.perf_counter()
            for batch in batches:
                model.train_on_batch(batch, np.arange(len(batch["token_ids"])) % 2)
    return time.perf_counter() - started
