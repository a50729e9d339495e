"""Text to BERT vectors, the same way on every runtime."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from pan_common.encoder.source import EncoderSource
from pan_common.encoder.tokenizer import MAX_TOKENS, Packed, TextOrPair, gpu_length, pad
from pan_common.runtime.choice import Forward, Runtime
from pan_common.runtime.hardware import has_vnni
from pan_common.runtime.loading import keras_forward
from pan_common.runtime.prefetch import prefetched

if TYPE_CHECKING:
    import keras


_CPU_BATCH_TOKENS = 1024  # activations stay in the processor's cache; floats are larger, and get half
_GPU_BATCH_TOKENS = 32_768
# Not all of pan_common: BERT's exports are large and slow to make, and both systems share them.
_EXPORTING_CODE = ("pan_common.encoder", "pan_common.runtime", "pan_common.artifacts")


class Encoder:
    def __init__(self, source: EncoderSource, runtime: Runtime) -> None:
        self.source = source
        self.tokenizer = source.tokenizer()
        self._padded = runtime is Runtime.REFERENCE
        self._on_gpu = False
        if runtime is Runtime.OPENVINO:
            self.forward = _openvino_forward(source)
        else:
            from pan_common.runtime.keras_backend import has_gpu

            self._on_gpu = has_gpu()
            self.forward = keras_forward(_build_bert(source))
        cpu_tokens = _CPU_BATCH_TOKENS if source.int8 else _CPU_BATCH_TOKENS // 2
        self._batch_tokens = _GPU_BATCH_TOKENS if self._on_gpu else cpu_tokens
        self.inputs_at_once = 16_384 if self._on_gpu else 512
        """Enough to fill the batches of every length."""

    def encode(
        self, inputs: Sequence[TextOrPair], shrink: Callable[[np.ndarray], np.ndarray] = np.array
    ) -> list[np.ndarray]:
        """For each input one vector or, with `tokens` pooling, a matrix with a row for each token.
        `shrink` turns each into what is kept, so that the float32 outputs need not all fit in memory."""
        distinct = list(dict.fromkeys(inputs))
        size = self.inputs_at_once
        slices = [distinct[start : start + size] for start in range(0, len(distinct), size)]
        vectors: dict[TextOrPair, np.ndarray] = {}
        for texts, packed in zip(slices, prefetched(self.tokenizer.pack, slices), strict=True):
            for rows, batch in self.batches(packed):
                for row, output in zip(rows, self.forward(batch), strict=False):
                    unpadded = output[: len(packed[row].token_ids)] if output.ndim == 2 else output
                    vectors[texts[row]] = shrink(unpadded)
        return [vectors[item] for item in inputs]

    def batches(self, inputs: Sequence[Packed]) -> Iterator[tuple[list[int], dict[str, np.ndarray]]]:
        """Inputs of one padded length, with their positions in `inputs`."""
        by_length = defaultdict(list)
        for row, packed in enumerate(inputs):
            by_length[self._padded_length(len(packed.token_ids))].append(row)
        for length, rows in sorted(by_length.items()):
            size = self._batch_tokens // length
            for start in range(0, len(rows), size):
                chosen = rows[start : start + size]
                filler = [Packed([], [])] * (size - len(chosen) if self._on_gpu else 0)
                yield chosen, pad([inputs[row] for row in chosen] + filler, length)

    def _padded_length(self, tokens: int) -> int:
        """Depends on the input alone: int8 would magnify the rounding that other padding brings."""
        if self._padded:
            return MAX_TOKENS
        if self._on_gpu:
            return gpu_length(tokens)
        return tokens + -tokens % (4 if tokens < 64 else 8)


def _build_bert(source: EncoderSource) -> "keras.Model":
    from pan_common.encoder.bert import build_bert

    return build_bert(source)


def _openvino_forward(source: EncoderSource) -> Forward:
    from pan_common.encoder import bert_export
    from pan_common.runtime import exports
    from pan_common.runtime.openvino_backend import compile_network, ov

    bert = cache(lambda: _build_bert(source))
    identity = f"{source.identity} {source.layers} {source.pooling}"

    def export_rounded(vnni: bool) -> ov.Model:
        return bert_export.export_int8(bert(), source, vnni)

    if not source.int8:
        floats = exports.cached(identity, _EXPORTING_CODE, lambda: bert_export.export_float(bert(), source))
        return compile_network(floats, allow_bfloat16=True, kernels=100)
    # Both exports are kept, since a cache made on one processor may be used on another.
    rounded = {
        vnni: exports.cached(f"{identity} int8 {vnni}", _EXPORTING_CODE, partial(export_rounded, vnni))
        for vnni in (False, True)
    }
    return compile_network(rounded[has_vnni()])
