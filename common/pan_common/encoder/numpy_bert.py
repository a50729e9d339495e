"""BERT in NumPy, for an install without OpenVINO. The tests hold it to the vectors of keras-nlp's model.

In the shapes, B is the batch, T its tokens, W BERT's width and H its heads.
"""

from collections.abc import Mapping

import numpy as np

from pan_common.encoder.bert_weights import read_bert_weights
from pan_common.encoder.source import EncoderSource, read_architecture

_GELU_ROWS = 32  # few enough to stay in the processor's cache through all its steps


class NumpyBert:
    def __init__(self, source: EncoderSource) -> None:
        self._source, self._weights = source, read_bert_weights(source)
        self._heads = read_architecture(source.folder)["num_attention_heads"]

    def __call__(self, batch: Mapping[str, np.ndarray]) -> np.ndarray:
        mask = batch["padding_mask"].astype(np.float32)  # (B, T)
        tokens, segments, positions = (
            self._weights[f"{name}_embedding"][0] for name in ("token", "segment", "position")
        )
        summed = tokens[batch["token_ids"]] + segments[batch["segment_ids"]] + positions[: mask.shape[1]]
        hidden = [self._normalized("embeddings_layer_norm", summed.reshape(mask.size, -1))]  # (B * T, W)
        for index in range(max(self._source.layers)):
            hidden.append(self._transformer(f"transformer_layer_{index}", hidden[-1], mask))
        read = [hidden[layer].reshape(summed.shape) for layer in self._source.layers]
        if self._source.pooling == "mean":
            shares = (mask / mask.sum(1, keepdims=True))[:, None]  # (B, 1, T)
            return np.concatenate([shares @ vectors for vectors in read], -1)[:, 0]
        vectors = np.mean(read, 0)
        return vectors[:, 0] if self._source.pooling == "cls" else vectors

    def _transformer(self, name: str, rows: np.ndarray, mask: np.ndarray) -> np.ndarray:
        attended = self._dense(f"{name}/attention_output", self._attention(name, rows, mask))
        rows = self._normalized(f"{name}/self_attention_layer_norm", rows + attended)
        expanded = self._dense(f"{name}/feedforward_intermediate_dense", rows)
        for start in range(0, len(expanded), _GELU_ROWS):
            _apply_gelu(expanded[start : start + _GELU_ROWS])
        added = self._dense(f"{name}/feedforward_output_dense", expanded)
        return self._normalized(f"{name}/feedforward_layer_norm", rows + added)

    def _attention(self, name: str, rows: np.ndarray, mask: np.ndarray) -> np.ndarray:
        query, key, value = (
            self._dense(f"{name}/{part}", rows).reshape(*mask.shape, self._heads, -1).transpose(0, 2, 1, 3)
            for part in ("query", "key", "value")
        )  # (B, H, T, W / H)
        # Keys come first, since NumPy reduces far faster across rows than along them.
        scores = key @ (query * query.shape[-1] ** -0.5).swapaxes(2, 3)  # (B, H, T, T)
        scores += ((mask - 1) * 1e4)[:, None, :, None]
        scores -= scores.max(2, keepdims=True)
        shares = np.exp(scores, out=scores)
        attended = shares.swapaxes(2, 3) @ value / shares.sum(2)[..., None]
        return attended.transpose(0, 2, 1, 3).reshape(rows.shape)

    def _dense(self, name: str, rows: np.ndarray) -> np.ndarray:
        kernel, bias = self._weights[name]
        found = rows @ kernel
        found += bias
        return found

    def _normalized(self, name: str, rows: np.ndarray) -> np.ndarray:
        scale, offset = self._weights[name]
        rows = rows - rows.mean(1, keepdims=True)
        rows /= np.sqrt(np.vecdot(rows, rows)[:, None] / rows.shape[1] + 1e-12)
        rows *= scale
        rows += offset
        return rows


def _apply_gelu(x: np.ndarray) -> None:
    """By tanh, as keras-nlp has it."""
    x *= 0.5 + 0.5 * np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))
