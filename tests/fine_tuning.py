"""What a few steps of a paper's recipe must have done to the real BERT."""

from dataclasses import replace

import numpy as np
from safetensors import safe_open


def two_layers_of(recipe):
    """All twelve run the same code, and take minutes."""
    assert recipe.encoder.layers == (12,)
    return replace(recipe, encoder=replace(recipe.encoder, layers=(2,)))


def assert_learned(source, bert, losses):
    assert losses[-1] < losses[0]
    with safe_open(source.folder / "model.safetensors", "numpy") as published:
        for layer in (0, 1):
            before = published.get_tensor(f"bert.encoder.layer.{layer}.intermediate.dense.weight").T
            weights = bert.get_layer(f"transformer_layer_{layer}").weights
            (after,) = (weight.numpy() for weight in weights if tuple(weight.shape) == before.shape)
            assert 1e-6 < np.abs(after - before).max() < 1e-2
