"""The inspect command."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from pan_common.cli.documents import read_documents, status_of
from pan_common.cli.outputs import check_inputs_are_spared, check_outputs
from pan_common.documents import Document
from pan_common.documents.collection import documents_or_causes, log_left_out
from pan_common.documents.finding import Finder, Found
from pan_common.io.errors import LimitError
from pan_common.reports.page import check_report_path
from pan_style.commands import inspect_output
from pan_style.detector import Detector
from pan_style.inspection.overview import Summary
from pan_style.inspection.stretches import Inspection, inspect
from pan_style.reports.inspection import write_overview, write_report

log = logging.getLogger(__name__)


def run(
    file: Path, encoding: str, unit: str, model: str | None, runtime: str, as_json: bool, report: Path | None
) -> int:
    check_report_path(report)
    check_inputs_are_spared([file], report)
    (document,) = read_documents([file], encoding)
    detector = Detector.load(model, runtime)
    inspection = inspect(detector, document, unit)
    if "not_english" in inspection.limits:
        log.warning(inspection.limits["not_english"])
    if as_json:
        print(json.dumps(inspect_output.as_json(inspection, detector.name)))
    else:
        print(*inspect_output.as_lines(inspection), sep="\n")
    if report:
        write_report(report, inspection, detector)
    return 0


def run_on_several(
    paths: Sequence[Path],
    encoding: str,
    unit: str,
    model: str | None,
    runtime: str,
    as_json: bool,
    report: Path | None,
) -> int:
    check_outputs(None, report)
    summaries, unanswered, offsets = [], [], {}
    # The JSON holds every text, so it waits on disk until the order is known.
    with Finder() as finder, TemporaryFile() as spool:
        files = finder.documents_of(paths)
        check_inputs_are_spared((file.path for file in files), report)
        detector = Detector.load(model, runtime)
        for name, answer in _inspections_or_causes(files, encoding, partial(inspect, detector, unit=unit)):
            if isinstance(answer, str):
                unanswered.append(answer)
                continue
            summaries.append(Summary.of(name, answer))
            if as_json:
                offsets[name] = spool.tell()
                entry = {"file": name, **inspect_output.as_json(answer, detector.name)}
                spool.write(f"{json.dumps(entry)}\n".encode())
        status = status_of(len(summaries), len(files))
        summaries.sort(key=lambda summary: -summary.suspicion)
        try:
            if report:
                write_overview(report, summaries, unanswered, detector.name)
        finally:  # a full disk must not cost the answer, nor `| head` the report
            if as_json:
                for summary in summaries:
                    spool.seek(offsets[summary.file])
                    print(spool.readline().decode(), end="")
            else:
                print(*inspect_output.overview_lines(summaries), sep="\n")
    return status


def _inspections_or_causes(
    files: Sequence[Found], encoding: str, inspect_one: Callable[[Document], Inspection]
) -> Iterator[tuple[str, Inspection | str]]:
    with closing(documents_or_causes(files, encoding, "inspecting")) as documents:
        for file, document in documents:
            try:
                answer = document if isinstance(document, str) else inspect_one(document)
            except LimitError as error:
                answer = f"{file.name}: {str(error).removeprefix(f'{file.path.name}: ')}"
                log_left_out(answer)
            yield file.name, answer
