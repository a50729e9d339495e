"""Tells running text from logs, tables and the like, whose likeness is their format's."""

import unicodedata
import zlib
from collections import Counter

# Fewer than one in a thousand of the training texts falls below either.
_LEAST_LETTERS = 0.75  # of the characters, spaces apart
_LEAST_BYTES = 0.3  # for each character, once compressed
_SAMPLES, _SAMPLE_LENGTH = 3, 1500


def is_prose(text: str) -> bool:
    """Of a clean text that is not empty. Most samples must pass, so that one table does not decide."""
    starts = [max(len(text) - _SAMPLE_LENGTH, 0) * n // (_SAMPLES - 1) for n in range(_SAMPLES)]
    passed = {start: _passes(text[start : start + _SAMPLE_LENGTH]) for start in set(starts)}
    return 2 * sum(map(passed.__getitem__, starts)) > _SAMPLES


def _passes(sample: str) -> bool:
    counts = Counter(sample.replace(" ", ""))
    letters = sum(count for sign, count in counts.items() if unicodedata.category(sign)[0] in "LM")
    return letters >= _LEAST_LETTERS * counts.total() and (
        len(zlib.compress(sample.encode())) >= _LEAST_BYTES * len(sample)
    )
