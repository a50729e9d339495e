"""A Keras model's weights as named arrays, which is what safetensors stores."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pan_common.io.errors import PanError

if TYPE_CHECKING:
    import keras


def _named(model: "keras.Model") -> dict[str, "keras.Variable"]:
    # Keras's own paths number unnamed layers by how many the process has built so far.
    return {
        f"{layer.name}/{index}": weight
        for layer in model.layers
        for index, weight in enumerate(layer.weights)
    }


def arrays_of(model: "keras.Model") -> dict[str, np.ndarray]:
    """Every layer of `model` that has weights must have been given a name."""
    return {name: np.array(weight.numpy(), order="C") for name, weight in _named(model).items()}


def under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """One part of a model's weights, under the names that it has by itself."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {prefix + name: array for name, array in arrays.items()}


def array_of_names(names: Sequence[str]) -> np.ndarray:
    return np.frombuffer(json.dumps(list(names)).encode(), np.uint8)


def names_in(array: np.ndarray) -> list[str]:
    return json.loads(array.tobytes())


def assign(model: "keras.Model", arrays: Mapping[str, np.ndarray]) -> "keras.Model":
    for name, weight in _named(model).items():
        if name not in arrays or arrays[name].shape != tuple(weight.shape):
            raise PanError(f"The model is damaged: it has no weight {name} of shape {tuple(weight.shape)}.")
        weight.assign(arrays[name].astype(weight.dtype))
    return model
