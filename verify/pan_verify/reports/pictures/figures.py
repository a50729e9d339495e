"""The same pictures as files of their own."""

import math
from collections.abc import Sequence

import numpy as np

from pan_common.io.spreadsheet import Row
from pan_common.reports.figures import Figure, label, matrix_figure, svg_of
from pan_verify.collection_results import TREE_TOP
from pan_verify.reports.pictures.dendrogram import dendrogram
from pan_verify.reports.pictures.heat_map import STEPS, shades_of
from pan_verify.reports.pictures.selection import Selection
from pan_verify.reports.pictures.text_map import text_map


def figures(drawn: Selection, names: Sequence[str], cut: float) -> dict[str, Figure]:
    """`names` are those of its rows."""
    found = {"dendrogram": _tree(drawn, names, cut), "heat-map": _heat_map(drawn, names)} if names[1:] else {}
    return found | ({"map": _map(drawn, names)} if names[2:] else {})


def _tree(drawn: Selection, names: Sequence[str], cut: float) -> Figure:
    context = {"title": "Dendrogram", "tree": dendrogram(drawn, cut), "names": list(map(label, names))}
    branches = [*names, *(f"join {number}" for number in range(1, len(names)))]
    rows: list[Row] = [
        (
            *(branches[place] for place in (len(names) + number, join.upper, join.lower)),
            round(TREE_TOP - join.height, 3),
            "" if math.isnan(join.support) else join.support,
        )
        for number, join in enumerate(drawn.joins)
    ]
    columns = "join", "first branch", "second branch", "mean log likelihood ratio", "support"
    return Figure(svg_of("pan_verify.reports", "dendrogram.svg", **context), columns, rows)


def _heat_map(drawn: Selection, names: Sequence[str]) -> Figure:
    ratios = np.where(drawn.ratios == 0, np.nan, np.exp(drawn.ratios))
    key = [(opacity, legend) for _, opacity, legend in STEPS]
    title = "Likelihood ratio of each pair, for one writer against two"
    return matrix_figure(title, ("Text", names), ("Text", names), ratios, shades_of(drawn), key, None)


def _map(drawn: Selection, names: Sequence[str]) -> Figure:
    plane = text_map(drawn)
    context = {"title": "Map of the texts", "map": plane, "names": list(map(label, names))}
    rows: list[Row] = [
        (name, number or "", *point)
        for name, number, point in zip(names, drawn.numbers, plane.points, strict=True)
    ]
    svg = svg_of("pan_verify.reports", "map.svg", numbers=drawn.numbers, **context)
    return Figure(svg, ("text", "group", "across", "down"), rows)
