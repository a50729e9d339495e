"""The tree, on its side: a row for each text, and later joins further right."""

import math
from collections import defaultdict
from dataclasses import dataclass

from pan_common.reports.plots import Axis
from pan_verify.casework.comparison import LARGEST_RATIO
from pan_verify.collection_results import TREE_TOP
from pan_verify.reports.pictures.selection import Selection


@dataclass(frozen=True, slots=True)
class Dendrogram:
    """Across in per cent, and down in rows."""

    paths: dict[int, str]
    """By the number of the group that the branches are in, or 0."""

    cut: float
    ticks: list[tuple[float, str]]


def dendrogram(drawn: Selection, cut: float) -> Dendrogram:
    reach = math.log(LARGEST_RATIO)
    ticks = [
        (TREE_TOP - reach, f"{LARGEST_RATIO:,}"),
        (TREE_TOP, "1"),
        (TREE_TOP + reach, f"1/{LARGEST_RATIO:,}"),
    ]
    cut = min(max(cut, 0), 2 * TREE_TOP)
    heights = [cut, *(join.height for join in drawn.joins)]
    axis = Axis("", min(*heights, ticks[0][0] - 3) - 1, max(*heights, ticks[-1][0] + 3) + 1)
    ends = [(0.0, row + 0.5, number) for row, number in enumerate(drawn.numbers)]
    paths: dict[int, str] = defaultdict(str)
    for join in drawn.joins:
        (x1, y1, first), (x2, y2, second) = ends[join.upper], ends[join.lower]
        x, number = axis.place(join.height), first if first == second else 0
        paths[number] += f"M{x1:g} {y1:g}H{x:g}V{y2:g}H{x2:g}"
        ends.append((x, round((y1 + y2) / 2, 2), number))
    return Dendrogram(dict(paths), axis.place(cut), [(axis.place(height), label) for height, label in ticks])
