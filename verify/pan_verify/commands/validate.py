"""The validate command."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pan_common.documents.collection import read_collection
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_writers
from pan_common.documents.finding import Finder, count_documents
from pan_common.io.display import percent, wrapped
from pan_common.process import one_blas_thread
from pan_verify.casework import sizes
from pan_verify.commands.choices import ModelChoice, Outputs, reference_in
from pan_verify.commands.corpus_works import works_by_writer
from pan_verify.commands.many_texts import aligned, check_count, exit_status, joined_limits, limit_lines
from pan_verify.commands.trial_output import Report, hand_over
from pan_verify.reports import validation_words as words
from pan_verify.trial_results import Validation

FIGURES = "tippett", "confusion", "accuracy-by-length"


def run(
    path: Path,
    length: int | None,
    reference_folder: Path | None,
    reading: ReadingOptions,
    model: ModelChoice,
    outputs: Outputs,
) -> int:
    outputs.check(FIGURES)
    with Finder([reference_folder]) as finder:
        corpus = find_writers(finder, path, reading)
        check_count(count_documents(corpus.texts), sizes.MOST_KNOWN_TEXTS, "texts to validate on")
        verifier, reference = model.load(), reference_in(reference_folder, reading)
        read = read_collection(corpus.texts, reading.encoding, sizes.MOST_CHARACTERS)
    with one_blas_thread():
        found = verifier.validate(works_by_writer(corpus.texts, read), length, reference)
    notes = read.limits([file.name for file in corpus.texts])
    found = replace(found, limits=joined_limits(corpus.doubts, notes, found.limits))
    hand_over(found, _report, _as_json, _as_lines, read, verifier.name, outputs)
    return exit_status(read)


def _report() -> Report[Validation]:
    from pan_verify.reports import validation

    return validation


def _as_json(found: Validation) -> dict[str, object]:
    by_length = [row._asdict() for row in found.by_length]
    return {
        "verification": found.verification,
        "attribution": {**found.attribution, "confusion": found.confusion, "by_length": by_length},
        "intervals": found.intervals,
        "limits": found.limits,
    }


def _as_lines(found: Validation) -> Iterator[str]:
    yield wrapped(f"{words.headline(found)}. {words.what_was_tried(found)}")
    for heading, rows in words.tables(found):
        yield f"\n{heading}:"
        yield from aligned([("", "Found", words.RANGE), *rows])
    if len(found.by_length) > 1:
        yield f"\n{words.BY_LENGTH}:"
        cuts = [
            (f"{row.length:,}", f"{row.texts:,}", percent(row.accuracy), percent(row.delta_accuracy))
            for row in found.by_length
        ]
        yield from aligned([("Characters", "Works", "This method", "Cosine Delta"), *cuts])
    yield from limit_lines(found.limits.values(), "these figures")
    yield "\n" + wrapped(words.CAUTION)
