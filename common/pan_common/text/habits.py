"""A text's habits: runs of characters, words, and the frames that its small words form."""

import struct
from collections.abc import Sequence

import numpy as np

from pan_common.text.ngrams import TOKEN, code_points, ngram_hashes, token_code, token_codes, tokens_of

View = tuple[str, int]
"""What is counted ("characters", "words" or "frames"), and how many of them in a row."""

BUCKET_BITS = 23
SMALL_WORDS = 250

_THREE_CODES = struct.Struct("<3Q")
_ENDINGS = "ing", "ed", "ly", "'s", "s"
_MOST_TOKENS = 1 << 17
_NO_CODE = np.uint64(1 << 63)


def word_codes(text: str) -> np.ndarray:
    return token_codes(tokens_of(text.lower()))


def view_buckets(text: str, views: Sequence[View], small_words: np.ndarray) -> list[np.ndarray]:
    """For each view, the bucket of each of the text's n-grams in order."""
    packed = np.frombuffer(b"".join(map(_CODES.__getitem__, tokens_of(text))), "<u8")
    words, whole, blanked = packed.reshape(-1, 3).T
    ordered = np.sort(np.append(small_words, _NO_CODE))
    frames = np.where(ordered[ordered.searchsorted(words)] == words, whole, blanked)
    codes = {"characters": code_points(text), "words": words, "frames": frames}
    shift = np.uint64(64 - BUCKET_BITS)
    return [(ngram_hashes(codes[kind], size) >> shift).astype(np.int32) for kind, size in views]


def column_table(buckets: np.ndarray) -> np.ndarray:
    """For each bucket its column plus one, or 0."""
    table = np.zeros(1 << BUCKET_BITS, np.min_scalar_type(len(buckets)))
    table[buckets] = np.arange(1, len(buckets) + 1)
    return table


def wordings(
    text: str, views: Sequence[View], small_words: np.ndarray, table: np.ndarray
) -> dict[int, tuple[str, str]]:
    """The kind and the wording of each column that a clean text uses. Frames have no wording."""
    spans = [match.span() for match in TOKEN.finditer(text)]
    names = {}
    for (kind, size), view in zip(views, view_buckets(text, views, small_words), strict=True):
        for column, at in zip(*np.unique(table[view], return_index=True), strict=True):
            if column and kind == "characters":
                names[int(column) - 1] = kind, text[at : at + size]
            elif column and kind == "words":
                names[int(column) - 1] = kind, text[spans[at][0] : spans[at + size - 1][1]].lower()
    return names


class _Codes(dict[str, bytes]):
    """Each token's as a word, in a frame if it is a small word, and in a frame if it is not."""

    def __missing__(self, token: str) -> bytes:
        if len(self) >= _MOST_TOKENS:
            self.clear()
        codes = self[token] = _THREE_CODES.pack(
            *map(token_code, (token.lower(), f" {token}", f" {_blank(token)}"))
        )
        return codes


_CODES = _Codes()


def _blank(token: str) -> str:
    """What a frame keeps of a word that may be topical."""
    if not token[0].isalnum():
        return token
    if not token[0].islower():
        return "9*" if token[0].isdigit() else "A*"
    if not token.endswith(_ENDINGS):
        return "**"
    return next(f"*{ending}" for ending in _ENDINGS if token.endswith(ending))
