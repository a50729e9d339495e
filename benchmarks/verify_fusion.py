"""What another system's answers would add to a model's: python -m benchmarks.verify_fusion --help"""

import argparse
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.intervals import print_row
from benchmarks.verify_accuracy import author_groups
from pan_verify import Verifier
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.measures import auc, cllr
from pan_verify.evaluation.scoring import score_files


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Weigh the scores by cross-validation, grouped by author.")
    parser.add_argument("pairs", type=Path, help="a folder of pairs with their truth")
    parser.add_argument("answers", type=Path, help="the other system's answers.jsonl")
    parser.add_argument("--model")
    options = parser.parse_args(argv)
    pairs = list(labelled_pairs(options.pairs))
    scored = score_files(options.pairs, options.answers)
    theirs = dict(zip(scored.ids, scored.values, strict=True))
    ours = Verifier.load(options.model).predict((pair.known, pair.questioned) for pair in pairs)
    probabilities = [(v.probability, theirs[pair.id]) for v, pair in zip(ours, pairs, strict=True)]
    scores = logit(np.clip(probabilities, 1e-6, 1 - 1e-6))
    same = np.array([pair.same for pair in pairs])
    print_row("Scores", "AUC", "Cllr")
    for name, columns in (("The model's", [0]), ("The other's", [1]), ("Both", [0, 1])):
        weighed = cross_val_predict(
            LogisticRegression(),
            scores[:, columns],
            same,
            groups=author_groups(pairs),
            cv=GroupKFold(),
            method="predict_proba",
        )[:, 1]
        print_row(name, auc(same, weighed), cllr(same, weighed))


if __name__ == "__main__":
    main()
