"""The geometry of the reports' plots. templates/plots.html draws it as SVG."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

Point = tuple[float, float]

SHADES, PENS = 10, 6


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0
    high: float = 1
    ticks: Sequence[tuple[float, str]] = ((0, "0"), (0.25, ".25"), (0.5, ".5"), (0.75, ".75"), (1, "1"))
    logarithmic: bool = False
    """If so, its values are powers of ten."""

    def number(self, value: float) -> float:
        """As a table gives it."""
        return float(f"{10.0**value if self.logarithmic else value:.6g}")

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

    series: list[tuple[str, list[Point]]] = field(default_factory=list)
    """Each path's legend and points, in the axes' own values."""

    def line(self, points: Iterable[Point], style: str, legend: str = "") -> None:
        self.segments([points], style, legend)

    def dots(self, points: Iterable[Point], style: str, legend: str = "") -> None:
        self.segments(([point, point] for point in points), f"dots {style}", legend)

    def segments(self, lines: Iterable[Iterable[Point]], style: str, legend: str = "") -> None:
        drawn = [list(line) for line in lines]
        path = "".join(
            "M" + "L".join("{:g} {:g}".format(*self._place(point)) for point in line) for line in drawn
        )
        self.paths.append((style, legend, path))
        if legend or "filled" in style:  # the rest are guides, or repeat a named one
            self.series.append((legend, [point for line in drawn for point in dict.fromkeys(line)]))

    def stretched(self, width: int, height: int) -> Iterator[tuple[str, str, str]]:
        """The paths in pixels, for programs that would stretch a line's thickness with it."""

        def placed(point: re.Match[str]) -> str:
            return f"{float(point[1]) * width / 100:.1f} {float(point[2]) * height / 100:.1f}"

        return (
            (style, legend, re.sub("([^ML ]+) ([^ML ]+)", placed, path)) for style, legend, path in self.paths
        )

    def note(self, point: Point, text: str) -> None:
        self.notes.append((*self._place(point), text))

    def _place(self, point: Point) -> Point:
        return self.x.place(point[0]), round(100 - self.y.place(point[1]), 2)


def pen(number: int) -> str:
    """The style of one of several series. Each of the first `PENS` has a colour and a dash of its own."""
    return f"pen-{number % PENS}"


def diagonal_plot(title: str, x: str, y: str, diagonal: str) -> Plot:
    plot = Plot(title, Axis(x), Axis(y))
    plot.line([(0, 0), (1, 1)], "guide", diagonal)
    return plot


def ratio_axis(decades: int) -> Axis:
    powers = range(-decades, decades + 1)
    ticks = [(power, f"{10**power}" if power >= 0 else f"1/{10**-power}") for power in powers]
    return Axis("Likelihood ratio", -decades, decades, ticks, logarithmic=True)


def share_axis(label: str) -> Axis:
    return Axis(label, ticks=[(share / 4, f"{share / 4:.0%}") for share in range(5)])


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
