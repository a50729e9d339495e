"""Text to BERT vectors, the same way on every runtime."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pan_common.encoder_source import EncoderSource
from pan_common.hardware import has_vnni
from pan_common.runtime import Network, Runtime, keras_network
from pan_common.tokenizer import MAX_TOKENS, Packed, TextOrPair, Tokenizer, pad

if TYPE_CHECKING:
    import keras

T = TypeVar("T")
U = TypeVar("U")

_CPU_BATCH_TOKENS = 1024  # activations stay in the processor's cache; floats are larger, and get half
_GPU_BATCH_TOKENS = 32_768


class Encoder:
    def __init__(self, source: EncoderSource, runtime: Runtime) -> None:
        self.source = source
        self.tokenizer = Tokenizer(source.folder)
        self._padded = runtime is Runtime.REFERENCE
        self._on_gpu = False
        if runtime is Runtime.OPENVINO:
            self.network = _tuned_network(source)
        else:
            from pan_common.backend import has_gpu

            self._on_gpu = has_gpu()
            self.network = keras_network(_build_bert(source))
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
        for texts, packed in zip(slices, one_ahead(self.tokenizer.pack, slices), strict=True):
            for rows, batch in self.batches(packed):
                for row, output in zip(rows, self.network(batch), strict=False):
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
        if self._on_gpu:  # each new shape is compiled, which costs more than padding does
            return max(32, 1 << (tokens - 1).bit_length())
        return tokens + -tokens % (4 if tokens < 64 else 8)


def one_ahead(prepare: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """`map`, preparing the next item in a thread while the caller works on this one."""
    with ThreadPoolExecutor(1) as thread:
        waiting = None
        for item in items:
            ready, waiting = waiting, thread.submit(prepare, item)
            if ready:
                yield ready.result()
        if waiting:
            yield waiting.result()


def _build_bert(source: EncoderSource) -> "keras.Model":
    from pan_common.bert import build_bert

    return build_bert(source)


def _tuned_network(source: EncoderSource) -> Network:
    from pan_common import bert_export, exports

    bert = cache(lambda: _build_bert(source))
    identity = f"{source.identity} {source.layers} {source.pooling}"

    def export_rounded(weight_bits: int) -> "exports.ov.Model":
        return bert_export.export_int8(bert(), source, weight_bits)

    if not source.int8:
        floats = exports.cached(identity, lambda: bert_export.export_float(bert(), source))
        return exports.compile_network(floats, allow_bfloat16=True, kernels=100)
    # Without VNNI, products are summed in 16 bits, which 8-bit weights would overflow.
    # Both exports are kept, since a cache made on one processor may be used on another.
    rounded = {bits: exports.cached(f"{identity} {bits}", partial(export_rounded, bits)) for bits in (7, 8)}
    return exports.compile_network(rounded[8 if has_vnni() else 7])
