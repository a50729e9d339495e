"""What is measured of a pair of texts. Nothing here depends on their order.

The arguments of a function broadcast, so that one call measures a list of pairs or a table of them."""

import numpy as np

from pan_common.embedding.kinds import nearest

Statistics = dict[str, np.ndarray]

_ROWS_AT_ONCE = 100


def of_pairs(cosines: np.ndarray, first: np.ndarray, second: np.ndarray) -> Statistics:
    """`first` and `second` are from `Embedded.measures`."""
    self_similarity, log_length, log_norm = np.moveaxis((first + second) / 2, -1, 0)
    return {
        "cosine": cosines.astype(np.float32),
        "self_similarity": self_similarity,
        "log_length": log_length,
        "log_length_ratio": np.abs(first[..., 1] - second[..., 1]),
        "log_norm": log_norm,
    }


def among_kinds(first: np.ndarray, second: np.ndarray, corpora: np.ndarray) -> Statistics:
    """From `Kinds.likeness` and `Kinds.corpora`, the kind that is nearest to the two texts together, and how
    far they are from it."""
    likeness = (first + second) / 2
    place, signs = nearest(likeness.reshape(-1, *likeness.shape[-2:]))
    found = {
        "kind": corpora[place],
        "kinds": np.full(len(place), len(corpora)),
        "from_kind": signs[:, 0],
        "towards_other_kinds": signs[:, 1:].mean(1),
    }
    return {name: array.reshape(likeness.shape[:-2]) for name, array in found.items()}


def standings(cosines: np.ndarray) -> np.ndarray:
    """From texts' cosines with a cohort, along the last axis, to their level and variance there. Both come
    from the lower half, since any of the higher ones may be the same writer's."""
    cosines = cosines.astype(np.float32)
    levels = np.median(cosines, -1)
    return np.stack([levels, 2 * np.mean((cosines - levels[..., None]).clip(max=0) ** 2, -1)], -1)


def members_standings(table: np.ndarray) -> np.ndarray:
    """The same for the cohort's own texts, each among the rest."""
    found, size = [], len(table)
    for rows in np.array_split(np.arange(size), size // _ROWS_AT_ONCE + 1):
        found.append(standings(table[rows][rows[:, None] != np.arange(size)].reshape(len(rows), size - 1)))
    return np.concatenate(found)


def against_cohort(first: np.ndarray, second: np.ndarray, members: np.ndarray) -> Statistics:
    """All three are standings."""
    level, variance = np.moveaxis((first + second) / 2, -1, 0)
    return {
        "level": level,
        "variance": variance,
        "cohort_level": np.full_like(level, np.median(members[:, 0])),
        "cohort_size": np.full_like(level, len(members)),
    }
