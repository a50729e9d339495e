"""What each term of the inspector's weighing is worth: python -m benchmarks.inspect_ablation --help

It reads the recipe's own assembled documents, and fits the weighing and its threshold again without each.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.intervals import print_row
from pan_common.embedding.folds import embedding_of
from pan_common.embedding.training import Languages
from pan_common.scoring.fitting import fit_scorer
from pan_common.scoring.fold_trials import all_trials
from pan_common.training.features import Features
from pan_style.data.training_corpus import read_corpus
from pan_style.networks.inspector import Recipe, choose_examples
from pan_style.networks.inspector.training import all_documents
from pan_style.networks.inspector.trials import fit_passage_thresholds, fit_weighing
from pan_style.networks.inspector.weighing import REGRESSION, TERMS, THRESHOLD
from pan_style.networks.registry import NETWORKS

LEFT_OUT = {
    "Nothing": (),
    "The cosine": ("cosine",),
    "The distance": ("distance",),
    "The genres": ("register",),
    "The probes": ("probes",),
    "Rare words": ("enclosed_topic", "one_work_topic"),
    "The known writers": ("known_apart",),
    "The ways to choose a part": ("places", "scatter", "enclosed"),
}
_SHORT = 3000  # characters


def shares_found(
    rows: Features, left_out: tuple[str, ...], shares_split: tuple[float, float, float]
) -> list[float]:
    terms, row = rows["terms"] * ~np.isin(TERMS, left_out), rows["one_work"].astype(int)
    weights = fit_weighing(rows | {"terms": terms}, shares_split)
    document = np.repeat(np.arange(len(row)), rows["joins"])
    thresholds = np.vecdot(rows["threshold_terms"], weights[THRESHOLD][row])
    passes = np.vecdot(terms, weights[REGRESSION][row[document]]) > thresholds[document]
    found, second = np.bincount(document, passes & rows["differ"], len(row)) > 0, rows["second_author"]
    if "probes" not in left_out:
        found |= fit_passage_thresholds(rows, shares_split[-1])[1]
    alone, people = ~rows["has_known"], (second > 0) & ~rows["has_foreign"]
    kinds = (
        people & alone & (second < _SHORT),
        people & alone & (second >= _SHORT),
        rows["has_foreign"] & alone,
    )
    return [found[own].mean() for own in (*kinds, people & rows["one_work"])]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print the share of second authors found, less each term.")
    parser.add_argument("data", nargs="+", type=Path, help="all the files that the recipe trains on")
    parser.add_argument("--work", type=Path, required=True, help="keeps the embeddings and the trials")
    options = parser.parse_args(argv)
    recipe = NETWORKS.read_recipe("inspector").recipe
    assert isinstance(recipe, Recipe)
    examples, work = choose_examples(recipe, read_corpus(options.data)), options.work
    work.mkdir(parents=True, exist_ok=True)
    embeddings = partial(
        embedding_of, Languages(examples.authors.corpora, recipe.embedding, recipe.seed), work=work
    )
    scorer = fit_scorer(all_trials(examples.authors, embeddings, recipe, work))
    rows = all_documents(embeddings, scorer, examples, recipe, work)
    print_row(
        "Left out", "Short part", "Long part", "Language model or other kind", "One work, with known texts"
    )
    for name, terms in LEFT_OUT.items():
        print_row(name, *(f"{share:.0%}" for share in shares_found(rows, terms, recipe.shares_split)))


if __name__ == "__main__":
    main()
