"""What the profile network's head is told about a pair."""

from collections.abc import Mapping

import numpy as np

from pan_common.training.features import Features
from pan_verify.networks.profile.space import Profiles, Space, distance_ratio

INPUTS = ("similarities", "quality", "distance_ratio", "self_similarity", "lengths")


def pair_features(
    spaces: Mapping[str, Space],
    profiles: Mapping[str, Profiles],
    lengths: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> Features:
    """`first` and `second` are rows of the profiles and the lengths."""
    sides = {name: (profiles[name][first], profiles[name][second]) for name in spaces}
    similarities, qualities = zip(
        *(space.compare(*sides[name]) for name, space in spaces.items()), strict=True
    )
    features = {
        "similarities": np.concatenate(similarities, 1),
        "quality": np.concatenate(qualities, 1),
        "distance_ratio": distance_ratio(*sides["stylometry"]),
        "self_similarity": np.mean([side.self_similarity for side in sides["stylometry"]], 0),
        "lengths": np.sort(np.log(np.stack([lengths[first], lengths[second]], 1))),
    }
    return {name: array.astype(np.float32) for name, array in features.items()}
