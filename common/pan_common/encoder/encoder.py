"""Text to BERT vectors, the same way on every runtime."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from pan_common.encoder.bert_weights import read_bert_weights
from pan_common.encoder.numpy_bert import NumpyBert
from pan_common.encoder.source import EncoderSource
from pan_common.encoder.tokenizer import MAX_TOKENS, Packed, TextOrPair, gpu_length, pad
from pan_common.runtime.choice import Forward, Runtime
from pan_common.runtime.extras import install_command
from pan_common.runtime.hardware import has_vnni
from pan_common.runtime.loading import keras_forward
from pan_common.runtime.threads import on_every_core, prefetched

log = logging.getLogger(__name__)

_CPU_BATCH_TOKENS = 1024  # activations stay in the processor's cache; floats are larger, and get half
_GPU_BATCH_TOKENS = 32_768
# Not all of pan_common: BERT's exports are large and slow to make, and both systems share them.
_EXPORTING_CODE = ("pan_common.encoder", "pan_common.runtime")


class Encoder:
    def __init__(self, source: EncoderSource, runtime: Runtime) -> None:
        self.source = source
        self.tokenizer = source.tokenizer()
        self._padded = runtime is Runtime.REFERENCE
        self._on_gpu = False
        self._map: Callable[..., Iterable[np.ndarray]] = map  # the libraries spread a batch over the cores
        if runtime is Runtime.OPENVINO:
            self.forward = _openvino_forward(source)
        elif runtime is Runtime.NUMPY:
            log.info("NumPy runs BERT. OpenVINO would be faster: %s", install_command("openvino"))
            self.forward, self._map = NumpyBert(source), on_every_core
        else:
            from pan_common.encoder.bert import build_bert
            from pan_common.runtime.keras_backend import has_gpu

            self._on_gpu = has_gpu()
            self.forward = keras_forward(build_bert(source))
        cpu_tokens = (
            _CPU_BATCH_TOKENS if source.int8 and runtime is not Runtime.NUMPY else _CPU_BATCH_TOKENS // 2
        )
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
            places, batches = zip(*self.batches(packed), strict=True)
            for rows, outputs in zip(places, self._map(self.forward, batches), strict=True):
                for row, output in zip(rows, outputs, strict=False):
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


def _openvino_forward(source: EncoderSource) -> Forward:
    from pan_common.encoder import bert_export
    from pan_common.runtime import exports
    from pan_common.runtime.openvino_backend import compile_network, ov

    weights = cache(lambda: read_bert_weights(source))
    ranges = cache(lambda: bert_export.observe_ranges(weights(), source))
    identity = f"{source.identity} {source.layers} {source.pooling}"

    def export_rounded(vnni: bool) -> ov.Model:
        return bert_export.export_int8(weights(), source, ranges(), vnni)

    if not source.int8:
        floats = exports.cached(
            identity, _EXPORTING_CODE, lambda: bert_export.export_float(weights(), source)
        )
        return compile_network(floats, allow_bfloat16=True, kernels=100)
    # Both exports are kept, since a cache made on one processor may be used on another.
    rounded = {
        vnni: exports.cached(f"{identity} int8 {vnni}", _EXPORTING_CODE, partial(export_rounded, vnni))
        for vnni in (False, True)
    }
    return compile_network(rounded[has_vnni()])
