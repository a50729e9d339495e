"""A style model's figures on validation documents: python -m benchmarks.style_accuracy --help"""

import argparse
from collections.abc import Sequence, Set
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from benchmarks.intervals import calibration_error, print_row, with_interval
from pan_style import Analysis, Detector
from pan_style.data.corpora import LabelledDocument, labelled_documents
from pan_style.data.macro_f1 import macro_f1
from pan_style.networks.decoding.greedy import greedy_authors

COLUMNS = (
    "Set",
    "Macro F1",
    "Calibration error",
    "Lone authors split",
    "F1 on unseen units",
    "F1 without global decoding",
)


def report(
    detector: Detector,
    name: str,
    documents: Sequence[LabelledDocument],
    ablate: bool,
    told: bool,
    seen: Set[str],
) -> None:
    subset = documents[0].subset
    task = subset if subset and told else None
    numbered = subset == "dataset2"
    analyses = detector.predict(
        (document.units for document in documents), 5 if numbered else None, task=task
    )
    expected = [document.authors or [] if numbered else document.changes for document in documents]
    truth, labels = np.concatenate(expected), range(1, 6) if numbered else range(2)
    field = {"dataset1": "single_change", "dataset2": "authors"}.get(subset, "changes")
    found = np.concatenate([getattr(analysis, field) for analysis in analyses])
    owners = np.repeat(np.arange(len(documents)), [len(values) for values in expected])
    changes = np.concatenate([document.changes for document in documents])
    lone = [a.multi_author for a, d in zip(analyses, documents, strict=True) if not any(d.changes)]
    local = [
        _decided_locally(detector, d, a, task) for d, a in zip(documents, analyses, strict=True) if ablate
    ]
    unseen = np.array(
        [
            seen.isdisjoint(units)
            for d in documents
            for units in (zip(d.units) if numbered else pairwise(d.units))
        ]
    )
    print_row(
        f"{name} {subset}".strip(),
        with_interval(lambda rows: macro_f1(truth[rows], found[rows], labels), owners),
        calibration_error(changes, np.concatenate([analysis.probabilities for analysis in analyses])),
        f"{np.mean(lone):.1%} of {len(lone)}" if lone else "",
        f"{macro_f1(truth[unseen], found[unseen], labels):.3f} on {unseen.mean():.0%}" if seen else "",
        macro_f1(truth, np.concatenate(local), labels) if local else "",
    )


def _decided_locally(
    detector: Detector, document: LabelledDocument, analysis: Analysis, task: str | None
) -> Sequence[int]:
    """As BBCG would: each boundary alone, and author numbers greedily."""
    if document.subset != "dataset2":
        return [int(probability > 0.5) for probability in analysis.probabilities]
    apart = 1 - detector.similarity(document.units, len(document.units), task=task)
    return greedy_authors([row[:index].tolist() for index, row in enumerate(apart)], 5)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of figures for each subset.")
    parser.add_argument("sets", nargs="+", type=Path, help="PAN corpora, or flat folders with their truth")
    parser.add_argument("--model")
    parser.add_argument("--ablate-decoding", action="store_true", help="fill the last column")
    parser.add_argument("--untold", action="store_true", help="do not tell the model which PAN task it is")
    parser.add_argument(
        "--training", nargs="+", type=Path, default=[], help="corpora that the model learnt from"
    )
    options = parser.parse_args(argv)
    detector = Detector.load(options.model)
    seen = {unit for corpus in options.training for d in labelled_documents(corpus) for unit in d.units}
    print_row(*COLUMNS)
    for folder in options.sets:
        split = "train" if any(folder.glob("problem-*.txt")) else "validation"  # a flat folder is read whole
        for _, documents in groupby(labelled_documents(folder, split), lambda document: document.subset):
            report(detector, folder.name, list(documents), options.ablate_decoding, not options.untold, seen)


if __name__ == "__main__":
    main()
