"""The geometry of the reports' plots. templates/plots.html draws it as SVG."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

Point = tuple[float, float]

SHADES = 10


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0
    high: float = 1
    ticks: Sequence[tuple[float, str]] = ((0, "0"), (0.25, ".25"), (0.5, ".5"), (0.75, ".75"), (1, "1"))

    def place(self, value: float) -> float:
        """Per cent of the way along."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)


@dataclass
class Plot:
    """Places are in per cent, so that a plot fills any width while its lettering keeps its size."""

    title: str
    x: Axis
    y: Axis
    paths: list[tuple[str, str, str]] = field(default_factory=list)
    """Style, legend and SVG path."""

    notes: list[tuple[float, float, str]] = field(default_factory=list)

    def line(self, points: Iterable[Point], style: str, legend: str = "") -> None:
        self.segments([points], style, legend)

    def dots(self, points: Iterable[Point], style: str, legend: str = "") -> None:
        self.segments(([point, point] for point in points), f"dots {style}", legend)

    def segments(self, lines: Iterable[Iterable[Point]], style: str, legend: str = "") -> None:
        path = "".join(
            "M" + "L".join("{:g} {:g}".format(*self._place(point)) for point in line) for line in lines
        )
        self.paths.append((style, legend, path))

    def note(self, point: Point, text: str) -> None:
        self.notes.append((*self._place(point), text))

    def _place(self, point: Point) -> Point:
        return self.x.place(point[0]), round(100 - self.y.place(point[1]), 2)


def diagonal_plot(title: str, x: str, y: str, diagonal: str) -> Plot:
    plot = Plot(title, Axis(x), Axis(y))
    plot.line([(0, 0), (1, 1)], "guide", diagonal)
    return plot


def shade_paths(square: np.ndarray) -> list[tuple[float, str]]:
    """A map of values in 0..1 as one opacity and SVG path a shade, a cell being one unit wide."""
    paths: list[list[str]] = [[] for _ in range(SHADES + 1)]
    for y, row in enumerate(np.rint(np.clip(square, 0, 1) * SHADES).astype(int).tolist()):
        x = 0
        for shade, cells in groupby(row):
            width = len(list(cells))
            paths[shade].append(f"M{x} {y}h{width}v1h-{width}z")
            x += width
    return [(shade / SHADES, "".join(path)) for shade, path in enumerate(paths) if shade and path]
