"""N-grams as 64-bit hashes, computed over whole arrays, so that no text is stored and none is slow."""

import re
import zlib

import numpy as np

TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)


def token_codes(tokens: list[str]) -> np.ndarray:
    codes = {token: zlib.crc32(token.encode(errors="replace")) + (1 << 32) for token in set(tokens)}
    return np.fromiter(map(codes.__getitem__, tokens), np.uint64, len(tokens))


def ngram_hashes(codes: np.ndarray, size: int) -> np.ndarray:
    """The hash of each run of `size` codes, in order. Its high bits are the well-mixed ones."""
    count = max(len(codes) - size + 1, 0)
    hashes = np.full(count, size, np.uint64)
    for offset in range(size):
        hashes = (
            (hashes << np.uint64(7) | hashes >> np.uint64(57)) * _MULTIPLIER ^ codes[offset : offset + count]
        ) * _MULTIPLIER
    return hashes
