"""Plots as files of their own: a labelled SVG that needs no style sheet, and its numbers as CSV."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from markupsafe import Markup

from pan_common.io.files import write_atomically
from pan_common.io.own_output import FIGURE_COLUMN, is_figure, is_figure_table, sealed
from pan_common.io.run_record import current_record
from pan_common.io.spreadsheet import Row, table_of
from pan_common.reports.page import rendered
from pan_common.reports.plots import SHADES, Plot, shade_paths

_LONGEST_LABEL = 70  # characters
_MOST_NUMBERED = 60  # rows or columns of a matrix whose cells are large enough for their values


@dataclass(frozen=True)
class Figure:
    svg: Markup
    columns: Sequence[str]
    rows: Sequence[Row]


def write_figures(folder: Path, figures: Mapping[str, Figure]) -> None:
    """NAME.svg and NAME.csv for each."""
    for name, figure in figures.items():
        write_atomically(folder / f"{name}.svg", sealed(str(figure.svg)), is_figure)
        table = table_of([FIGURE_COLUMN, *figure.columns], ([name, *row] for row in figure.rows))
        write_atomically(folder / f"{name}.csv", table, is_figure_table)


def svg_of(package: str, template: str, /, **context: object) -> Markup:
    """From a template that extends figure.svg."""
    record = current_record()
    made_by = record and json.dumps({key: value for key, value in vars(record).items() if key != "inputs"})
    return Markup(rendered(package, template, **context, made_by=made_by, label=label, width_of=width_of))


def plot_figure(plot: Plot, square: bool = False) -> Figure:
    rows = [(name, plot.x.number(x), plot.y.number(y)) for name, points in plot.series for x, y in points]
    svg = svg_of("pan_common.reports", "plot.svg", title=plot.title, plot=plot, square=square)
    return Figure(svg, ["series", plot.x.label, plot.y.label], rows)


def matrix_figure(
    title: str,
    rows: tuple[str, Sequence[str]],
    columns: tuple[str, Sequence[str]],
    values: np.ndarray,
    shades: np.ndarray,
    key: Sequence[tuple[float, str]],
    spelt: Callable[[float], str] | None,
) -> Figure:
    """`rows` and `columns` are a heading with the names. `shades` run from 0 to 1, `key` says what some of
    them stand for, and `spelt` gives a value in its cell. A value of nan is left blank."""
    spelt = spelt if max(values.shape) <= _MOST_NUMBERED else None
    places = np.argwhere(~np.isnan(values)).tolist() if spelt else []
    cells = [(x, y, shades[y, x], spelt(values[y, x])) for y, x in places if spelt]
    context: dict[str, object] = {
        "title": title,
        "rows": rows,
        "columns": columns,
        "cells": cells,
        "key": key,
    }
    context["shades"] = shade_paths(np.where(shades >= 0.01, shades.clip(1 / SHADES), 0))
    table = [
        [name, *("" if np.isnan(value) else float(f"{value:.6g}") for value in row)]
        for name, row in zip(rows[1], values.tolist(), strict=True)
    ]
    return Figure(svg_of("pan_common.reports", "matrix.svg", **context), [rows[0], *columns[1]], table)


def label(name: str) -> str:
    """A long one loses its start, since files differ most at the end."""
    return name if len(name) <= _LONGEST_LABEL else f"…{name[1 - _LONGEST_LABEL :]}"


def width_of(labels: Iterable[str]) -> int:
    """In pixels, room for the longest in any usual sans-serif of 12."""

    def room(letter: str) -> float:
        is_wide = letter in "mwMW@%…" or unicodedata.east_asian_width(letter) in "WF"
        return 12 if is_wide else 9 if letter.isupper() else 7

    return round(max((sum(map(room, text)) for text in labels), default=0))
