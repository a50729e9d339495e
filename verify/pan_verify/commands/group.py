"""The group command."""

import json
from collections.abc import Sequence
from pathlib import Path

from pan_common.cli.outputs import check_outputs, write_table
from pan_common.documents.collection import read_collection
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_texts
from pan_common.documents.finding import Finder, count_documents
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.process import one_blas_thread
from pan_verify.casework import sizes
from pan_verify.commands import group_output
from pan_verify.commands.many_texts import check_count, exit_status


def run(
    paths: Sequence[Path],
    *,
    authors: int | None,
    reading: ReadingOptions,
    model: str | None,
    runtime: str,
    as_json: bool,
    table: Path | None,
    report: Path | None,
) -> int:
    check_outputs(table, report)
    with Finder() as finder:
        files = find_texts(finder, paths, reading)
        check_count(count_documents(files), sizes.MOST_GROUPED, "texts to group")
        _check_enough(count_documents(files), authors, "document")

        from pan_verify.verifier import Verifier  # only now, so that a refusal does not wait for SciPy

        verifier = Verifier.load(model, runtime)
        read = read_collection(files, reading.encoding, sizes.MOST_CHARACTERS)
    _check_enough(len(read.texts), authors, "readable document")
    with one_blas_thread():
        grouping = verifier.group(read.texts, authors=authors)
    read.texts.clear()  # room for the report
    notes = read.limits([file.name for file in files])
    try:
        if table:
            write_table(table, group_output.as_csv(grouping))
        if report:
            from pan_verify.reports.grouping import write_report

            write_report(report, grouping, verifier.name, notes)
    finally:  # a full disk must not cost the answer, nor `| head` the files
        if as_json:
            print(json.dumps(group_output.as_json(grouping, notes, read.unreadable_as_json, verifier.name)))
        else:
            print(*group_output.as_lines(grouping, notes), sep="\n")
    return exit_status(read)


def _check_enough(count: int, authors: int | None, what: str) -> None:
    if count < 2:
        raise UsageError(f"group needs two texts or more, and found {counted(count, what)}")
    if authors and authors > count:
        raise UsageError(f"--authors {authors} is more than the {counted(count, what)}")
