"""The inspect command."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from pan_common.cli.documents import read_documents, status_of
from pan_common.cli.outputs import check_outputs
from pan_common.documents import Document
from pan_common.documents.collection import documents_or_causes, log_left_out
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_texts
from pan_common.documents.finding import Finder, Found
from pan_common.io.errors import LimitError, UsageError
from pan_common.io.run_record import record_as_json
from pan_common.reports.figures import write_figures
from pan_style.commands import inspect_output
from pan_style.commands.inspect_hints import read_known_and_reference
from pan_style.detector import load_for_inspection
from pan_style.inspection.hints import Hints
from pan_style.inspection.inspecting import inspect
from pan_style.inspection.overview import Summary
from pan_style.inspection.stretches import Inspection
from pan_style.reports.inspection import figures_of, overview_figures, write_overview, write_report

FIGURES = "changes", "similarity", "rolling"

log = logging.getLogger(__name__)


class Options(NamedTuple):
    reading: ReadingOptions
    unit: str
    authors: int | None
    known: Path | None
    reference: Path | None
    model: str | None
    runtime: str
    json: bool
    report: Path | None
    figures: Path | None


def run(file: Path, options: Options) -> int:
    check_outputs(None, options.report, options.figures, FIGURES)
    (document,), _ = read_documents([file], options.reading)
    model, inspect_one = _inspector(options)
    inspection = inspect_one(document)
    if "not_english" in inspection.limits:
        log.warning(inspection.limits["not_english"])
    if options.json:
        print(json.dumps(inspect_output.as_json(inspection, model) | {"record": record_as_json()}))
    else:
        print(*inspect_output.as_lines(inspection), sep="\n")
    if options.report:
        write_report(options.report, inspection, model)
    if options.figures:
        write_figures(options.figures, figures_of(inspection))
    return 0


def run_on_several(paths: Sequence[Path], options: Options) -> int:
    check_outputs(None, options.report, options.figures, ["authors"])
    summaries, unanswered, offsets = [], [], {}
    # The JSON holds every text, so it waits on disk until the order is known.
    with Finder([options.known]) as finder, TemporaryFile() as spool:
        files = find_texts(finder, paths, options.reading)
        model, inspect_one = _inspector(options)
        for name, answer in _inspections_or_causes(files, options.reading.encoding, inspect_one):
            if isinstance(answer, str):
                unanswered.append(answer)
                continue
            summaries.append(Summary.of(name, answer))
            if options.json:
                offsets[name] = spool.tell()
                entry = {"file": name, **inspect_output.as_json(answer, model)}
                spool.write(f"{json.dumps(entry)}\n".encode())
        status = status_of(len(summaries), len(files))
        summaries.sort(key=lambda summary: -summary.suspicion)
        try:
            if options.report:
                write_overview(options.report, summaries, unanswered, model)
            if options.figures and summaries:
                write_figures(options.figures, overview_figures(summaries))
        finally:  # a full disk must not cost the answer, nor `| head` the report
            if options.json:
                sources = {file.name: file.file_name for file in files}
                for number, summary in enumerate(summaries):
                    spool.seek(offsets[summary.file])
                    # All the inputs on every line would grow with the square of a folder.
                    record = record_as_json(sources[summary.file] if number else None)
                    print(json.dumps(json.loads(spool.readline()) | {"record": record}))
            else:
                print(*inspect_output.overview_lines(summaries), sep="\n")
    return status


def _inspector(options: Options) -> tuple[str, Callable[[Document], Inspection]]:
    """The model's name, and what inspects a document with it."""
    folders = options.known, options.reference
    name, method = load_for_inspection(options.model, options.runtime, any((options.authors, *folders)))
    hints = Hints(options.authors, *read_known_and_reference(*folders, options.reading))
    return name, partial(inspect, method, unit=options.unit, hints=hints)


def _inspections_or_causes(
    files: Sequence[Found], encoding: str, inspect_one: Callable[[Document], Inspection]
) -> Iterator[tuple[str, Inspection | str]]:
    with closing(documents_or_causes(files, encoding, "inspecting")) as documents:
        for file, document in documents:
            try:
                answer = document if isinstance(document, str) else inspect_one(document)
            except (LimitError, UsageError) as error:
                cause = str(error).removeprefix(f"{file.name}: ").removeprefix(f"{file.path.name}: ")
                answer = f"{file.name}: {cause}"
                log_left_out(answer)
            yield file.name, answer
