"""The pages that inspect writes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from pan_common.documents.document import Aside
from pan_common.io.display import counted, percent
from pan_common.reports.page import write_page
from pan_common.reports.plots import Axis, Plot, shade_paths
from pan_style.inspection.inspecting import NO_CLEARANCE
from pan_style.inspection.overview import Summary
from pan_style.inspection.stretches import Inspection, Stretch

_MOST_SHARE_PLOTS = 12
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
        shares=_share_plots(inspection, answer.shares()) if answer.shares else [],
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


def _share_plots(inspection: Inspection, shares: Mapping[str | None, np.ndarray]) -> list[Plot]:
    """For the writers who have most of the text, and last for none of them."""
    writers = sorted(filter(None, shares), key=lambda name: -shares[name].mean())[:_MOST_SHARE_PLOTS]
    plots = []
    for name in (*writers, None):
        title, points, start = name or "None of them", [(0.5, 0.0)], 0.5
        for share, run in groupby(shares[name].tolist()):
            points += [(start, share), (start := start + len(list(run)), share)]
        axis = Axis(f"{title}: {percent(shares[name].mean())}", ticks=((0, "0"), (1, "1")))
        plots.append(Plot(f"The share of {title}", replace(_unit_axis(inspection), label=""), axis))
        plots[-1].line([*points, (start, 0)], "filled first" if name else "filled second")
    return plots


def _similarity_frame(inspection: Inspection) -> Plot:
    title = f"Similarity of style between {inspection.unit}s"
    return Plot(title, _unit_axis(inspection), replace(_unit_axis(inspection, downwards=True), label=title))


def _paragraphs(inspection: Inspection, stretch: Stretch) -> list[tuple[Aside | None, list[list[int]]]]:
    """Runs of paragraphs of one kind. A paragraph is the indices of its units."""
    return [
        (aside, [list(paragraph) for _, paragraph in groupby(run, key=inspection.paragraphs.__getitem__)])
        for aside, run in groupby(range(stretch.first - 1, stretch.last), key=inspection.asides.__getitem__)
    ]
