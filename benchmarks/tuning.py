"""Fine-tuning's tokens a second beside transformers on PyTorch, with the same encoder and batches."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.table import Row
from pan_common import process
from pan_common.encoder.source import EncoderSource, TuningSettings
from pan_common.encoder.tokenizer import pad
from pan_common.io.errors import PanError
from pan_common.runtime.hardware import cores
from pan_style.networks.registry import NETWORKS

_BATCH, _DROPOUT, _RANK = 16, 0.1, 16

Batches = list[dict[str, np.ndarray]]


def rows(texts: Sequence[str], torch_python: Path, work: Path) -> Iterator[Row]:
    settings = NETWORKS.read_recipe("small").recipe.encoder
    assert settings
    source = replace(EncoderSource.of(settings), pooling="mean")
    packed = source.tokenizer().pack(list(zip(texts[::2], texts[1::2], strict=False)))
    packed.sort(key=lambda own: len(own.token_ids))
    groups = [packed[start : start + _BATCH] for start in range(0, len(packed), _BATCH)]
    batches = [pad(group, len(group[-1].token_ids)) for group in groups]
    tokens = sum(int(batch["padding_mask"].sum()) for batch in batches)
    versions, theirs = _in_torch(source, batches, torch_python, work)
    for rank, what in ((0, "all weights of its layers"), (_RANK, f"updates of rank {_RANK}")):
        ours = _in_keras(source, batches, rank)
        yield Row(
            f"tuning: {what}, against all in {versions}, {tokens:,} tokens",
            f"{tokens / ours:,.0f} and {tokens / theirs:,.0f} tokens/s",
            theirs / ours,
            "×",
            at_least=1,
        )


def _in_keras(source: EncoderSource, batches: Batches, rank: int) -> float:
    process.keep_freed_memory()
    with process.tensorflow_with_onednn():
        from pan_common.encoder.bert import build_bert
        from pan_common.encoder.tunable import build_tunable
        from pan_common.runtime.keras_backend import keras

        bert = build_tunable(build_bert(source), source, TuningSettings(0, rank, _DROPOUT))
        model = keras.Model(bert.input, keras.layers.Dense(2, "softmax")(bert.output))
        model.compile(keras.optimizers.Adam(1e-5), "sparse_categorical_crossentropy")
        for _ in range(2):  # the first pass prepares kernels for each shape
            started = time.perf_counter()
            for batch in batches:
                model.train_on_batch(batch, np.arange(len(batch["token_ids"])) % 2)
    return time.perf_counter() - started


def _in_torch(source: EncoderSource, batches: Batches, torch_python: Path, work: Path) -> tuple[str, float]:
    given, returned = work / "tuning-batches.npz", work / "torch-tuning.npz"
    np.savez(given, *([b["token_ids"], b["segment_ids"], b["padding_mask"]] for b in batches))
    script, sizes = Path(__file__).with_name("torch_tuning.py"), map(str, (max(source.layers), cores()))
    if subprocess.run([torch_python, "-P", script, source.folder, *sizes, given, returned]).returncode:
        raise PanError(f"{torch_python} could not fine-tune the encoder with torch and transformers.")
    torch = np.load(returned)
    return str(torch["versions"]), float(torch["seconds"])
