"""What `inspect` finds and wrongly splits: python -m benchmarks.inspect_accuracy --help"""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks import inspect_cases as cases
from benchmarks.inspect_cases import Case
from benchmarks.intervals import print_row
from pan_common.documents import Document
from pan_common.io.author_texts import read_author_texts
from pan_style.data.writers import Writer, writers_of
from pan_style.detector import load_for_inspection
from pan_style.inspection.answer import Method
from pan_style.inspection.hints import Hints, Known
from pan_style.inspection.inspecting import inspect
from pan_style.inspection.stretches import Inspection

COLUMNS = (
    *("Split, 5 paragraphs", "30", "300", "Changes found", "Reported changes right"),
    *("Stranger's passage found", "With known text", "Language model's passage found"),
)
_REACH = 2000  # characters between a change and the reported one that finds it
_MOST_PER_WRITER = 4  # documents, so that a few writers do not make a figure

Authors = Callable[[Sequence[str], str], np.ndarray]
"""Of each paragraph, given any known text."""


def inspected(
    method: Method, paragraphs: Sequence[str], known: Mapping[str, Sequence[str]] | None = None
) -> Inspection:
    return inspect(method, Document("", list(paragraphs)), "paragraph", Hints(known=Known(known or {})))


def figures(
    authors_of: Authors, writers: Sequence[Writer], generated: Sequence[Writer], count: int
) -> list[float]:
    """NaN where fewer than five writers have the text that a figure needs."""
    writers, random = cases.with_full_paragraphs(writers), np.random.default_rng(0)

    def some(made: Iterable[Case], able: int = len(writers)) -> list[Case]:
        return list(islice(made, min(count, _MOST_PER_WRITER * able) if able >= 5 else 0))

    split = []
    for size in (5, 30, 300):
        able = sum(len(writer.works) > 1 and sum(map(len, writer.works)) >= size for writer in writers)
        split.append(
            _mean(
                [
                    np.ptp(authors_of(c.paragraphs, "")) > 0
                    for c in some(cases.alone(writers, size, random), able)
                ]
            )
        )
    able = sum(writer.length >= cases.SHORTEST_STRETCH for writer in writers)
    matched = [
        changes_matched(c, authors_of(c.paragraphs, ""))
        for c in some(cases.in_stretches(writers, random), able)[: count // 3]
    ]
    found, true, reported = np.sum(matched, 0) if matched else [np.nan] * 3
    strangers, models = (some(cases.with_a_passage(writers, own, random)) for own in (writers, generated))
    return [
        *split,
        found / true,
        found / max(reported, 1),
        _mean([finds_the_passage(case, authors_of(case.paragraphs, "")) for case in strangers]),
        _mean([finds_the_passage(case, authors_of(case.paragraphs, case.known)) for case in strangers]),
        _mean([finds_the_passage(case, authors_of(case.paragraphs, "")) for case in models]),
    ]


def changes_matched(case: Case, authors: np.ndarray) -> tuple[int, int, int]:
    """How many were found, true and reported. A reported one finds one at most, since they lie far apart."""
    ends = np.cumsum([len(paragraph) for paragraph in case.paragraphs])[:-1]
    true, reported = (ends[np.diff(own) != 0] for own in (case.authors, authors))
    return int((np.abs(true[:, None] - reported) <= _REACH).any(1).sum()), len(true), len(reported)


def finds_the_passage(case: Case, authors: np.ndarray) -> bool:
    """Some of it is set apart from the main writer, with no more than two paragraphs of theirs."""
    inserted = np.array(case.authors, bool)
    others = set(authors[inserted].tolist()) - {np.bincount(authors[~inserted]).argmax()}
    return any(np.sum(authors[~inserted] == other) <= 2 for other in others)


def _mean(values: Sequence[bool]) -> float:
    return float(np.mean(values)) if values else np.nan


def _inspector(model: str | None, takes_known: bool) -> Authors:
    _, method = load_for_inspection(model, "auto")

    def authors_of(paragraphs: Sequence[str], known: str) -> np.ndarray:
        writers = {"main": [known]} if known and takes_known else {}
        return np.array(inspected(method, paragraphs, writers).analysis.authors)

    return authors_of


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of figures for each set, and their mean.")
    add = parser.add_argument
    add(
        "sets",
        nargs="+",
        type=Path,
        help=".jsonl files of author-labelled texts, or folders with texts.jsonl",
    )
    add("--generated", nargs=2, metavar=("FILE", "AUTHOR"), help="the texts of a language model")
    add("--model")
    add("--without-known", action="store_true", help="for a model that cannot use known text")
    add("--documents", type=int, default=100, help="at most, for each figure")
    options = parser.parse_args(argv)
    texts = read_author_texts(Path(options.generated[0])) if options.generated else []
    generated = [cases.in_two_paragraphs(t.work, t.text) for t in texts if t.author == options.generated[1]]
    authors_of, rows = _inspector(options.model, not options.without_known), []
    everyone = list[Writer]()

    def print_shares(name: str, shares: Iterable[float]) -> None:
        print_row(name, *("" if np.isnan(share) else f"{share:.0%}" for share in shares))

    print_row("Set", *COLUMNS)
    for path in options.sets:
        writers = writers_of([read_author_texts(path / "texts.jsonl" if path.is_dir() else path)])
        everyone += writers
        rows.append(figures(authors_of, writers, generated, options.documents))
        print_shares(
            path.parent.name if path.stem == "validation" else path.stem.removesuffix("-validation"), rows[-1]
        )
    print_shares(
        "Mean", [_mean([share for share in own if not np.isnan(share)]) for own in zip(*rows, strict=True)]
    )
    if passages := [work for writer in generated for work in writer.works]:
        made = cases.on_topic(cases.with_full_paragraphs(everyone), passages, np.random.default_rng(0))
        share = _mean([finds_the_passage(case, authors_of(case.paragraphs, "")) for case in made])
        print(
            f"Of {len(passages)} such passages, each in the text nearest in subject, {share:.0%} were found."
        )


if __name__ == "__main__":
    main()
