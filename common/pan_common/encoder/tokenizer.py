"""The one tokenizer of every runtime, and padding."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tokenizers

from pan_common.io.errors import PanError

MAX_TOKENS = 256
_MAX_CHARACTERS = 32 * MAX_TOKENS  # more than can fit; spares the tokenizer the rest of a huge unit

TextOrPair = str | tuple[str, str]


class Packed(NamedTuple):
    """`[CLS] a [SEP]` or `[CLS] a [SEP] b [SEP]`."""

    token_ids: list[int]
    segment_ids: list[int]


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        file = folder / "tokenizer.json"
        try:
            self._encode_batch = _batch_encoder(tokenizers.Tokenizer.from_file(str(file)))
        except Exception as error:  # the library raises the base class
            raise PanError(f"{file} is not a usable tokenizer: {error}") from error

    def pack(self, inputs: Sequence[TextOrPair]) -> list[Packed]:
        """A pair that is too long loses tokens from the end of its longer side."""
        clipped = [
            item[:_MAX_CHARACTERS] if isinstance(item, str) else tuple(s[:_MAX_CHARACTERS] for s in item)
            for item in inputs
        ]
        return [Packed(encoding.ids, encoding.type_ids) for encoding in self._encode_batch(clipped)]


def _batch_encoder(tokenizer: Any) -> Callable[[list[Any]], list[Any]]:
    """Truncated and unpadded. With `encode_special_tokens`, a "[SEP]" that the author typed stays text."""
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0 on
        settings = {"padding": None, "truncation": tokenizers.Truncation(MAX_TOKENS)}
        return partial(tokenizer.compile().encode_batch, encode_special_tokens=True, **settings)
    tokenizer.encode_special_tokens = True  # in the versions that transformers allows
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer.encode_batch


def pad(inputs: Sequence[Packed], length: int = MAX_TOKENS) -> dict[str, np.ndarray]:
    """BERT's three inputs."""
    token_ids, segment_ids, padding_mask = np.zeros((3, len(inputs), length), np.int32)
    for row, packed in enumerate(inputs):
        end = len(packed.token_ids)
        token_ids[row, :end], segment_ids[row, :end], padding_mask[row, :end] = *packed, 1
    return {"token_ids": token_ids, "segment_ids": segment_ids, "padding_mask": padding_mask}
