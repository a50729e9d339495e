"""A text's habits: runs of characters, words, and the frames that its small words form."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pan_common.text.ngrams import TOKEN, code_points, ngram_hashes, token_codes

View = tuple[str, int]
"""What is counted ("characters", "words" or "frames"), and how many of them in a row."""

BUCKET_BITS = 23
SMALL_WORDS = 250


def word_codes(text: str) -> np.ndarray:
    return token_codes(TOKEN.findall(text.lower()))


def view_buckets(text: str, views: Sequence[View], small_words: np.ndarray) -> list[np.ndarray]:
    """For each view, the bucket of each of the text's n-grams in order."""
    numbers: dict[str, int] = {}
    order = np.array([numbers.setdefault(token, len(numbers)) for token in TOKEN.findall(text)], int)
    words = token_codes([token.lower() for token in numbers])
    is_small = np.isin(words, small_words).tolist()
    frames = token_codes(
        [f" {t if small else _blank(t)}" for t, small in zip(numbers, is_small, strict=True)]
    )
    codes = {"characters": code_points(text), "words": words[order], "frames": frames[order]}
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


@lru_cache(1 << 16)
def _blank(token: str) -> str:
    """What a frame keeps of a word that may be topical."""
    if not token[0].isalnum():
        return token
    if not token[0].islower():
        return "9*" if token[0].isdigit() else "A*"
    return next((f"*{ending}" for ending in ("ing", "ed", "ly", "'s", "s") if token.endswith(ending)), "**")
