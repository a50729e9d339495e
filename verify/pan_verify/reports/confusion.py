"""Who was taken for whom, as a figure."""

from collections.abc import Iterable

import numpy as np

from pan_common.reports.figures import Figure, matrix_figure


def confusion_figure(choices: Iterable[tuple[str, str]]) -> Figure:
    """Of each text's true writer and first choice."""
    pairs = list(choices)
    places = {name: place for place, name in enumerate(sorted({name for pair in pairs for name in pair}))}
    counts = np.zeros((len(places), len(places)))
    for author, choice in pairs:
        counts[places[author], places[choice]] += 1
    return matrix_figure(
        "Who was taken for whom",
        ("True writer", list(places)),
        ("First choice", list(places)),
        counts,
        counts / counts.sum(1, keepdims=True).clip(1),
        [(1, "all of the writer's texts"), (0.5, "half of them"), (0, "none")],
        lambda count: f"{count:.0f}" if count else "",
    )
