"""Rounds dense layers to 8 bits. Ranges are fixed at export, so no input can affect another's result."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

# A few of BERT's channels are a hundred times wider than the rest. Each channel gets its own step, which
# moves this share of the imbalance into the weights (SmoothQuant, Xiao et al. 2023).
_MIGRATION = 0.9
_HEADROOM = 1.3  # other text exceeds the sample's extremes


@dataclass(frozen=True)
class ActivationRange:
    """One value for each channel."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray

    @classmethod
    def of(cls, batches: Iterable[np.ndarray]) -> "ActivationRange":
        lows, highs, means = zip(*((rows.min(0), rows.max(0), rows.mean(0)) for rows in batches), strict=True)
        return cls(np.min(lows, 0), np.max(highs, 0), np.mean(means, 0))

    def split(self, starts: np.ndarray) -> list["ActivationRange"]:
        pieces = (np.split(values, starts) for values in (self.low, self.high, self.mean))
        return [ActivationRange(*piece) for piece in zip(*pieces, strict=True)]


def quantize_dense(
    seen: ActivationRange, kernels: list[np.ndarray], biases: list[np.ndarray], weight_bits: int
) -> tuple[np.ndarray, np.ndarray, list[tuple[np.ndarray, np.ndarray, np.ndarray]]]:
    """The inputs that levels 0 and 255 stand for, and each layer's int8 kernel, row scales and bias."""
    span = seen.high - seen.low
    span = np.maximum(span, np.median(span) + 1e-6)  # a channel that the sample left quiet may yet fire
    largest_weight = np.abs(np.concatenate(kernels)).max(0) + 1e-6
    step = span**_MIGRATION / largest_weight ** (1 - _MIGRATION)
    step *= (span / step).max() * _HEADROOM / 255
    # The spare levels go to each side in proportion: GELU's outputs grow upwards only.
    below = (seen.mean - seen.low + 1e-6) / (seen.high - seen.low + 2e-6)
    # 0 is a level, since most of GELU's outputs lie there and would all be rounded the same way.
    low = step * np.rint(seen.mean / step - 255 * below)

    layers = []
    for kernel, bias in zip(kernels, biases, strict=True):
        scale = np.abs(kernel * step).max(1, keepdims=True) / (2 ** (weight_bits - 1) - 1) + 1e-12
        rounded = np.rint(kernel * step / scale)
        # Exact at the mean input, so that rounding adds noise but no drift.
        offset = bias + kernel @ seen.mean - (rounded * scale) @ ((seen.mean - low) / step)
        layers.append((np.ascontiguousarray(rounded, np.int8), scale, offset))
    return low, low + 255 * step, layers
