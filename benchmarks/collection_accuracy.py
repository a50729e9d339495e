"""How often attribution and grouping are right: python -m benchmarks.collection_accuracy --help"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import collection_cases as cases
from benchmarks.attribution_baselines import BASELINES
from benchmarks.collection_cases import Works
from benchmarks.intervals import print_row
from pan_verify import Verifier

COLUMNS = {
    "closed": ("Ours", "Delta", "SVM"),
    "open": ("Outsiders named", "Names right", "Candidates' texts without a name", "All without a name"),
    "group": ("BCubed F", "Precision", "Recall", "F, told", "Strangers left single"),
}


def closed_figures(verifier: Verifier, works: Works, rounds: int) -> list[float]:
    """The share of first choices that are right."""
    found = []
    for random in _seeded(rounds):
        case = cases.closed_case(works, random)
        ours = [
            text.candidates[0].author for text in verifier.attribute(case.questioned, case.known, closed=True)
        ]
        choices = [ours, *(method(case.known, case.questioned) for method in BASELINES.values())]
        found.append((np.array(choices) == case.authors).mean(1))
    return np.mean(found, 0).tolist()


def open_figures(verifier: Verifier, works: Works, rounds: int, candidates: int) -> list[float]:
    found = []
    for random in _seeded(rounds):
        case = cases.open_case(works, random, candidates)
        for text, author in zip(verifier.attribute(case.questioned, case.known), case.authors, strict=True):
            found.append((author in case.known, text.author is not None, text.author == author))
    inside, named, right = np.array(found).T
    return [
        named[~inside].mean(),
        right.sum() / max(named.sum(), 1),
        1 - named[inside].mean(),
        1 - named.mean(),
    ]


def group_figures(verifier: Verifier, works: Works, rounds: int) -> list[float]:
    found = []
    for random in _seeded(rounds):
        authors, texts = zip(*cases.folder_of_writers(works, random), strict=True)
        untold, told = (
            bcubed(verifier.group(texts, count).groups, authors) for count in (None, len(set(authors)))
        )
        strangers = verifier.group(cases.folder_of_strangers(works, random))
        found.append(
            [*untold, told[0], sum(len(group) == 1 for group in strangers.groups) / len(strangers.names)]
        )
    return np.mean(found, 0).tolist()


def bcubed(groups: Sequence[Sequence[int]], authors: Sequence[str]) -> tuple[float, float, float]:
    """F, precision and recall."""
    labels = np.zeros(len(authors), int)
    for number, group in enumerate(groups):
        labels[list(group)] = number
    together, same = labels[:, None] == labels, np.array(authors)[:, None] == np.array(authors)
    precision, recall = (float(np.mean((together & same).sum(1) / own.sum(1))) for own in (together, same))
    return 2 * precision * recall / (precision + recall), precision, recall


def _seeded(rounds: int) -> Iterator[np.random.Generator]:
    return map(np.random.default_rng, range(rounds))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of figures for each set, and their mean.")
    add = parser.add_argument
    add("task", choices=COLUMNS)
    add(
        "sets",
        nargs="+",
        type=Path,
        help=".jsonl files of author-labelled texts, or folders with texts.jsonl",
    )
    add("--model")
    add("--rounds", type=int, default=5, help="cases drawn from each set")
    add(
        "--candidates",
        type=int,
        default=cases.CANDIDATES,
        help="of an open case; sets with too few are skipped",
    )
    options = parser.parse_args(argv)
    verifier, rows = Verifier.load(options.model), []
    print_row("Set", "Authors", *COLUMNS[options.task])
    for path in options.sets:
        works = cases.works_in(path)
        if options.task == "closed":
            rows.append(closed_figures(verifier, works, options.rounds))
        elif options.task == "group":
            rows.append(group_figures(verifier, works, options.rounds))
        elif len(works) >= 1.5 * options.candidates:
            rows.append(open_figures(verifier, works, options.rounds, options.candidates))
        else:
            continue
        print_row(path.stem.removesuffix("-validation"), len(works), *rows[-1])
    print_row("Mean", "", *np.mean(rows, 0))


if __name__ == "__main__":
    main()
