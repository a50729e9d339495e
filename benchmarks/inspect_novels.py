"""`inspect` on long documents: python -m benchmarks.inspect_novels --help"""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.inspect_accuracy import changes_matched, inspected
from benchmarks.inspect_cases import Case
from benchmarks.intervals import print_row
from pan_common.documents import read_document
from pan_common.io.author_texts import read_author_texts
from pan_common.text.typography import uniform
from pan_style.data.manuscripts import log_uniform
from pan_style.data.writers import Work, Writer, length_of, writers_of
from pan_style.detector import load_for_inspection
from pan_style.inspection.answer import Method

Row = tuple[str, int, str]
"""What was measured, on how many documents, and the figures."""

_SHORTEST_STRETCH, _LONGEST_STRETCH = 30_000, 150_000  # characters


def in_turns(works: Sequence[Work], random: np.random.Generator) -> Case:
    """Six turns of 5,000 to 60,000 characters, as far as the works last."""
    case, rests, author = Case([], []), list(map(list, works)), 0
    for _ in range(6):
        if length_of(rests[author]) > 5000:
            _write(case, rests[author], log_uniform(5000, 60_000, random), author)
        author = (author + int(random.integers(1, len(works)))) % len(works)
    return case


def end_to_end(writers: Sequence[Writer], length: int, random: np.random.Generator) -> Case:
    """Each writer has one stretch, from one work."""
    case = Case([], [])
    for author, number in enumerate(random.permutation(len(writers))):
        if (wanted := length - length_of(case.paragraphs)) < _SHORTEST_STRETCH / 2:
            break
        longest = np.clip(min(wanted, length / 2), _SHORTEST_STRETCH, _LONGEST_STRETCH)
        work = list(max(writers[number].works, key=length_of))
        _write(case, work, int(random.integers(_SHORTEST_STRETCH, longest + 1)), author)
    return case


def _write(case: Case, rest: Work, length: int, author: int) -> None:
    count = int(np.searchsorted(np.cumsum(list(map(len, rest))), length)) + 1
    case.paragraphs.extend(rest[:count])
    case.authors.extend([author] * len(rest[:count]))
    del rest[:count]


def named(
    method: Method, case: Case, known: Mapping[str, Sequence[str]], names: Sequence[str]
) -> list[float]:
    """The shares of the text that are named rightly and wrongly, and of an outsider's that is named."""
    stretches = inspected(method, case.paragraphs, known).stretches
    found = np.array(
        [(s.naming and s.naming.name) or "" for s in stretches for _ in range(s.first, s.last + 1)]
    )
    true, lengths = np.array(names)[case.authors], np.array(list(map(len, case.paragraphs)))
    is_wrong, is_outsiders = (found != true) & (found != ""), ~np.isin(true, list(known))
    of_outsiders = lengths[is_wrong & is_outsiders].sum() / max(lengths[is_outsiders].sum(), 1)
    return [np.average(found == true, weights=lengths), np.average(is_wrong, weights=lengths), of_outsiders]


def with_known_writers(method: Method, writers: Sequence[Writer], count: int) -> Iterator[Row]:
    able, random = [writer for writer in writers if len(writer.works) > 1], np.random.default_rng(0)
    all_known, one_unknown, split = [], [], []
    for _ in range(count):
        cast = [able[number] for number in random.permutation(len(able))[:4]]
        works = [sorted(writer.works, key=length_of, reverse=True) for writer in cast]
        names, size = [writer.name for writer in cast], int(random.integers(2, 4))
        known = [(name, [" ".join(work) for work in own[1:]]) for name, own in zip(names, works, strict=True)]
        case = in_turns([own[0] for own in works[:size]], random)
        all_known.append(named(method, case, dict(known[:size]), names))
        one_unknown.append(named(method, case, dict([*known[1:size], known[3]]), names))
        split.append([inspected(method, works[0][0], dict(known[n : n + size])).authors > 1 for n in (0, 1)])
    right, wrong, _ = np.mean(all_known, 0)
    yield (
        "Two or three in turns, all known",
        count,
        f"{right:.0%} of the text named rightly, {wrong:.0%} wrongly",
    )
    yield "The same, one not known", count, f"{np.mean(one_unknown, 0)[2]:.0%} of that one's text named"
    yield "One novel, its writer known or not", count, "{:.0%} and {:.0%} split".format(*np.mean(split, 0))


def with_nothing_known(method: Method, writers: Sequence[Writer], count: int) -> Iterator[Row]:
    random = np.random.default_rng(0)
    for length, cases in ((60_000, 2 * count), (300_000, count), (2_000_000, max(count // 8, 1))):
        made = [end_to_end(writers, length, random) for _ in range(cases)]
        found = [np.array(inspected(method, case.paragraphs).analysis.authors) for case in made]
        right, true, reported = np.sum(list(map(changes_matched, made, found)), 0)
        split = np.mean([own.max() > 1 for own in found])
        shares = (
            f"{right / true:.0%} of the changes found, {right / max(reported, 1):.0%} of the reported right"
        )
        yield f"Several novelists, {length:,} characters", cases, f"{split:.0%} split; {shares}"
    several = [writer.works for writer in writers if len(writer.works) > 1]
    for name, documents in (
        ("One novel", [max(writer.works, key=length_of) for writer in writers]),
        ("One novelist's works, end to end", [[text for work in own for text in work] for own in several]),
    ):
        split = np.mean([inspected(method, paragraphs).authors > 1 for paragraphs in documents])
        yield name, len(documents), f"{split:.0%} split"


def solved(method: Method, folder: Path) -> Row:
    parts, paragraphs = (
        json.loads((folder / "truth.json").read_bytes()),
        read_document(folder / "document.txt").paragraphs,
    )
    ends, lengths = np.cumsum([part["characters"] for part in parts]), np.cumsum(list(map(len, paragraphs)))
    case = Case(list(paragraphs), np.searchsorted(ends / ends[-1], lengths / lengths[-1]).tolist())
    known = {
        own.name: [uniform(read_document(f).text) for f in own.iterdir()]
        for own in (folder / "known").iterdir()
    }
    right, wrong, _ = named(method, case, known, [part["author"] for part in parts])
    return folder.name, 1, f"{right:.1%} of the text named rightly, {wrong:.1%} wrongly"


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row for each kind of document.")
    add = parser.add_argument
    add("novels", type=Path, help="a .jsonl file of long author-labelled works")
    add("--cases", nargs="*", type=Path, default=[], help="folders with document.txt, known/ and truth.json")
    add("--model")
    add("--documents", type=int, default=24, help="of each kind")
    options = parser.parse_args(argv)
    method, writers = (
        load_for_inspection(options.model, "auto")[1],
        writers_of([read_author_texts(options.novels)]),
    )
    print_row("Documents", "How many", "Result")
    for case in options.cases:
        print_row(*solved(method, case))
    for rows in (with_known_writers, with_nothing_known):
        for row in rows(method, writers, options.documents):
            print_row(*row)


if __name__ == "__main__":
    main()
