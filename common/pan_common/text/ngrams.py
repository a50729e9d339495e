"""N-grams as 64-bit hashes, computed over whole arrays, so that no text is stored and none is slow."""

import re
import zlib
from functools import cache

import numpy as np

_INDIC = "\u0900-\u0963\u0966-\u0dff"  # with their vowel signs, which are no letters to `re`
_HIRAGANA, _KATAKANA, _HAN = "\u3041-\u309f", "\u30a1-\u30ff", "\u3400-\u9fff\U00020000-\U0003ffff"
OTHER_SCRIPTS = _INDIC + _HIRAGANA + _KATAKANA + _HAN

TOKEN = re.compile(rf"[^\W{OTHER_SCRIPTS}]+(?:'\w+)?|[{_INDIC}]+|[{_HIRAGANA}]+|[{_KATAKANA}]+|\S")
"""A word or a mark. Where there are no spaces, a run of one kana or a Han character stands for a word."""

_ASCII_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s\x1c-\x1f]", re.ASCII)  # the same on ASCII, and quicker

# As arrays, which NumPy need not convert at each step.
_MULTIPLIER = np.array(0x9E3779B97F4A7C15, np.uint64)
_LEFT, _RIGHT = np.array(7, np.uint64), np.array(57, np.uint64)  # a rotation


def tokens_of(text: str) -> list[str]:
    return (_ASCII_TOKEN if text.isascii() else TOKEN).findall(text)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)


def token_code(token: str) -> int:
    return zlib.crc32(token.encode(errors="replace")) + (1 << 32)


def token_codes(tokens: list[str]) -> np.ndarray:
    codes = {token: token_code(token) for token in set(tokens)}
    return np.fromiter(map(codes.__getitem__, tokens), np.uint64, len(tokens))


def ngram_hashes(codes: np.ndarray, size: int) -> np.ndarray:
    """The hash of each run of `size` codes, in order. Its high bits are the well-mixed ones."""
    count = max(len(codes) - size + 1, 0)
    hashes = codes[:count] ^ _seed(size)
    hashes *= _MULTIPLIER
    for offset in range(1, size):
        carried = hashes >> _RIGHT
        hashes <<= _LEFT
        hashes |= carried
        hashes *= _MULTIPLIER
        hashes ^= codes[offset : offset + count]
        hashes *= _MULTIPLIER
    return hashes


@cache
def _seed(size: int) -> np.ndarray:
    return np.array((size << int(_LEFT)) * int(_MULTIPLIER) % 2**64, np.uint64)
