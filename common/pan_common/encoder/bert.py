"""BERT as a Keras model."""

from collections.abc import Sequence
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load_file

from pan_common import process
from pan_common.artifacts.weights import arrays_of, assign
from pan_common.encoder.source import TUNED_WEIGHTS, EncoderSource, Pooling
from pan_common.encoder.updates import updated
from pan_common.io.errors import PanError
from pan_common.runtime.keras_backend import keras, ops

with process.importing_tensorflow():
    from keras_nlp.models import BertBackbone


def build_bert(source: EncoderSource) -> keras.Model:
    """Token ids, segment ids and padding mask to the vectors that `source.pooling` describes."""
    weights = source.files[-1]
    is_tuned = weights.name == TUNED_WEIGHTS
    try:
        backbone = BertBackbone.from_preset(
            str(source.folder), load_weights=not is_tuned, num_layers=max(source.layers)
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise PanError(f"{weights} does not hold usable BERT weights: {error}") from error

    outputs = [backbone.transformer_layers[layer - 1].output for layer in source.layers]
    vectors = pooled(outputs, backbone.input["padding_mask"], source.pooling)
    model = keras.Model(backbone.input, vectors, name="bert")
    if is_tuned:
        assign(model, load_file(weights))
    if source.updates:
        assign(model, updated(arrays_of(model), source.updates))
    return model


def pooled(outputs: Sequence[Any], padding_mask: Any, pooling: Pooling) -> Any:
    """Of the token vectors of the layers that are read."""
    if pooling == "mean":
        mask = ops.cast(padding_mask, "float32")[:, :, None]
        return ops.sum(ops.concatenate(outputs, -1) * mask, 1) / ops.maximum(ops.sum(mask, 1), 1)
    vectors = sum(outputs[1:], outputs[0]) / len(outputs)
    return vectors[:, 0] if pooling == "cls" else vectors
