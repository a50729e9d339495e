"""The pages that inspect writes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from pan_common.documents.document import Aside
from pan_common.io.display import counted, percent
from pan_common.reports.figures import Figure, matrix_figure, plot_figure
from pan_common.reports.page import write_page
from pan_common.reports.plots import PENS, Axis, Plot, pen, ratio_axis, shade_paths
from pan_style.inspection.inspecting import NO_CLEARANCE
from pan_style.inspection.overview import Summary
from pan_style.inspection.stretches import Inspection, Stretch

_MOST_POINTS, _DECADES = 120, 3  # of the rolling plot
_PARTS = 20  # of a document, in the figure of several
CAUTION = (
    "A quotation, a new topic or another kind of section can look like a new author, and authors who "
    "write alike or edit each other can look like one."
)


def write_report(path: Path, inspection: Inspection, model: str) -> None:
    answer = inspection.answer
    similarity = answer.similarity() if answer.similarity else None
    write_page(
        path,
        "pan_style.reports",
        "inspect.html",
        inspection=inspection,
        model=model,
        rolling=_rolling_plot(inspection) if answer.rolling else None,
        caution=CAUTION,
        changes=_change_plot(inspection),
        similarity=_similarity_frame(inspection),
        shades=[] if similarity is None else shade_paths(similarity),
        cells=0 if similarity is None else len(similarity),
        stretches=[(stretch, _paragraphs(inspection, stretch)) for stretch in inspection.stretches],
    )


def write_overview(path: Path, summaries: Sequence[Summary], unanswered: Sequence[str], model: str) -> None:
    write_page(
        path,
        "pan_style.reports",
        "inspect_overview.html",
        summaries=summaries,
        unanswered=unanswered,
        size=counted(len(summaries), "document"),
        mixed=sum(len(summary.stretches) > 1 for summary in summaries),
        model=model,
        caution=CAUTION,
        no_clearance=NO_CLEARANCE,
    )


def figures_of(inspection: Inspection) -> dict[str, Figure]:
    answer = inspection.answer
    if not answer.similarity:
        return {}
    cells, heading = answer.similarity(), inspection.unit.capitalize()
    firsts = [str(part[0] + 1) for part in np.array_split(np.arange(len(inspection.units)), len(cells))]
    key, title = ((0, "unlike"), (1, "alike")), _similarity_frame(inspection).title
    return {
        "changes": plot_figure(_change_plot(inspection)),
        "similarity": matrix_figure(title, (heading, firsts), (heading, firsts), cells, cells, key, None),
        **({"rolling": plot_figure(_rolling_plot(inspection))} if answer.rolling else {}),
    }


def overview_figures(summaries: Sequence[Summary]) -> dict[str, Figure]:
    middles, authors = (np.arange(_PARTS) + 0.5) / _PARTS, []
    for summary in summaries:
        ends = np.array([own.last for own in summary.stretches])
        authors.append([summary.stretches[n].author for n in np.searchsorted(ends / ends[-1], middles)])
    table, key = np.array(authors, float), ((0, "the first author"), (0.5, "another"))
    rows, columns = [own.file for own in summaries], [percent(part / _PARTS) for part in range(_PARTS)]
    title, shades = "The author along each document", (table > 1) / 2
    return {
        "authors": matrix_figure(
            title, ("Document", rows), ("From", columns), table, shades, key, "{:g}".format
        )
    }


def _unit_axis(inspection: Inspection, downwards: bool = False) -> Axis:
    count = len(inspection.units)
    step = next(m * 10**power for power in range(9) for m in (1, 2, 5) if count <= 7 * m * 10**power)
    ticks = [(number, str(number)) for number in range(step, count + 1, step)]
    ends = (count + 0.5, 0.5) if downwards else (0.5, count + 0.5)
    return Axis(inspection.unit.capitalize(), *ends, ticks)


def _change_plot(inspection: Inspection) -> Plot:
    title = "Probability that the author changes"
    plot = Plot(title, _unit_axis(inspection), Axis(title, ticks=((0, "0"), (0.5, ".5"), (1, "1"))))
    points = [(after + 0.5, value) for after, value in enumerate(inspection.analysis.probabilities, 1)]
    plot.segments(([(x, 0), (x, y)] for x, y in points), "faint", "a boundary")
    plot.dots((points[stretch.first - 2] for stretch in inspection.stretches[1:]), "", "a change of author")
    return plot


def _rolling_plot(inspection: Inspection) -> Plot:
    """A line for each of the writers who are named, in their order, or who lead along most of the text."""
    ratios, count = inspection.answer.rolling, len(inspection.units)
    leads = np.bincount(np.argmax(list(ratios.values()), 0), minlength=len(ratios))
    named = [own.naming.name for own in inspection.stretches if own.naming and own.naming.name]
    writers = dict.fromkeys([*named, *(list(ratios)[number] for number in np.argsort(-leads, kind="stable"))])
    plot = Plot("Support for each known writer", _unit_axis(inspection), ratio_axis(_DECADES))
    plot.line([(0.5, 0), (count + 0.5, 0)], "guide", "someone else")
    runs = np.array_split(np.arange(count), min(count, _MOST_POINTS))
    for number, name in enumerate(list(writers)[:PENS]):
        heights = np.clip([ratios[name][run].mean() / np.log(10) for run in runs], -_DECADES, _DECADES)
        plot.line(
            zip((float(run.mean()) + 1 for run in runs), heights.tolist(), strict=True), pen(number), name
        )
    return plot


def _similarity_frame(inspection: Inspection) -> Plot:
    title = f"Similarity of style between {inspection.unit}s"
    return Plot(title, _unit_axis(inspection), replace(_unit_axis(inspection, downwards=True), label=title))


def _paragraphs(inspection: Inspection, stretch: Stretch) -> list[tuple[Aside | None, list[list[int]]]]:
    """Runs of paragraphs of one kind. A paragraph is the indices of its units."""
    return [
        (aside, [list(paragraph) for _, paragraph in groupby(run, key=inspection.paragraphs.__getitem__)])
        for aside, run in groupby(range(stretch.first - 1, stretch.last), key=inspection.asides.__getitem__)
    ]
