"""`inspect` on students' essays: python -m benchmarks.inspect_essays --help"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.inspect_accuracy import finds_the_passage, inspected
from benchmarks.inspect_cases import Case, inserted_into, nearest_in_subject
from benchmarks.intervals import print_row
from pan_common.io.author_texts import AuthorText, read_author_texts
from pan_style.data.assembly import one_of
from pan_style.data.writers import Work, Writer, length_of, paragraphs_of, writers_of
from pan_style.detector import load_for_inspection
from pan_style.inspection.answer import Method

Row = tuple[str, int, float]

INSERTIONS = Path(__file__).with_name("model_written_insertions.jsonl")
"""For the lines of en-essays' validation texts, by the model that wrote `models/model-written.jsonl`."""

_LEAST_SHARE = 0.3


def with_part_of(own: Work, other: Work, random: np.random.Generator) -> Case:
    """Three tenths or more are a run of the other's paragraphs, which take the place of the last ones."""
    kept = own[: max(int(np.searchsorted(np.cumsum(list(map(len, own))), 0.7 * length_of(own))), 1)]
    rest = other[int(random.integers(max(len(other) - 2, 1))) :]
    wanted = _LEAST_SHARE / (1 - _LEAST_SHARE) * length_of(kept)
    return inserted_into(
        kept,
        rest[: np.searchsorted(np.cumsum(list(map(len, rest))), wanted) + 1],
        int(random.integers(1, len(kept) + 1)),
    )


def with_classmates(method: Method, writers: Sequence[Writer]) -> Iterator[Row]:
    random, found = np.random.default_rng(0), []
    for writer in (writer for writer in writers if len(writer.works) > 2):
        classmates = [work for other in writers if other is not writer for work in other.works]
        nearest = nearest_in_subject(writer.works, classmates)
        for number, own in enumerate(writer.works):
            next_own, *rest = [*writer.works[number + 1 :], *writer.works[:number]]
            known, fewer = ({"student": list(map(" ".join, works))} for works in ([next_own, *rest], rest))
            sources = one_of(classmates, random), nearest[number], next_own
            any_subject, same_subject, own_two = (
                with_part_of(own, work, random).paragraphs for work in sources
            )
            documents: Sequence[tuple[Work, dict[str, list[str]]]] = (
                (own, known),
                (any_subject, known),
                (same_subject, known),
                (own_two, fewer),
                (any_subject, {}),
            )
            found.append([inspected(method, *document).authors > 1 for document in documents])
    names = (
        *("Honest essays", "30% or more by a classmate", "The same, from the essay nearest in subject"),
        *("30% or more from the student's own other essay", "30% or more by a classmate, and nothing known"),
    )
    yield from ((name, len(found), share) for name, share in zip(names, np.mean(found, 0), strict=True))


def with_insertions(method: Method, texts: Sequence[AuthorText]) -> Iterator[Row]:
    found = dict[bool, list[bool]]()
    for entry in map(json.loads, INSERTIONS.read_text(encoding="utf-8").splitlines()):
        lines = [line for line in texts[entry["line"]].text.splitlines() if line.strip()]
        place = len(paragraphs_of("\n".join(lines[: entry["after"]])))
        case = inserted_into(paragraphs_of("\n".join(lines)), entry["paragraphs"], place)
        authors = np.array(inspected(method, case.paragraphs).analysis.authors)
        found.setdefault(entry["plain"], []).append(finds_the_passage(case, authors))
    for plain, own in sorted(found.items()):
        how = ", told to write plainly" if plain else ""
        yield f"Two model-written paragraphs{how}, and nothing known", len(own), float(np.mean(own))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print the share of each kind of essay that is split.")
    parser.add_argument("texts", type=Path, help="a .jsonl file of author-labelled essays")
    parser.add_argument(
        "--insertions", action="store_true", help="if it is that of en-essays' validation set"
    )
    parser.add_argument("--model")
    options = parser.parse_args(argv)
    method, texts = load_for_inspection(options.model, "auto")[1], read_author_texts(options.texts)
    print_row("Essays", "How many", "Split")
    inserted = with_insertions(method, texts) if options.insertions else ()
    for name, count, share in (*with_classmates(method, writers_of([texts])), *inserted):
        print_row(name, count, f"{share:.0%}")


if __name__ == "__main__":
    main()
