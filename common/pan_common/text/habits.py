"""A text's habits: runs of characters, words, and the frames that its small words form."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from pan_common.text.code_set import CodeSet
from pan_common.text.ngrams import TOKEN, code_points, ngram_hashes
from pan_common.text.tokens import Tokens, edges_of

View = tuple[str, int]
"""What is counted ("characters", "words" or "frames"), and how many of them in a row."""

BUCKET_BITS = 23
SMALL_WORDS = 250

_TO_BUCKET = np.array(64 - BUCKET_BITS, np.uint64)


def word_codes(text: str) -> np.ndarray:
    return Tokens.of([text.lower()])[0].words


def view_buckets(text: str, views: Sequence[View], small_words: np.ndarray) -> list[np.ndarray]:
    """For each view, the bucket of each of the text's n-grams in order."""
    return [buckets.astype(np.int32) for buckets, _ in joint_buckets([text], views, small_words)]


def joint_buckets(
    texts: Sequence[str], views: Sequence[View], small_words: np.ndarray
) -> Iterator[tuple[np.ndarray, list[slice]]]:
    """For each view, the buckets of several texts in one array, and where each text's are in it."""
    tokens, edges = Tokens.of(texts)
    frames = np.where(_set_of(small_words.tobytes()).places(tokens.words), tokens.whole, tokens.blanked)
    codes = {"characters": code_points(" ".join(texts)), "words": tokens.words, "frames": frames}
    of_tokens, of_characters = list(pairwise(edges)), [(a, b - 1) for a, b in pairwise(edges_of(texts))]
    for kind, size in views:
        hashes = ngram_hashes(codes[kind], size)
        hashes >>= _TO_BUCKET
        spans = of_characters if kind == "characters" else of_tokens
        yield hashes.view(np.int64), [slice(start, max(end - size + 1, start)) for start, end in spans]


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


@lru_cache(64)
def _set_of(small_words: bytes) -> CodeSet:
    return CodeSet(np.frombuffer(small_words, np.uint64))
