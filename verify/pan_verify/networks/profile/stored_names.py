"""Format 1 finds weights by name, and some of its names are not those of the code."""

from collections.abc import Mapping

import numpy as np

_STORED = {
    "similarities": "likeness",
    "quality": "context",
    "distance_ratio": "nearness",
    "self_similarity": "coherence",
    "usual_self_similarity": "usual_coherence",
    "self_similarity_spread": "coherence_spread",
    "length_means": "centres",
    "nuisance_axes": "topic_axes",
    "shrinkage": "shrinks",
} | {
    f"{expert}_{layer}": f"{stored_expert}_{stored_layer}"
    for expert, stored_expert in (("in_domain", "keen"), ("out_of_domain", "cautious"))
    for layer, stored_layer in (
        ("condition", "setting"),
        ("scores", "evidence"),
        ("weights", "worth"),
        ("offset", "offset"),
    )
}


def from_stored(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    names = {stored: name for name, stored in _STORED.items()}
    return {
        "/".join(names.get(part, part) for part in key.split("/")): array for key, array in weights.items()
    }
