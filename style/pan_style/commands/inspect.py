"""The inspect command."""

import json
import logging
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pan_common.cli.documents import account_lines, read_documents
from pan_common.io.display import NOT_PROOF, opening, printable, probability, wrapped
from pan_common.reports.page import check_report_path
from pan_style.detector import Detector
from pan_style.inspection.stretches import Inspection, inspect
from pan_style.reports.inspection import CAUTION, write_report

log = logging.getLogger(__name__)


def run(
    file: Path, encoding: str, unit: str, model: str | None, runtime: str, as_json: bool, report: Path | None
) -> int:
    check_report_path(report)
    (document,) = read_documents([file], encoding)
    detector = Detector.load(model, runtime)
    inspection = inspect(detector, document, unit)
    if "not_english" in inspection.limits:
        log.warning(inspection.limits["not_english"])
    print(json.dumps(_as_json(inspection, detector.name)) if as_json else "\n".join(_as_lines(inspection)))
    if report:
        write_report(report, inspection, detector)
    return 0


def _as_json(inspection: Inspection, model: str) -> dict[str, object]:
    return {
        "authors": inspection.authors,
        "stretches": [asdict(stretch) for stretch in inspection.stretches],
        "probabilities": inspection.analysis.probabilities,
        "units": inspection.units,
        "limits": inspection.limits,
        "left_out": inspection.document.account_as_json,
        "model": model,
    }


def _as_lines(inspection: Inspection) -> Iterator[str]:
    yield f"{inspection.headline}.\n"
    yield f"  {inspection.unit.capitalize() + 's':<13}Author  Change  Inside  Begins"
    for stretch in inspection.stretches:
        change = "" if stretch.probability is None else probability(stretch.probability)
        inside = inspection.analysis.probabilities[stretch.first - 1 : stretch.last - 1]
        highest = probability(max(inside)) if inside else ""
        words = printable(opening(inspection.units[stretch.first - 1], 60))
        yield f"  {stretch.span:<13}{stretch.author:>6}  {change:>6}  {highest:>6}  {words}"
    yield "\nChange: the probability of a new author at a stretch's start. Inside: the highest within it."
    if inspection.limits:
        yield "\nWhat limits this answer:"
        yield from (wrapped(limit, "  - ") for limit in inspection.limits.values())
    yield from account_lines([inspection.document])
    yield "\n" + wrapped(f"{NOT_PROOF} {CAUTION}")
