"""The screen command."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pan_common.documents.collection import read_collection
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_writers
from pan_common.documents.finding import Finder, count_documents
from pan_common.io.display import wrapped
from pan_common.io.errors import UsageError
from pan_common.process import one_blas_thread
from pan_verify.casework import sizes
from pan_verify.commands.choices import ModelChoice, Outputs
from pan_verify.commands.corpus_works import works_by_writer
from pan_verify.commands.many_texts import (
    aligned,
    check_count,
    exit_status,
    joined_limits,
    limit_lines,
    limits_of_texts,
)
from pan_verify.commands.trial_output import Report, hand_over
from pan_verify.reports import screening_words as words
from pan_verify.trial_results import ClassTest, Screening

FIGURES = ("threshold",)
_HABITS = 8


def run(path: Path, known: Path, reading: ReadingOptions, model: ModelChoice, outputs: Outputs) -> int:
    outputs.check(FIGURES)
    if os.path.realpath(path) == os.path.realpath(known):
        raise UsageError(f"{path} cannot be both the submissions and the earlier work")
    with Finder([path, known]) as finder:
        new, old = (find_writers(finder, corpus, reading) for corpus in (path, known))
        check_count(count_documents(new.texts), sizes.MOST_SCREENED, "submissions")
        check_count(count_documents(old.texts), sizes.MOST_KNOWN_TEXTS, "earlier texts")
        verifier = model.load()
        read = read_collection([*new.texts, *old.texts], reading.encoding, sizes.MOST_CHARACTERS)
    submitted = {
        writer: {file.name: read.texts[file.name] for file in files if file.name in read.texts}
        for writer, files in new.by_writer.items()
    }
    if not any(submitted.values()):
        raise UsageError("none of the submissions could be read")
    with one_blas_thread():
        found = verifier.screen(submitted, works_by_writer(old.texts, read), _HABITS * bool(outputs.report))
    of_known = {**old.doubts, **read.limits([file.name for file in old.texts])}
    unread = read.limits([file.name for file in new.texts if file.name in read.unreadable])
    found = Screening(
        tuple(
            replace(text, limits=joined_limits(text.limits, read.limits([text.name]))) for text in found.texts
        ),
        found.self_tests,
        joined_limits(new.doubts, unread, {f"known_{n}": own for n, own in of_known.items()}, found.limits),
    )
    hand_over(found, _report, _as_json, _as_lines, read, verifier.name, outputs)
    return exit_status(read)


def _report() -> Report[Screening]:
    from pan_verify.reports import screening

    return screening


def _as_json(found: Screening) -> dict[str, object]:
    texts = [
        {
            "file": text.name,
            "author": text.author,
            "likelihood_ratio": text.likelihood_ratio,
            "same_author": text.same_author,
            "limits": joined_limits(text.limits, found.limits),
        }
        for text in found.texts
    ]
    tests = list(map(_test_as_json, found.self_tests))
    return {"texts": texts, "self_test": tests[0] | {"other_languages": tests[1:]} if tests else None}


def _test_as_json(test: ClassTest) -> dict[str, object]:
    names = "language", "threshold", "honest_flagged", "false_alarm_rate", "miss_rate", "flagged_by_chance"
    return {"trials": len(test.honest), **{name: getattr(test, name) for name in names}}


def _as_lines(found: Screening) -> Iterator[str]:
    yield wrapped(f"{words.headline(found)}. {words.by_chance(found)}") + "\n"
    rows = [
        (text.name, text.author, text.answer, words.evidence(text.likelihood_ratio)) for text in found.texts
    ]
    yield from aligned([words.COLUMNS, *rows])
    yield from ("\n" + wrapped(words.self_test(test, found)) for test in found.self_tests)
    own = limits_of_texts([(text.name, text.limits) for text in found.texts])
    yield from limit_lines([*found.limits.values(), *own], "these answers")
    yield "\n" + wrapped(f"{words.NO_FINDING} {words.CAUTION}")
