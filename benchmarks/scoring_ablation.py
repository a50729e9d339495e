"""What each part of the scoring is worth: python -m benchmarks.scoring_ablation --help

It reads a recipe's own trials. The unseen domains are dealt into two halves, and each half is scored by
regressions that were fitted without it.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.intervals import print_row
from pan_common.embedding.folds import embedding_of
from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.embedding.training import Languages
from pan_common.scoring.fitting import fit_regression, fit_scorer, selected
from pan_common.scoring.fold_trials import all_trials
from pan_common.scoring.regressions import BY_KIND, COHORT, COSINE, Regression
from pan_common.scoring.scorer import MODERATE, Scorer
from pan_common.scoring.statistics import Statistics
from pan_verify.data.training_corpus import read_corpus
from pan_verify.evaluation.measures import cllr
from pan_verify.networks.contrastive import Recipe, choose_examples
from pan_verify.networks.registry import NETWORKS

COHORT_SCORES = "the plain relative cosine", "the centred relative cosine", "S-norm", "hubness"
SHORTEST = 1500  # characters; below it little can be told either way


def variants(training: Statistics, pairs: Statistics) -> Iterator[tuple[str, np.ndarray]]:
    scorer, embedded = fit_scorer(training), selected(training, ~training["own_ngrams"])

    def refitted(regression: Regression, lessons: Statistics) -> np.ndarray:
        weights = fit_regression(regression, lessons, lessons["same"], training["corpus"].max() + 1)
        return regression.log_odds(pairs, weights)

    alone, bounded = scorer.alone(pairs), scorer.log_ratios
    plain = replace(COSINE, scores=lambda own: [own["cosine"]])
    general = Scorer({name: own for name, own in scorer.weights.items() if not name.endswith(BY_KIND)})
    yield "Alone", bounded(alone)
    yield "The cosine only", alone.cosine
    yield "The distance only", alone.distance
    yield "No lead", bounded(replace(alone, lead=np.zeros_like(alone.lead)))
    yield "The whole lead, familiar or not", bounded(replace(alone, lead=np.full_like(alone.lead, MODERATE)))
    yield "No corrections by kind", bounded(general.alone(pairs))
    seen = selected(embedded, ~embedded["unseen"])
    yield "The cosine, not made relative", bounded(replace(alone, cosine=refitted(plain, seen)))
    yield "No bound", alone.guarded

    tests = scorer.in_cohort(pairs, own_ngrams=False, is_reference=True)
    yield "With a cohort", bounded(tests)
    yield "No distance", bounded(replace(tests, lead=np.full_like(tests.lead, np.inf)))
    for place, name in enumerate(COHORT_SCORES):
        yield f"Without {name}", bounded(replace(tests, cosine=refitted(_without(place), embedded)))


def _without(place: int) -> Regression:
    return replace(COHORT, scores=lambda own: [s for n, s in enumerate(COHORT.scores(own)) if n != place])


def figures(pairs: Statistics, log_ratios: np.ndarray) -> list[float]:
    """Mean Cllr of the familiar and of the unseen domains; and of the latter, the mean share of strangers at
    10 to 1, the worst domain's, and the worst share of one-author pairs at 1 to 10."""
    found: dict[bool, list[tuple[float, float, float]]] = {False: [], True: []}
    for corpus, unseen in np.unique(np.column_stack([pairs["corpus"], pairs["unseen"]]), axis=0):
        rows = (pairs["corpus"] == corpus) & (pairs["unseen"] == unseen)
        same, own = pairs["same"][rows], log_ratios[rows].astype(np.float64)
        wrong = np.mean(own[~same] >= MODERATE), np.mean(own[same] <= -MODERATE)
        found[bool(unseen)].append((cllr(same, expit(own)), *wrong))
    familiar, unseen = np.array(found[False]), np.array(found[True])
    return [familiar[:, 0].mean(), *unseen[:, :2].mean(0), *unseen[:, 1:].max(0)]


def print_table(trials: Statistics) -> None:
    is_scored = ~trials["own_ngrams"] & (trials["cohort_size"] >= FEWEST_IN_USE)
    is_scored &= trials["log_length"] >= np.log(SHORTEST)
    scored, log_ratios = selected(trials, is_scored), dict[str, np.ndarray]()
    for half in (0, 1):
        training = selected(trials, ~trials["unseen"] | (trials["corpus"] % 2 != half))
        rows = scored["corpus"] % 2 == half
        for name, own in variants(training, selected(scored, rows)):
            log_ratios.setdefault(name, np.zeros(len(rows)))[rows] = own
    print_row("", "Cllr, familiar", "Cllr, unseen", "Strangers at 10:1", "Worst", "One author at 1:10, worst")
    for name, own in log_ratios.items():
        familiar, unseen, *shares = figures(scored, own)
        print_row(name, familiar, unseen, *(f"{share:.1%}" for share in shares))


def trials_of(recipe_name: str, data: Sequence[Path], work: Path) -> Statistics:
    recipe = NETWORKS.read_recipe(recipe_name).recipe
    assert isinstance(recipe, Recipe), "only a contrastive recipe has trials"
    examples = choose_examples(recipe, read_corpus(data))
    languages = Languages(examples.corpora, recipe.embedding, recipe.seed)
    work.mkdir(parents=True, exist_ok=True)
    return all_trials(
        examples,
        lambda fold: embedding_of(languages, fold, work),
        recipe,
        work,
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of figures for the scoring less each part.")
    add = parser.add_argument
    add("data", nargs="+", type=Path, help="all the files that the recipe trains on")
    add("--work", type=Path, required=True, help="keeps the embeddings and trials of one recipe and its data")
    add("--recipe", default="best")
    options = parser.parse_args(argv)
    print_table(trials_of(options.recipe, options.data, options.work))


if __name__ == "__main__":
    main()
