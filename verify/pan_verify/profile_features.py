"""What the head of `best` and `fast` is told about a pair."""

from collections.abc import Mapping

import numpy as np

from pan_verify.space import Profiles, Space

Features = dict[str, np.ndarray]

INPUTS = ("likeness", "context")


def pair_features(
    spaces: Mapping[str, Space],
    profiles: Mapping[str, Profiles],
    lengths: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> Features:
    """`first` and `second` are rows of the profiles and the lengths."""
    compared = [
        space.compare(profiles[name][first], profiles[name][second]) for name, space in spaces.items()
    ]
    likenesses, contexts = zip(*compared, strict=True)
    log_lengths = np.sort(np.log(np.stack([lengths[first], lengths[second]], 1)))
    return {
        "likeness": np.concatenate(likenesses, 1, dtype=np.float32),
        "context": np.concatenate([*contexts, log_lengths], 1, dtype=np.float32),
    }
