"""The one tokenizer of every runtime, and padding."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tokenizers

from pan_common.io.errors import PanError

MAX_TOKENS = 256
_MAX_CHARACTERS = 32 * MAX_TOKENS  # more than can fit; spares the tokenizer the rest of a huge unit

_CASE_MARK = "^"
# A word and what makes it a sentence's first. Later ones in small letters are passed over, for speed.
_WORD = re.compile(r"(?:(^\W{,4}|[.?!]\W{,3}\s\W{,3})|(?![a-hj-z]|i[a-z])(?<![^\W\d_]))([^\W\d_]+)")

TextOrPair = str | tuple[str, str]


class Packed(NamedTuple):
    """`[CLS] a [SEP]` or `[CLS] a [SEP] b [SEP]`."""

    token_ids: list[int]
    segment_ids: list[int]


class Tokenizer:
    def __init__(self, folder: Path, marks_case: bool = False) -> None:
        self._marks_case = marks_case
        file = folder / "tokenizer.json"
        try:
            self._encode_batch = _batch_encoder(tokenizers.Tokenizer.from_file(str(file)))
        except Exception as error:  # the library raises the base class
            raise PanError(f"{file} is not a usable tokenizer: {error}") from error

    def pack(self, inputs: Sequence[TextOrPair]) -> list[Packed]:
        """A pair that is too long loses tokens from the end of its longer side."""
        ready = [self._ready(i) if isinstance(i, str) else tuple(map(self._ready, i)) for i in inputs]
        return [Packed(encoding.ids, encoding.type_ids) for encoding in self._encode_batch(ready)]

    def _ready(self, text: str) -> str:
        return with_case_marks(text[:_MAX_CHARACTERS]) if self._marks_case else text[:_MAX_CHARACTERS]


def with_case_marks(text: str) -> str:
    """One mark before a word that has or lacks a capital against the rule, and two before one in capitals."""

    def marked(match: re.Match[str]) -> str:
        opening, word = match.groups()
        is_usual = word[0].isupper() == (opening is not None or word.lower() == "i")
        marks = 2 if len(word) > 1 and word.isupper() else 0 if is_usual else 1
        return f"{opening or ''}{_CASE_MARK * marks}{word}"

    return _WORD.sub(marked, text)


def _batch_encoder(tokenizer: Any) -> Callable[[list[Any]], list[Any]]:
    """Truncated and unpadded. With `encode_special_tokens`, a "[SEP]" that the author typed stays text."""
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0 on
        settings = {"padding": None, "truncation": tokenizers.Truncation(MAX_TOKENS)}
        return partial(tokenizer.compile().encode_batch, encode_special_tokens=True, **settings)
    tokenizer.encode_special_tokens = True  # in the versions that transformers allows
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer.encode_batch


def gpu_length(tokens: int) -> int:
    """Each new shape is compiled there, which costs more than padding does."""
    return max(32, 1 << (tokens - 1).bit_length())


def pad(inputs: Sequence[Packed], length: int = MAX_TOKENS) -> dict[str, np.ndarray]:
    """BERT's three inputs."""
    token_ids, segment_ids, padding_mask = np.zeros((3, len(inputs), length), np.int32)
    for row, packed in enumerate(inputs):
        end = len(packed.token_ids)
        token_ids[row, :end], segment_ids[row, :end], padding_mask[row, :end] = *packed, 1
    return {"token_ids": token_ids, "segment_ids": segment_ids, "padding_mask": padding_mask}
