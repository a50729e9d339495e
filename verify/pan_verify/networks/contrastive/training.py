"""Trains `best` and `fast`: the embedding on everything, and the scorer on what some embedding lacks."""

from collections import Counter
from functools import partial

import numpy as np
from scipy.special import expit

from pan_common.artifacts.model_folder import SCORING
from pan_common.artifacts.weights import array_of_names, prefixed
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.examples import Examples
from pan_common.embedding.folds import embedding_of
from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.embedding.training import Languages
from pan_common.scoring.fitting import by_basis, fit_scorer
from pan_common.scoring.fold_trials import all_trials
from pan_common.scoring.scorer import Basis, Scorer
from pan_common.scoring.statistics import Statistics
from pan_common.training.run import Trained, TrainingRun
from pan_verify.networks.calibration import HELD_OUT, KINDS, OTHER_KIND
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.evidence import LANGUAGES, WRITERS

_MOST_STORED = 40_000  # held-out pairs of each basis


def train(run: TrainingRun[ContrastiveRecipe], examples: Examples) -> Trained:
    recipe = run.recipe
    data = Languages(examples.corpora, recipe.embedding, recipe.seed, run.start)
    embeddings = partial(embedding_of, data, work=run.work)
    pairs = all_trials(examples, embeddings, recipe, run.work)
    embedding, scorer = embeddings(None), fit_scorer(pairs)
    languages = list(languages_of(embedding))
    names = {KINDS: array_of_names(examples.names), LANGUAGES: array_of_names(languages)}
    writers = Counter(corpus.language for corpus in examples.corpora for _ in corpus.authors)
    names[WRITERS] = np.array([writers[code] for code in languages], np.int32)
    facts = {
        "Kinds of text": ", ".join(dict.fromkeys(examples.names[: len(examples.corpora)])),
        "Languages": ", ".join(languages),
        "Authors": writers.total(),
        "One-author pairs in the trials": pairs["same"].sum(),
    }
    held_out = {HELD_OUT: _held_out(scorer, pairs, recipe.seed)}
    return Trained(embedding | prefixed(SCORING, scorer.weights) | names | held_out, facts)


def _held_out(scorer: Scorer, trials: Statistics, seed: int) -> np.ndarray:
    """As many strangers as one-author pairs, in a random order. Only a corpus that the embedding learnt
    stands for its kind."""
    random, parts = np.random.default_rng(seed), []
    for basis, (pairs, tests) in by_basis(scorer, trials).items():
        same = pairs["same"]
        # Each pair once, and with a cohort only where that is as large as a reference.
        kept = (
            pairs["cohort_size"] >= FEWEST_IN_USE
            if basis >= Basis.COHORT
            else pairs["cohort_size"] == pairs["authors"]
        )
        kept = kept & (same | (random.random(len(same)) * (pairs["authors"] - 1) < 1))
        kinds = np.where(pairs["unseen"], OTHER_KIND, pairs["corpus"])
        shorter = np.exp(pairs["log_length"] - pairs["log_length_ratio"] / 2)
        columns = shorter, same, expit(scorer.log_ratios(tests)), np.full(len(same), basis), kinds
        parts.append(random.permutation(np.stack(columns, 1, dtype=np.float32)[kept])[:_MOST_STORED])
    return np.concatenate(parts)
