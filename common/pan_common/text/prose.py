"""Tells running text from logs, tables and the like, whose likeness is their format's."""

import unicodedata
import zlib

import numpy as np

from pan_common.text.characters import CharacterTable

# Fewer than one in a thousand of the training texts falls below either.
_LEAST_LETTERS = 0.75  # of the characters, spaces apart
_LEAST_BYTES = 0.3  # for each character, once compressed
_SAMPLE_LENGTH = 1500

_IS_LETTER = CharacterTable(lambda sign: 1 + (unicodedata.category(sign)[0] in "LM"))


def is_prose(text: str) -> bool:
    """Of a clean text. Two of three samples must pass, so one table cannot decide."""
    if (last := len(text) - _SAMPLE_LENGTH) <= 0:
        return _passes(text)
    first, second = _passes(text[:_SAMPLE_LENGTH]), _passes(text[last:])
    return first if first == second else _passes(text[last // 2 : last // 2 + _SAMPLE_LENGTH])


def _passes(sample: str) -> bool:
    letters = int(np.count_nonzero(_IS_LETTER.of(sample) > 1))
    return letters >= _LEAST_LETTERS * (len(sample) - sample.count(" ")) and (
        len(zlib.compress(sample.encode())) >= _LEAST_BYTES * len(sample)
    )
