"""What the head of `best` and `fast` is told about a pair."""

from collections.abc import Mapping

import numpy as np

from pan_verify.space import Profiles, Space, nearness

Features = dict[str, np.ndarray]

INPUTS = ("likeness", "context", "nearness", "coherence", "lengths")


def pair_features(
    spaces: Mapping[str, Space],
    profiles: Mapping[str, Profiles],
    lengths: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> Features:
    """`first` and `second` are rows of the profiles and the lengths."""
    sides = {name: (profiles[name][first], profiles[name][second]) for name in spaces}
    likenesses, contexts = zip(*(space.compare(*sides[name]) for name, space in spaces.items()), strict=True)
    features = {
        "likeness": np.concatenate(likenesses, 1),
        "context": np.concatenate(contexts, 1),
        "nearness": nearness(*sides["stylometry"]),
        "coherence": np.mean([side.coherence for side in sides["stylometry"]], 0),
        "lengths": np.sort(np.log(np.stack([lengths[first], lengths[second]], 1))),
    }
    return {name: array.astype(np.float32) for name, array in features.items()}
