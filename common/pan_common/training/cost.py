"""Rough times on two CPU cores, which `make reproduce` announces."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # `--help` imports this module
    from pan_common.encoder.source import EncoderSettings


class Cost(NamedTuple):
    training_seconds: float
    answering_seconds: float


def encoder_seconds(
    encoder: "EncoderSettings | None", encoded_tokens: float = 0, tuned_tokens: float = 0
) -> float:
    """BERT-base's part of a run, from tokens a second measured on its 12 layers, and start-up."""
    if encoder is None:
        return 20
    encoding_rate, tuning_rate = 3000 if encoder.int8 else 2000, 200
    return 40 + (encoded_tokens / encoding_rate + tuned_tokens / tuning_rate) * max(encoder.layers) / 12
