"""Every pair's likelihood ratio as a shade, in the tree's order."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from pan_common.reports.plots import shade_paths
from pan_verify.reports.pictures.selection import Selection

# The least likelihood ratio of each shade, its opacity and its legend.
STEPS = (
    (1_000, 1.0, "1,000 or more"),
    (10, 0.7, "10 to 1,000"),
    (1, 0.4, "1 to 10"),
    (1 / 10, 0.2, "1/10 to 1"),
    (0, 0.0, "under 1/10"),
)


@dataclass(frozen=True, slots=True)
class HeatMap:
    """A cell is one unit wide."""

    shades: list[tuple[float, str]]
    legend: list[tuple[float, str]]
    uncompared: str
    outlines: str
    """Of the groups."""


def shades_of(drawn: Selection) -> np.ndarray:
    ratios = np.exp(drawn.ratios)
    shades = np.select([ratios >= least for least, _, _ in STEPS], [opacity for _, opacity, _ in STEPS])
    return np.where(drawn.ratios == 0, 0, shades)


def heat_map(drawn: Selection) -> HeatMap:
    uncompared = drawn.ratios == 0
    np.fill_diagonal(uncompared, False)
    outlines, start = "", 0
    for number, rows in groupby(drawn.numbers):
        size = len(list(rows))
        if number:
            outlines += f"M{start} {start}h{size}v{size}h-{size}z"
        start += size
    return HeatMap(
        shade_paths(shades_of(drawn)),
        [(opacity, legend) for _, opacity, legend in STEPS],
        "".join(path for _, path in shade_paths(uncompared.astype(float))),
        outlines,
    )
