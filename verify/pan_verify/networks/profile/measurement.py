"""What a profile measures in a passage: how often it shows each habit, and its mean BERT vector."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pan_common.text.sentences import spread_fragments

if TYPE_CHECKING:
    from pan_common.encoder.encoder import Encoder


def root_rates(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """From counts of shape (passages, 2, habits) to rows for the whole and for each half.
    The root gives rare and common habits about the same noise."""
    halves = counts * (2000 / lengths).astype(np.float32)[:, None, None]
    return np.sqrt(np.concatenate([halves.mean(1, keepdims=True), halves], 1), dtype=np.float32)


def bert_vectors(encoder: "Encoder", texts: Sequence[str], most_fragments: int) -> np.ndarray:
    """Shape (texts, 1, width): the mean over fragments spread through each text."""
    samples = [spread_fragments(text, most_fragments) for text in texts]
    vectors = iter(encoder.encode([fragment for sample in samples for fragment in sample]))
    means = [np.average([next(vectors) for _ in sample], 0, [len(f) for f in sample]) for sample in samples]
    return np.array(means, np.float32)[:, None]
