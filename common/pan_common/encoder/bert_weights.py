"""BERT's weights, read without Keras. The tests hold them to those of keras-nlp's model."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from safetensors import SafetensorError, safe_open

from pan_common.encoder.source import TUNED_WEIGHTS, EncoderSource
from pan_common.encoder.updates import updated
from pan_common.io.errors import PanError

# Each part's name in keras-nlp and in Hugging Face's file. A model folder numbers a layer's in this order.
_TABLES = {"token_embedding": "word", "position_embedding": "position", "segment_embedding": "token_type"}
_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attention_output": "attention.output.dense",
    "self_attention_layer_norm": "attention.output.LayerNorm",
    "feedforward_layer_norm": "output.LayerNorm",
    "feedforward_intermediate_dense": "intermediate.dense",
    "feedforward_output_dense": "output.dense",
}

BertWeights = dict[str, list[np.ndarray]]
"""By part, as `transformer_layer_0/query`: a table, a scale and an offset, or a kernel and a bias.
A kernel has a row for each input."""


def read_bert_weights(source: EncoderSource) -> BertWeights:
    """Up to the last layer that is read, with what fine-tuning changed."""
    file, parts = source.files[-1], list(_parts(max(source.layers)))
    with suppress(ImportError):
        import ml_dtypes  # noqa: F401  # it comes with Keras, and lets NumPy read bfloat16
    try:
        with safe_open(file, "numpy") as opened:
            names = opened.keys()
            if file.name == TUNED_WEIGHTS:
                arrays = {name: opened.get_tensor(name) for _, _, own in parts for name in own}
            else:
                arrays = {
                    name: _transposed_if(len(own) == 2, opened.get_tensor(_find(names, published, place)))
                    for _, published, own in parts
                    for place, name in enumerate(own)
                }
    except (OSError, TypeError, ValueError, SafetensorError) as error:
        raise PanError(f"{file} does not hold usable BERT weights: {error}") from error
    arrays = updated(arrays, source.updates)
    return {part: _flat([arrays[name] for name in own]) for part, _, own in parts}


def _parts(depth: int) -> Iterator[tuple[str, str, list[str]]]:
    """Each part, its name in Hugging Face's file, and the names of its arrays in a model folder."""
    for table, published in _TABLES.items():
        yield table, f"embeddings.{published}_embeddings", [f"{table}/0"]
    norm = "embeddings_layer_norm"
    yield norm, "embeddings.LayerNorm", [f"{norm}/0", f"{norm}/1"]
    for index in range(depth):
        layer = f"transformer_layer_{index}"
        for place, (part, published) in enumerate(_PARTS.items()):
            stored = [f"{layer}/{2 * place}", f"{layer}/{2 * place + 1}"]
            yield f"{layer}/{part}", f"encoder.layer.{index}.{published}", stored


def _find(names: list[str], part: str, place: int) -> str:
    """Files differ in a prefix such as `bert.`, and in what they call a norm's two arrays."""
    endings = tuple(f".{part}.{array}" for array in (("weight", "gamma"), ("bias", "beta"))[place])
    if found := [name for name in names if f".{name}".endswith(endings)]:
        return min(found, key=len)
    raise ValueError(f"it lacks {endings[0][1:]}")


def _transposed_if(condition: bool, array: np.ndarray) -> np.ndarray:
    return array.T if condition else array


def _flat(arrays: list[np.ndarray]) -> list[np.ndarray]:
    """keras-nlp gives the attention's heads an axis of their own."""
    first, *rest = (np.asarray(array, np.float32) for array in arrays)
    return [first.reshape(-1, rest[0].size) if rest and first.ndim > 1 else first, *map(np.ravel, rest)]
