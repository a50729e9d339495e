"""A verification model's figures on labelled pairs: python -m benchmarks.verify_accuracy --help"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from benchmarks.intervals import print_row, with_interval
from pan_verify import Verifier
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.calibration_fitting import calibration_weights, fit_line
from pan_verify.evaluation.measures import auc, cllr, score
from pan_verify.networks.calibration import Calibration

COLUMNS = "Set", "Characters", "Overall", "AUC", "Cllr", "Unanswered", "Wrongly same", "Recalibrated"


def author_groups(pairs: Sequence[LabelledPair]) -> np.ndarray:
    return np.array([pair.authors[0] if pair.authors else str(pair.id) for pair in pairs])


def report(verifier: Verifier, name: str, pairs: Sequence[LabelledPair], length: int | None) -> None:
    verdicts = verifier.predict(([k[:length] for k in p.known], p.questioned[:length]) for p in pairs)
    same = np.array([pair.same for pair in pairs])
    values, probabilities, lengths = np.array([(v.value, v.probability, v.length) for v in verdicts]).T
    # What a calibration fitted on these very pairs would score: the ceiling for the model's own.
    log_odds = logit(probabilities)
    ideal = Calibration.from_weights(calibration_weights(log_odds, same, lengths, fit_line(log_odds, same)))
    print_row(
        name,
        f"{np.median(lengths):,.0f}",
        with_interval(lambda rows: score(same[rows], values[rows])["overall"], author_groups(pairs)),
        auc(same, values),
        cllr(same, probabilities),
        f"{np.mean(values == 0.5):.0%}",
        f"{np.mean(values[~same] > 0.5):.0%}",
        score(same, ideal.answers(expit(ideal.apply(log_odds))))["overall"],
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of figures for each set and length.")
    parser.add_argument("sets", nargs="+", type=Path, help="folders of pairs with their truth")
    parser.add_argument("--model")
    parser.add_argument(
        "--lengths", nargs="+", type=int, default=[None], help="cut the texts to each of these"
    )
    options = parser.parse_args(argv)
    verifier = Verifier.load(options.model)
    print_row(*COLUMNS)
    for folder in options.sets:
        pairs = list(labelled_pairs(folder))
        for length in options.lengths:
            report(verifier, folder.name, pairs, length)


if __name__ == "__main__":
    main()
