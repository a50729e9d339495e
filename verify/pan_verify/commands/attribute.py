"""The attribute command, on people's own documents."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pan_common.documents.collection import TextCollection, read_collection
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import DOCUMENTS, find_texts, find_writers
from pan_common.documents.finding import Finder, Found, count_documents
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of
from pan_common.process import keep_freed_memory, one_blas_thread
from pan_verify.casework import sizes
from pan_verify.collection_results import Attribution
from pan_verify.commands import attribute_output
from pan_verify.commands.choices import ModelChoice, Outputs, reference_in
from pan_verify.commands.many_texts import check_count, exit_status, joined_limits

Candidates = Mapping[str, Sequence[Found]]

FIGURES = "probabilities", "confusion"

log = logging.getLogger(__name__)


def run(
    paths: Sequence[Path],
    candidates_folder: Path,
    *,
    closed: bool,
    reference_folder: Path | None,
    reading: ReadingOptions,
    model: ModelChoice,
    outputs: Outputs,
) -> int:
    outputs.check(FIGURES)
    keep_freed_memory()
    apart = [folder for folder in (candidates_folder, reference_folder) if folder]
    with Finder(apart) as finder:
        questioned = find_texts(finder, _other_than(apart, paths), reading)
        check_count(count_documents(questioned), sizes.MOST_QUESTIONED, "texts to attribute")
        known, candidates, notes = _find_known(finder, candidates_folder, reading, questioned)
        _check_sizes(count_documents(questioned), candidates, candidates_folder, closed)
        verifier, reference = model.load(), reference_in(reference_folder, reading)
        read = read_collection([*questioned, *known], reading.encoding, sizes.MOST_CHARACTERS)
    if not (texts := _texts_of(questioned, read)):
        raise UsageError("none of the questioned files could be read")
    known_texts = {author: _texts_of(files, read) for author, files in candidates.items()}
    notes |= _limits_of_known(known, known_texts, read)
    usable = {author: own for author, own in known_texts.items() if own}
    habits = _habits_wanted(outputs.report, len(texts))
    with one_blas_thread():
        attributions = verifier.attribute(texts, usable, closed=closed, reference=reference, habits=habits)
    attributions = [replace(a, limits=joined_limits(a.limits, read.limits([a.name]))) for a in attributions]
    unread = read.limits([file.name for file in questioned if file.name in read.unreadable])
    try:
        if outputs.has_files:
            _write_files(outputs, attributions, list(usable), verifier.name, closed, notes, unread)
    finally:  # a full disk must not cost the answer, nor `| head` the files
        if outputs.json:
            attribute_output.print_json(attributions, notes, read.unreadable_as_json, verifier.name)
        else:
            print(*attribute_output.as_lines(attributions, closed, notes | unread), sep="\n")
    return 1 if "candidates_without_text" in notes else exit_status(read)


def _other_than(folders: Sequence[Path], paths: Sequence[Path]) -> list[Path]:
    """A shell's * also names the candidates' folder."""
    taken = set(map(os.path.realpath, folders))
    if not (kept := [path for path in paths if os.path.realpath(path) not in taken]):
        raise UsageError(
            f"{paths[0]} cannot hold both the questioned and the other texts. Name the questioned files "
            "themselves: they may lie inside it."
        )
    return kept


def _find_known(
    finder: Finder, folder: Path, reading: ReadingOptions, questioned: Sequence[Found]
) -> tuple[list[Found], Candidates, dict[str, str]]:
    """All the known texts, each candidate's, and limits. A questioned file is no known text, and a folder
    of them no candidate."""
    asked = {file.identity for file in questioned}
    corpus = find_writers(finder, folder, reading, asked)
    known = [file for file in corpus.texts if file.identity not in asked]
    notes = {f"known_{name}": words for name, words in corpus.doubts.items()}
    candidates, taken_from = {}, []
    for author, files in corpus.by_writer.items():
        own = [file for file in files if file.identity not in asked]
        if len(own) < len(files):
            taken_from.append(author)
        if count_documents(own) or len(own) == len(files):
            candidates[author] = own
    if not taken_from:
        return known, candidates, notes
    words = (
        f"Questioned files lie in the candidates' folder, under {some_of(taken_from)}. None counts as known."
    )
    if remaining := [author for author in taken_from if author in candidates]:
        words += f" The other files there still make a candidate of {some_of(remaining)}."
    return known, candidates, notes | {"questioned_among_known": words}


def _check_sizes(questioned: int, candidates: Candidates, folder: Path, closed: bool) -> None:
    counts = {author: count for author, files in candidates.items() if (count := count_documents(files))}
    if not counts:
        raise UsageError(
            f"looked in {folder} for a subfolder or a file for each candidate, with {DOCUMENTS} that are "
            "not questioned, but found none"
        )
    if closed and len(counts) == 1:
        raise UsageError(
            f"--closed needs two candidates or more, and {folder} has only {some_of(list(counts))}"
        )
    check_count(len(counts), sizes.MOST_CANDIDATES, "candidates")
    check_count(sum(counts.values()), sizes.MOST_KNOWN_TEXTS, "known texts")
    check_count(questioned * len(counts), sizes.MOST_RANKED, "pairs of a questioned text and a candidate")


def _texts_of(files: Sequence[Found], read: TextCollection) -> dict[str, str]:
    return {file.name: read.texts[file.name] for file in files if file.name in read.texts}


def _limits_of_known(
    known: Sequence[Found], texts: Mapping[str, Mapping[str, str]], read: TextCollection
) -> dict[str, str]:
    limits = {f"known_{name}": words for name, words in read.limits([file.name for file in known]).items()}
    if lost := [author for author, own in texts.items() if not own]:
        limits["candidates_without_text"] = (
            f"Not among the candidates, for want of a readable text: {some_of(lost)}."
        )
        log.warning(limits["candidates_without_text"])
    return limits


def _habits_wanted(report: Path | None, texts: int) -> int:
    if not report:
        return 0
    from pan_verify.reports.attribution import habits_wanted

    return habits_wanted(texts)


def _write_files(
    outputs: Outputs,
    attributions: Sequence[Attribution],
    authors: Sequence[str],
    model: str,
    closed: bool,
    notes: Mapping[str, str],
    unread: Mapping[str, str],
) -> None:
    from pan_verify.reports.attribution import figures_of, write_report

    outputs.write(
        lambda: attribute_output.as_csv(attributions, authors, notes),
        lambda page: write_report(page, attributions, model, closed, {**notes, **unread}),
        lambda: figures_of(attributions, closed),
    )
