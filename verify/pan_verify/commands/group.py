"""The group command."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from pan_common.documents.collection import read_collection
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_texts
from pan_common.documents.finding import Finder, count_documents
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.process import one_blas_thread
from pan_verify.casework import sizes
from pan_verify.collection_results import Grouping
from pan_verify.commands import group_output
from pan_verify.commands.choices import ModelChoice, Outputs
from pan_verify.commands.many_texts import check_count, exit_status

FIGURES = "dendrogram", "heat-map", "map"


def run(
    paths: Sequence[Path],
    *,
    authors: int | None,
    reading: ReadingOptions,
    model: ModelChoice,
    outputs: Outputs,
) -> int:
    outputs.check(FIGURES)
    with Finder() as finder:
        files = find_texts(finder, paths, reading)
        check_count(count_documents(files), sizes.MOST_GROUPED, "texts to group")
        _check_enough(count_documents(files), authors, "document")
        verifier = model.load()
        read = read_collection(files, reading.encoding, sizes.MOST_CHARACTERS)
    _check_enough(len(read.texts), authors, "readable document")
    with one_blas_thread():
        grouping = verifier.group(read.texts, authors, support=bool(outputs.report or outputs.figures))
    read.texts.clear()  # room for the report
    notes = read.limits([file.name for file in files])
    try:
        if outputs.has_files:
            _write_files(outputs, grouping, verifier.name, notes)
    finally:  # a full disk must not cost the answer, nor `| head` the files
        if outputs.json:
            print(json.dumps(group_output.as_json(grouping, notes, read.unreadable_as_json, verifier.name)))
        else:
            print(*group_output.as_lines(grouping, notes), sep="\n")
    return exit_status(read)


def _write_files(outputs: Outputs, grouping: Grouping, model: str, notes: Mapping[str, str]) -> None:
    from pan_verify.reports.grouping import figures_of, write_report

    outputs.write(
        lambda: group_output.as_csv(grouping),
        lambda page: write_report(page, grouping, model, notes),
        lambda: figures_of(grouping),
    )


def _check_enough(count: int, authors: int | None, what: str) -> None:
    if count < 2:
        raise UsageError(f"group needs two texts or more, and found {counted(count, what)}")
    if authors and authors > count:
        raise UsageError(f"--authors {authors} is more than the {counted(count, what)}")
