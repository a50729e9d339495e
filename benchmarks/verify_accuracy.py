"""A verification model's figures on labelled pairs: python -m benchmarks.verify_accuracy --help"""

import argparse
import re
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.intervals import print_row, short, with_interval
from pan_common.documents import read_corpus
from pan_verify import Verdict, Verifier
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.measures import auc, cllr, score

RATES = "Unanswered", "Missed", "Wrongly same", "At 10:1", "At 1:10"

# What both texts of a pair may have in common that is no style. Nothing is fitted on them.
FORMS: dict[str, Callable[[str], str]] = {
    "plain": str,
    "capitals": str.upper,
    "lower-case": str.lower,
    "title-case": str.title,
    "tokenised": lambda text: " ".join(re.findall(r"\w+|[^\w\s]", text)),
    "unpunctuated": lambda text: " ".join(re.findall(r"\w+", text)),
    "long-s": lambda text: re.sub("s(?=[a-z])", "f", text),
    "u-for-v": lambda text: text.replace("v", "u"),
    "rn-for-m": lambda text: text.replace("m", "rn"),
}


def author_groups(pairs: Sequence[LabelledPair]) -> np.ndarray:
    return np.array([pair.authors[0] if pair.authors else str(pair.id) for pair in pairs])


def reference_of(folder: Path, size: int) -> list[str] | None:
    """The first texts of NAME-reference, beside NAME-validation."""
    beside = folder.with_name(folder.name.replace("-validation", "-reference"))
    return [text.text for text in read_corpus(beside, labelled=False)[:size]] if size else None


def answers(verdicts: Sequence[Verdict]) -> np.ndarray:
    """PAN's values, and the probabilities."""
    return np.array([(verdict.value, verdict.probability) for verdict in verdicts]).T


def figures_of(same: np.ndarray, values: np.ndarray, probabilities: np.ndarray) -> list[float]:
    """The overall score, AUC and Cllr, and then `RATES`."""
    wrong = values[same] < 0.5, values[~same] > 0.5
    cases = values == 0.5, *wrong, values[~same] >= 10 / 11, values[same] <= 1 / 11
    rates = (float(case.mean()) for case in cases)
    return [score(same, values)["overall"], auc(same, values), cllr(same, probabilities), *rates]


def report(
    verifier: Verifier, folder: Path, reference_size: int, length: int | None, form: str
) -> list[float]:
    """Prints a row, and gives its figures."""
    pairs = list(labelled_pairs(folder))
    put = FORMS[form]
    cut = (([put(text[:length]) for text in pair.known], put(pair.questioned[:length])) for pair in pairs)
    verdicts = verifier.predict(cut, reference_of(folder, reference_size))
    same = np.array([pair.same for pair in pairs])
    values, probabilities = answers(verdicts)
    figures = figures_of(same, values, probabilities)
    print_row(
        folder.name.removesuffix("-validation") + ("" if form == "plain" else f", {form}"),
        f"{np.median([verdict.length for verdict in verdicts]):,.0f}",
        with_interval(lambda rows: score(same[rows], values[rows])["overall"], author_groups(pairs)),
        *figures[1:3],
        *(f"{rate:.1%}" for rate in figures[3:]),
    )
    return figures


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
    add("--forms", nargs="+", choices=FORMS, default=["plain"], help="put both texts in each of these")
    options = parser.parse_args(argv)
    verifier = Verifier.load(options.model)
    print_header()
    runs = product(options.sets, [options.reference], options.lengths, options.forms)
    print_mean([report(verifier, *run) for run in runs])


if __name__ == "__main__":
    main()
