"""The tree, on its side: a row for each text, and later joins further right."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from pan_common.reports.plots import Axis, Point
from pan_verify.casework.comparison import LARGEST_RATIO
from pan_verify.collection_results import TREE_TOP
from pan_verify.reports.pictures.selection import Selection


class Fork(NamedTuple):
    upper: Point
    lower: Point
    x: float
    number: int
    """Of the group that both branches are in, or 0."""

    support: float


@dataclass(frozen=True, slots=True)
class Dendrogram:
    """Across in per cent, and down in rows."""

    forks: list[Fork]
    cut: float
    ticks: list[tuple[float, str]]

    def paths(self, across: float = 100, step: float = 1) -> dict[int, str]:
        """By the forks' numbers, for a picture of that width and that height of a row."""
        paths, scale = defaultdict[int, str](str), across / 100
        for (x1, y1), (x2, y2), x, number, _ in self.forks:
            paths[number] += f"M{x1 * scale:g} {y1 * step:g}H{x * scale:g}V{y2 * step:g}H{x2 * scale:g}"
        return dict(paths)

    @property
    def supports(self) -> list[tuple[float, float, int]]:
        """Where each is written, and its value in per cent."""
        tried = (fork for fork in self.forks if not math.isnan(fork.support))
        return [(fork.x, (fork.upper[1] + fork.lower[1]) / 2, round(100 * fork.support)) for fork in tried]


def dendrogram(drawn: Selection, cut: float) -> Dendrogram:
    reach = math.log(LARGEST_RATIO)
    ticks = [
        (TREE_TOP - reach, f"{LARGEST_RATIO:,}"),
        (TREE_TOP, "1"),
        (TREE_TOP + reach, f"1/{LARGEST_RATIO:,}"),
    ]
    cut = min(max(cut, 0), 2 * TREE_TOP)
    heights = [cut, *(join.height for join in drawn.joins)]
    axis = Axis("", min(*heights, ticks[0][0]) - 1, max(*heights, ticks[-1][0] + 1) + 1)
    ends = [((0.0, row + 0.5), number) for row, number in enumerate(drawn.numbers)]
    forks = []
    for join in drawn.joins:
        (upper, first), (lower, second) = ends[join.upper], ends[join.lower]
        forks.append(
            Fork(upper, lower, axis.place(join.height), first if first == second else 0, join.support)
        )
        ends.append(((forks[-1].x, round((upper[1] + lower[1]) / 2, 2)), forks[-1].number))
    return Dendrogram(forks, axis.place(cut), [(axis.place(height), label) for height, label in ticks])
