"""What BBCG's head reads: the token vectors of a pair of units, as small integers."""

from collections.abc import Sequence

import numpy as np

from pan_common.encoder.tokenizer import MAX_TOKENS

LEVELS_PER_UNIT = 16  # a byte a number keeps the training cache to a quarter of float32's size
PADDED_LENGTHS = (48, 80, 128, MAX_TOKENS)


def to_levels(vectors: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(vectors * LEVELS_PER_UNIT, -127, 127)).astype(np.int8)


def padded_length(tokens: int) -> int:
    return next((length for length in PADDED_LENGTHS if tokens <= length), MAX_TOKENS)


def join(pairs: Sequence[Sequence[np.ndarray]], length: int) -> dict[str, np.ndarray]:
    """Each pair is two units' levels, of which the longer is cut to fit, or one matrix for both."""
    levels = np.zeros((len(pairs), length, pairs[0][0].shape[1]), np.int8)
    sides = np.zeros((len(pairs), length), np.int32)
    for row, parts in enumerate(pairs):
        room = max(length // 2, length - sum(map(len, parts[1:])))
        start = 0
        for side, part in enumerate(parts, 1):
            end = start + min(len(part), room)
            levels[row, start:end], sides[row, start:end] = part[: end - start], side
            start, room = end, length - end
    return {"levels": levels, "sides": sides}
