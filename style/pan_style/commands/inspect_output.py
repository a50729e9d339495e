"""What inspect prints."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from pan_common.cli.documents import account_lines
from pan_common.io.display import NOT_PROOF, opening, printable, probability, wrapped
from pan_style.inspection.inspecting import NO_CLEARANCE
from pan_style.inspection.overview import Summary
from pan_style.inspection.stretches import Inspection, Stretch
from pan_style.reports.inspection import CAUTION

_WIDEST_NAME = 50  # one long name must not push every row across the screen


def as_json(inspection: Inspection, model: str) -> dict[str, object]:
    return {
        "authors": inspection.authors,
        "stretches": list(map(_stretch_as_json, inspection.stretches)),
        "probabilities": inspection.analysis.probabilities,
        "units": inspection.units,
        "asides": inspection.asides,
        "limits": inspection.limits,
        "left_out": inspection.document.account_as_json,
        "model": model,
    }


def _stretch_as_json(stretch: Stretch) -> dict[str, object]:
    entry = asdict(stretch)
    naming = entry.pop("naming")
    return entry | (naming or {})


def as_lines(inspection: Inspection) -> Iterator[str]:
    yield f"{inspection.headline}.\n"
    yield f"  {inspection.unit.capitalize() + 's':<13}Author  Change  Inside  Begins"
    for stretch in inspection.stretches:
        change = "" if stretch.probability is None else probability(stretch.probability)
        inside = inspection.analysis.probabilities[stretch.first - 1 : stretch.last - 1]
        highest = probability(max(inside)) if inside else ""
        words = printable(opening(inspection.units[stretch.first - 1], 60))
        figures = f"  {stretch.span:<13}{stretch.author:>6}  {change:>6}  {highest:>6}  "
        yield figures + words
        if stretch.place:
            yield " " * len(figures) + printable(f"({stretch.place})")
        if stretch.naming:
            yield " " * len(figures) + printable(f"Known writer: {stretch.naming}")
    yield "\nChange: the probability of a new author at a stretch's start. Inside: the highest within it."
    if inspection.account_of_asides:
        yield "\n" + wrapped(inspection.account_of_asides)
    if inspection.limits:
        yield "\nWhat limits this answer:"
        yield from (wrapped(limit, "  - ") for limit in inspection.limits.values())
    yield from account_lines([inspection.document])
    yield "\n" + wrapped(f"{NOT_PROOF} {CAUTION}")


def overview_lines(summaries: Sequence[Summary]) -> Iterator[str]:
    width = min(max(len(summary.file) for summary in summaries), _WIDEST_NAME)
    for summary in summaries:
        yield printable(f"{summary.file:<{width}}  {summary.answer:<15}  {summary.notes}")
    yield "\nThe likeliest to have several authors come first. Inspect a file alone for the details."
    yield "\n" + wrapped(f"{NO_CLEARANCE} {NOT_PROOF} {CAUTION}")
