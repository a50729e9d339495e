"""What fine-tuning changed in BERT, which is far smaller than BERT.

Under a weight's name lies its replacement. Under the name with `DOWN` and `UP` lie two factors, whose
product is added to it.
"""

from collections.abc import Mapping

import numpy as np

DOWN, UP = "/down", "/up"

Arrays = Mapping[str, np.ndarray]


def updated(weights: Arrays, updates: Arrays) -> dict[str, np.ndarray]:
    found = {name: updates.get(name, array) for name, array in weights.items()}
    for name, array in found.items():
        if name + UP in updates:
            product = np.matmul(updates[name + DOWN], updates[name + UP], dtype=np.float32)
            found[name] = array + product.reshape(array.shape)
    return found


def in_turn(earlier: Arrays, later: Arrays) -> dict[str, np.ndarray]:
    """One set of updates that does what these two do, one after the other."""
    replaced = {name + factor for name in later for factor in (DOWN, UP)}
    found = {name: array for name, array in earlier.items() if name not in replaced}
    for name, array in later.items():
        is_added = name in found and name.endswith((DOWN, UP))
        found[name] = np.concatenate([found[name], array], int(name.endswith(DOWN))) if is_added else array
    return found
