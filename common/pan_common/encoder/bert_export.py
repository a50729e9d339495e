"""Exports BERT to OpenVINO, in floats or int8.

This writes BERT's layers a second time, in OpenVINO's own operations, so it needs no Keras.
keras-nlp's general export is about as fast in floats, but OpenVINO does not quantise its einsums, and int8
is where the speed is: `make bench` has a row for it. The float graph costs nothing more, since the int8
ranges are observed on it. The tests hold both to the vectors of keras-nlp's model.
"""

from dataclasses import replace
from importlib.resources import files

import numpy as np

from pan_common.encoder.bert_weights import BertWeights
from pan_common.encoder.quantization import ActivationRange, quantize_dense
from pan_common.encoder.source import EncoderSource, read_architecture
from pan_common.encoder.tokenizer import pad
from pan_common.runtime.openvino_backend import compile_network, ov

op = ov.opset13


def export_float(weights: BertWeights, source: EncoderSource) -> ov.Model:
    graph = _Graph(weights, source, ranges={})
    return ov.Model([graph.output], graph.inputs)


def export_int8(
    weights: BertWeights, source: EncoderSource, ranges: dict[str, ActivationRange], vnni: bool
) -> ov.Model:
    """For a processor with VNNI, or for one without."""
    graph = (_Graph if vnni else _GraphWithoutVnni)(weights, source, ranges)
    return ov.Model([graph.output], graph.inputs)


def observe_ranges(weights: BertWeights, source: EncoderSource) -> dict[str, ActivationRange]:
    """What enters each dense layer on a model-written sample of text, alone and in pairs."""
    lines = files("pan_common.encoder").joinpath("quantization_sample.txt").read_text("utf-8").splitlines()
    graph = _Graph(weights, replace(source, pooling="tokens"), ranges={})
    probe = ov.Model([op.concat(list(graph.dense_inputs.values()), 1)], graph.inputs)
    network = compile_network(probe)
    samples = source.tokenizer().pack([*lines[::2], *zip(lines[1::2], lines[3::2], strict=False)])
    seen = ActivationRange.of(network(pad([sample], len(sample.token_ids))) for sample in samples)
    ends = np.cumsum(
        [node.get_output_partial_shape(0)[1].get_length() for node in graph.dense_inputs.values()]
    )
    return dict(zip(graph.dense_inputs, seen.split(ends[:-1]), strict=True))


def _floats(values: np.ndarray | float) -> ov.Node:
    return op.constant(np.ascontiguousarray(values, np.float32))


class _Graph:
    """Tokens are rows of one matrix, as OpenVINO quantises channel by channel only in two dimensions."""

    _WEIGHT_BITS = 8

    def __init__(
        self, weights: BertWeights, source: EncoderSource, ranges: dict[str, ActivationRange]
    ) -> None:
        self._weights, self._ranges = weights, ranges
        self._heads = read_architecture(source.folder)["num_attention_heads"]
        self.dense_inputs: dict[str, ov.Node] = {}
        self.inputs = [
            op.parameter([-1, -1], np.int32, name=name)
            for name in ("token_ids", "segment_ids", "padding_mask")
        ]
        self._shape = op.shape_of(self.inputs[0], "i64")
        mask = op.convert(self.inputs[2], np.float32)
        self._attention_bias = op.unsqueeze((mask - _floats(1)) * _floats(1e4), [1, 2])

        hidden = [self._embed()]
        for index in range(max(source.layers)):
            first_only = source.needs_first_token_only(index + 1)
            hidden.append(self._transformer(hidden[-1], f"transformer_layer_{index}", first_only))
        read = [self._unflatten(hidden[layer], self._width) for layer in source.layers]
        if source.pooling == "mean":
            shares = op.unsqueeze(mask / op.reduce_sum(mask, [1], True), 2)
            self.output = op.reduce_sum(op.concat(read, 2) * shares, [1], False)
        else:
            tokens = sum(read[1:], read[0]) / _floats(len(read))
            self.output = op.gather(tokens, 0, 1) if source.pooling == "cls" else tokens

    def _unflatten(self, rows: ov.Node, *sizes: int) -> ov.Node:
        shape = [op.gather(self._shape, [0], 0), op.constant(np.array([-1, *sizes], np.int64))]
        return op.reshape(rows, op.concat(shape, 0), False)

    def _embed(self) -> ov.Node:
        tokens, segments, positions = (
            self._weights[f"{name}_embedding"][0] for name in ("token", "segment", "position")
        )
        self._width = tokens.shape[1]
        indices = self.inputs[0], self.inputs[1], op.range(0, op.gather(self._shape, 1, 0), 1, "i32")
        rows = [
            op.gather(_floats(t), i, 0) for t, i in zip((tokens, segments, positions), indices, strict=True)
        ]
        summed = op.reshape(rows[0] + rows[1] + rows[2], [-1, self._width], False)
        return self._normalize(summed, *self._weights["embeddings_layer_norm"])

    def _transformer(self, rows: ov.Node, name: str, first_only: bool) -> ov.Node:
        def dense(x: ov.Node, *parts: str) -> list[ov.Node]:
            kernels, biases = zip(*(self._weights[f"{name}/{part}"] for part in parts), strict=True)
            return self._dense(f"{name}/{parts[0]}", x, [kernel.T for kernel in kernels], list(biases))

        def normalize(x: ov.Node, part: str) -> ov.Node:
            return self._normalize(x, *self._weights[f"{name}/{part}_layer_norm"])

        query, key, value = (
            op.transpose(
                self._unflatten(self._leave(x), self._heads, self._width // self._heads), [0, 2, 1, 3]
            )
            for x in dense(self._enter(rows), "query", "key", "value")
        )
        if first_only:
            query, rows = op.gather(query, [0], 2), op.gather(self._unflatten(rows, self._width), 0, 1)
        attended = op.scaled_dot_product_attention(query, key, value, self._attention_bias)
        attended = op.reshape(op.transpose(attended, [0, 2, 1, 3]), [-1, self._width], False)
        rows = normalize(
            rows + self._leave(dense(self._enter(attended), "attention_output")[0]), "self_attention"
        )
        expanded = op.gelu(dense(self._enter(rows), "feedforward_intermediate_dense")[0], "tanh")
        return normalize(rows + self._leave(dense(expanded, "feedforward_output_dense")[0]), "feedforward")

    def _dense(
        self, name: str, x: ov.Node, kernels: list[np.ndarray], biases: list[np.ndarray]
    ) -> list[ov.Node]:
        """Dense layers that share an input, which is quantised once for all of them."""
        self.dense_inputs[name] = x
        if name not in self._ranges:
            return [
                op.matmul(x, _floats(k), False, True) + _floats(b)
                for k, b in zip(kernels, biases, strict=True)
            ]
        low, high, layers = quantize_dense(self._ranges[name], kernels, biases, self._WEIGHT_BITS)
        levels = op.fake_quantize(
            x, self._by_channel(low), self._by_channel(high), _floats(0), _floats(255), 256
        )
        return [
            self._product(levels, kernel, scale) + self._by_channel(bias) for kernel, scale, bias in layers
        ]

    def _enter(self, rows: ov.Node) -> ov.Node:
        """To the layout that dense layers take and give."""
        return rows

    def _leave(self, x: ov.Node) -> ov.Node:
        return x

    def _by_channel(self, values: np.ndarray) -> ov.Node:
        return _floats(values[None])

    def _product(self, levels: ov.Node, kernel: np.ndarray, scale: np.ndarray) -> ov.Node:
        return op.matmul(levels, op.convert(op.constant(kernel), np.float32) * _floats(scale), False, True)

    @staticmethod
    def _normalize(rows: ov.Node, gamma: np.ndarray, beta: np.ndarray) -> ov.Node:
        return op.mvn(rows, [-1], True, 1e-12, "inside_sqrt") * _floats(gamma) + _floats(beta)


class _GraphWithoutVnni(_Graph):
    """Dense layers as 1×1 convolutions over an image with a pixel for each token. With AVX2 alone, oneDNN has
    a fast int8 kernel for those, and for a matrix product only one that is no faster than float32."""

    _WEIGHT_BITS = 7  # products are summed in 16 bits, which 8-bit weights would overflow

    def _enter(self, rows: ov.Node) -> ov.Node:
        return op.transpose(op.reshape(rows, [1, -1, 1, self._width], False), [0, 3, 1, 2])

    def _leave(self, x: ov.Node) -> ov.Node:
        return op.reshape(op.transpose(x, [0, 2, 3, 1]), [-1, self._width], False)

    def _by_channel(self, values: np.ndarray) -> ov.Node:
        return _floats(values[None, :, None, None])

    def _product(self, levels: ov.Node, kernel: np.ndarray, scale: np.ndarray) -> ov.Node:
        weights = op.convert(op.constant(kernel[..., None, None]), np.float32) * _floats(
            scale[..., None, None]
        )
        return op.convolution(levels, weights, [1, 1], [0, 0], [0, 0], [1, 1])
