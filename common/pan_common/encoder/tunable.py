"""BERT's layers, written for fine-tuning on a CPU.

keras-nlp's own work out a dense layer's whole gradient even for a low-rank update, and drop out each cell of
the attention. These start from its weights, and the tests hold them to its vectors.

In the shapes, B is the batch, T its tokens, W BERT's width and H its heads.
"""

from typing import Any

import numpy as np

from pan_common.artifacts.weights import arrays_of
from pan_common.encoder.bert import pooled
from pan_common.encoder.source import EncoderSource, TuningSettings
from pan_common.encoder.updates import DOWN, UP
from pan_common.runtime.keras_backend import keras, ops

_ATTENTION = ("query", "key", "value", "attention_output")
_FEEDFORWARD = ("feedforward_intermediate_dense", "feedforward_output_dense")
_NORMS = ("self_attention_layer_norm", "feedforward_layer_norm")
_LEARNING_EMBEDDINGS = ("segment_embedding", "embeddings_layer_norm")


def build_tunable(bert: keras.Model, source: EncoderSource, settings: TuningSettings) -> keras.Model:
    """`bert`'s function. With frozen layers, its inputs are their vectors as `lower`, and the mask."""
    inputs, vectors = bert.input, bert.get_layer("embeddings_layer_norm").output
    if frozen := settings.frozen_in(source):
        vectors = keras.Input(vectors.shape[1:], name="lower")
        inputs = {"lower": vectors, "padding_mask": inputs["padding_mask"]}
    for name in ("token_embedding", "position_embedding"):
        bert.get_layer(name).trainable = False
    outputs = {}
    for index in range(frozen, max(source.layers)):
        first_only = source.needs_first_token_only(index + 1)
        layer = _Transformer(bert.get_layer(f"transformer_layer_{index}"), settings, first_only)
        outputs[index + 1] = vectors = layer(vectors, inputs["padding_mask"])
    read = [outputs[layer] for layer in source.layers]
    return keras.Model(inputs, pooled(read, inputs["padding_mask"], source.pooling), name="bert")


def updates_of(tunable: keras.Model) -> dict[str, np.ndarray]:
    """All that has learnt, under the names of `bert`'s weights."""
    updates = {n: array for n, array in arrays_of(tunable).items() if n.startswith(_LEARNING_EMBEDDINGS)}
    for layer in tunable.layers:
        if isinstance(layer, _Transformer):
            updates |= layer.updates()
    return updates


class _Transformer(keras.layers.Layer):
    def __init__(self, layer: keras.Layer, settings: TuningSettings, first_only: bool) -> None:
        """With `first_only`, the other tokens are attended to, but get no output."""
        super().__init__(name=layer.name)
        self._first_only = first_only
        given = {"/".join(weight.path.split("/")[-2:]): weight.numpy() for weight in layer.weights}
        self._places = {part: (index, array.shape) for index, (part, array) in enumerate(given.items())}
        self._heads, self.dropout, self.own = layer.num_heads, keras.layers.Dropout(settings.dropout), {}
        for dense in (*_ATTENTION, *_FEEDFORWARD):
            bias = given[f"{dense}/bias"].ravel()
            kernel = given[f"{dense}/kernel"].reshape(-1, len(bias))
            self._add(f"{dense}/kernel", kernel, trainable=not settings.rank)
            self._add(f"{dense}/bias", bias, trainable=dense != "key")  # the softmax cancels that one
            if settings.rank:
                self.own[dense + DOWN] = self.add_weight((len(kernel), settings.rank), "lecun_normal")
                self.own[dense + UP] = self.add_weight((settings.rank, len(bias)), "zeros")
        for part in (f"{norm}/{kind}" for norm in _NORMS for kind in ("gamma", "beta")):
            self._add(part, given[part])
        self.built = True

    def _add(self, part: str, start: np.ndarray, trainable: bool = True) -> None:
        self.own[part] = self.add_weight(start.shape, lambda *_, **__: start, trainable=trainable)

    def updates(self) -> dict[str, np.ndarray]:
        found = {}
        for part, (index, shape) in self._places.items():
            name, dense = f"{self.name}/{index}", part.removesuffix("/kernel")
            if self.own[part].trainable:
                found[name] = self.own[part].numpy().reshape(shape)
            elif dense + UP in self.own:
                found |= {name + end: self.own[dense + end].numpy().astype(np.float16) for end in (DOWN, UP)}
        return found

    def compute_output_spec(self, vectors: Any, present: Any, training: bool = False) -> Any:
        return keras.KerasTensor(vectors.shape, self.compute_dtype)

    def call(self, vectors: Any, present: Any, training: bool = False) -> Any:
        batch, width = ops.shape(vectors)[0], self.own["query/bias"].shape[0]
        rows = vectors[:, 0] if self._first_only else ops.reshape(vectors, (-1, width))  # (B or B * T, W)
        query = self._dense(rows, "query") * (width // self._heads) ** -0.5
        padding = (ops.cast(present, query.dtype)[:, None] - 1) * 1e4  # (B, 1, T)
        attend = self._attend_from_first if self._first_only else self._attend
        attended = self._dense(ops.reshape(attend(query, vectors, padding), (-1, width)), _ATTENTION[3])
        rows = self._normalize(rows + self.dropout(attended, training=training), _NORMS[0])
        expanded = ops.gelu(self._dense(rows, _FEEDFORWARD[0]), approximate=True)
        added = self.dropout(self._dense(expanded, _FEEDFORWARD[1]), training=training)
        return ops.reshape(self._normalize(rows + added, _NORMS[1]), (batch, -1, width))

    def _attend(self, query: Any, vectors: Any, padding: Any) -> Any:
        """Shape (B, T, H, W / H)."""
        batch, width = ops.shape(vectors)[0], query.shape[-1]
        rows = ops.reshape(vectors, (-1, width))
        query, key, value = (
            ops.transpose(ops.reshape(own, (batch, -1, self._heads, width // self._heads)), (0, 2, 1, 3))
            for own in (query, self._dense(rows, "key"), self._dense(rows, "value"))
        )
        shares = ops.softmax(ops.einsum("bhqd,bhkd->bhqk", query, key) + padding[:, None])  # (B, H, T, T)
        return ops.transpose(ops.matmul(shares, value), (0, 2, 1, 3))

    def _attend_from_first(self, query: Any, vectors: Any, padding: Any) -> Any:
        """Shape (B, H, W / H). With one query, it is far cheaper to take that back through the keys' kernel,
        and to pool before the values', than to pass every token through both."""
        by_head = (-1, self._heads, query.shape[-1] // self._heads)
        keys, values = (ops.reshape(self._kernel(dense), by_head) for dense in ("key", "value"))
        wanted = ops.einsum("bhd,whd->bhw", ops.reshape(query, by_head), keys)
        scores = ops.einsum("bhw,btw->bht", wanted, vectors)
        attended = ops.einsum("bhw,whd->bhd", ops.matmul(ops.softmax(scores + padding), vectors), values)
        return attended + ops.reshape(self.own["value/bias"], by_head)

    def _kernel(self, dense: str) -> Any:
        kernel = self.own[f"{dense}/kernel"]
        if dense + UP in self.own:
            return kernel + ops.matmul(self.own[dense + DOWN], self.own[dense + UP])
        return kernel

    def _dense(self, rows: Any, dense: str) -> Any:
        found = ops.matmul(rows, self.own[f"{dense}/kernel"]) + self.own[f"{dense}/bias"]
        if dense + UP in self.own:
            found += ops.matmul(ops.matmul(rows, self.own[dense + DOWN]), self.own[dense + UP])
        return found

    def _normalize(self, rows: Any, norm: str) -> Any:
        centred = ops.cast(rows, "float32")  # half precision would overflow
        centred -= ops.mean(centred, -1, keepdims=True)
        centred *= ops.rsqrt(ops.mean(centred * centred, -1, keepdims=True) + 1e-12)
        return ops.cast(centred, rows.dtype) * self.own[f"{norm}/gamma"] + self.own[f"{norm}/beta"]
