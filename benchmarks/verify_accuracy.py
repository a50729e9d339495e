"""A verification model's figures on labelled pairs: python -m benchmarks.verify_accuracy --help"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.intervals import print_row, short, with_interval
from pan_common.documents.folders import files_in, read_each
from pan_verify import Verifier
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.measures import auc, cllr, score

RATES = "Unanswered", "Missed", "Wrongly same", "At 10:1"


def author_groups(pairs: Sequence[LabelledPair]) -> np.ndarray:
    return np.array([pair.authors[0] if pair.authors else str(pair.id) for pair in pairs])


def reference_of(folder: Path, size: int) -> list[str] | None:
    """The first texts of NAME-reference, beside NAME-validation."""
    beside = folder.with_name(folder.name.replace("-validation", "-reference"))
    return (
        [document.text for document in read_each(files_in(beside)[:size], beside, "utf-8")] if size else None
    )


def report(verifier: Verifier, folder: Path, reference_size: int, length: int | None = None) -> list[float]:
    """Prints a row, and gives its figures."""
    pairs = list(labelled_pairs(folder))
    cut = (([text[:length] for text in pair.known], pair.questioned[:length]) for pair in pairs)
    verdicts = verifier.predict(cut, reference_of(folder, reference_size))
    same = np.array([pair.same for pair in pairs])
    values, probabilities, lengths = np.array([(v.value, v.probability, v.length) for v in verdicts]).T
    figures = [score(same, values)["overall"], auc(same, values), cllr(same, probabilities)]
    cases = values == 0.5, values[same] < 0.5, values[~same] > 0.5, values[~same] >= 10 / 11
    rates = [float(case.mean()) for case in cases]
    print_row(
        folder.name.removesuffix("-validation"),
        f"{np.median(lengths):,.0f}",
        with_interval(lambda rows: score(same[rows], values[rows])["overall"], author_groups(pairs)),
        *figures[1:],
        *(f"{rate:.1%}" for rate in rates),
    )
    return figures + rates


def print_header() -> None:
    print_row("Set", "Characters", "Overall", "AUC", "Cllr", *RATES)


def print_mean(rows: Sequence[list[float]]) -> None:
    overall, area, cost, *rates = np.mean(rows, 0)
    print_row("Mean", "", *map(short, (overall, area, cost)), *(f"{rate:.1%}" for rate in rates))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of figures for each set and length.")
    add = parser.add_argument
    add("sets", nargs="+", type=Path, help="folders of pairs with their truth")
    add("--model")
    add("--lengths", nargs="+", type=int, default=[None], help="cut the texts to each of these")
    add(
        "--reference",
        type=int,
        default=0,
        metavar="N",
        help="use N texts of NAME-reference for NAME-validation",
    )
    options = parser.parse_args(argv)
    verifier = Verifier.load(options.model)
    print_header()
    print_mean([report(verifier, s, options.reference, n) for s in options.sets for n in options.lengths])


if __name__ == "__main__":
    main()
