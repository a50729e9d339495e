"""Curves of the share of likelihood ratios up to, or from, each value."""

from collections.abc import Sequence

import numpy as np

from pan_common.reports.plots import Point

DECADES = 3
_MOST_STEPS = 400


def cumulative(ratios: Sequence[float], falling: bool = False) -> list[Point]:
    """As steps, across a logarithmic axis of `DECADES` each way."""
    powers = np.sort(np.log10(ratios).clip(-DECADES, DECADES))
    steps = np.unique(powers[np.linspace(0, len(powers) - 1, _MOST_STEPS).round().astype(int)])
    shares = np.append(0, powers.searchsorted(steps, "right") / len(powers))
    across = np.array([-DECADES, *np.repeat(steps, 2), DECADES])
    return list(zip(across.tolist(), np.repeat(1 - shares if falling else shares, 2).tolist(), strict=True))
