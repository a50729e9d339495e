"""The tuned encoder against other ways to run BERT, on the very same batches."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.in_torch import Batches, run_in_torch
from benchmarks.table import Row
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import Forward, choose_runtime
from pan_verify.networks.registry import NETWORKS


def rows(texts: Sequence[str], torch_python: Path | None, work: Path) -> Iterator[Row]:
    settings = NETWORKS.read_recipe("peng21").recipe.encoder  # the whole of BERT, in int8
    assert settings
    encoder = Encoder(EncoderSource.of(settings), choose_runtime("auto"))
    batches = [batch for _, batch in encoder.batches(encoder.tokenizer.pack(texts))]
    ours, seconds = _timed(encoder.forward, batches)
    yield _against_floats(encoder.source, batches, seconds)
    yield _against_general_export(encoder.source, batches, seconds)
    if torch_python:
        yield _against_torch(encoder.source, batches, ours, seconds, torch_python, work)


def _timed(forward: Forward, batches: Batches) -> tuple[np.ndarray, float]:
    for _ in range(2):  # the first pass prepares kernels for each shape
        started = time.perf_counter()
        vectors = np.concatenate([forward(batch) for batch in batches])
    return vectors, time.perf_counter() - started


def _against_floats(source: EncoderSource, batches: Batches, seconds: float) -> Row:
    _, floats = _timed(Encoder(replace(source, int8=False), choose_runtime("auto")).forward, batches)
    return Row(
        "encoder: int8 against floats", f"{seconds:.1f} s, {floats:.1f} s", floats / seconds, "×", at_least=1
    )


def _against_general_export(source: EncoderSource, batches: Batches, seconds: float) -> Row:
    from pan_common.encoder.bert import build_bert
    from pan_common.runtime.keras_export import from_keras
    from pan_common.runtime.openvino_backend import compile_network

    _, general = _timed(compile_network(from_keras(build_bert(source)), allow_bfloat16=True), batches)
    both = f"{seconds:.1f} s, {general:.1f} s"
    return Row("encoder: speed against keras-nlp's BERT as Keras exports it", both, general / seconds, "×")


def _against_torch(
    source: EncoderSource, batches: Batches, ours: np.ndarray, seconds: float, torch_python: Path, work: Path
) -> Row:
    torch = run_in_torch(torch_python, "torch_encoder.py", [source.folder], batches, work)
    theirs = torch["vectors"]
    cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    tokens = sum(int(batch["padding_mask"].sum()) for batch in batches)
    return Row(
        f"encoder: speed against {torch['versions']} in bfloat16, {tokens:,} tokens",
        f"{tokens / seconds:,.0f} and {tokens / torch['seconds']:,.0f} tokens/s; "
        f"mean cosine {cosines.mean():.4f}",
        float(torch["seconds"]) / seconds,
        "×",
        at_least=1.5,
    )
