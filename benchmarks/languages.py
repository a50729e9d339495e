"""The table of languages: python -m benchmarks.languages --help"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks import collection_cases as cases
from benchmarks.attribution_baselines import cosine_delta
from benchmarks.intervals import print_row, short
from benchmarks.verify_accuracy import RATES, answers, figures_of
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.io.author_texts import read_author_texts
from pan_verify import Verifier
from pan_verify.data.discovery import labelled_pairs

COLUMNS = "Writers", "Overall", "AUC", "Cllr", *RATES[:4], "First choice", "Cosine Delta"
_ROUNDS = 3


def first_choices(verifier: Verifier, folder: Path) -> list[float]:
    """The share that are right among the set's authors: ours, and Cosine Delta's."""
    works, found = cases.works_in(folder), []
    for random in map(np.random.default_rng, range(_ROUNDS)):
        case = cases.closed_case(works, random)
        ours = [text.candidates[0].author for text in verifier.attribute(case.questioned, case.known, True)]
        found.append((np.array([ours, cosine_delta(case.known, case.questioned)]) == case.authors).mean(1))
    return np.mean(found, 0).tolist()


def set_figures(verifier: Verifier, folder: Path) -> list[float]:
    pairs = list(labelled_pairs(folder))
    verdicts = verifier.predict((pair.known, pair.questioned) for pair in pairs)
    same = np.array([pair.same for pair in pairs])
    return figures_of(same, *answers(verdicts))[:-1] + first_choices(verifier, folder)


def _cells(figures: Sequence[float]) -> list[str]:
    return [*map(short, figures[:3]), *(f"{rate:.1%}" for rate in figures[3:-2]), *map(short, figures[-2:])]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row for each corpus, and the mean.")
    parser.add_argument("files", nargs="+", type=Path, help="NAME-train.jsonl, beside any NAME-validation")
    parser.add_argument("--model")
    options = parser.parse_args(argv)
    verifier, rows = Verifier.load(options.model), []
    kinds = ModelFolder.open("pan_verify", options.model).recipe.get("kinds", {})
    print_row("Corpus", "Kind", *COLUMNS)
    for file in options.files:
        name = file.stem.removesuffix("-train")
        cells = [""] * (len(COLUMNS) - 1)
        if (folder := file.with_name(f"{name}-validation")).is_dir():
            rows.append(set_figures(verifier, folder))
            cells = _cells(rows[-1])
        print_row(name, kinds.get(name, ""), len({text.author for text in read_author_texts(file)}), *cells)
    print_row("Mean", "", "", *_cells(np.mean(rows, 0).tolist()))


if __name__ == "__main__":
    main()
