"""Trains `best` and `fast`: the embedding on everything, and the head on what each fold's embedding lacks."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pan_common.artifacts.weights import array_of_names
from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.folds import Fold, embedding_of, plan_folds
from pan_common.embedding.training import Counted
from pan_common.training.heads import concatenated, kept_trials
from pan_common.training.run import TrainingRun
from pan_verify.networks.calibration import KINDS, TrainedAndScored
from pan_verify.networks.contrastive.collections.training import collection_heads
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.examples import Examples
from pan_verify.networks.contrastive.features import Features
from pan_verify.networks.contrastive.head_fitting import fit_head, held_out
from pan_verify.networks.contrastive.trials import embedding_trials, own_ngram_trials
from pan_verify.networks.evidence import LANGUAGES


def train(run: TrainingRun[ContrastiveRecipe], examples: Examples) -> TrainedAndScored:
    counted = Counted.of(examples.corpora, run.recipe.embedding, run.start)
    trials = all_trials(counted, run.recipe, run.work)
    embedding = embedding_of(counted, None, run.recipe.embedding, run.recipe.seed, run.work)
    trained = with_head(embedding, trials, examples, run.recipe, run.work / "head.safetensors")
    of_fold = partial(
        embedding_of, counted, settings=run.recipe.embedding, seed=run.recipe.seed, work=run.work
    )
    folds = plan_folds(counted.corpora, run.recipe.trials.folds)
    heads = collection_heads(counted.corpora, folds, of_fold, run.recipe, run.work)
    return replace(trained, weights={**trained.weights, **heads})


def all_trials(counted: Counted, recipe: ContrastiveRecipe, work: Path) -> Features:
    count, seed = recipe.trials.per_corpus, recipe.seed

    def of_fold(fold: Fold) -> Features:
        embedding = embedding_of(counted, fold, recipe.embedding, seed, work)
        return embedding_trials(counted, fold, embedding, count, seed)

    folds = plan_folds(counted.corpora, recipe.trials.folds)
    parts = [kept_trials(work / f"trials-{fold.number + 1}.npz", partial(of_fold, fold)) for fold in folds]
    own = kept_trials(
        work / "trials-own.npz", partial(own_ngram_trials, counted.corpora, count // 2 + 1, seed)
    )
    return concatenated([*parts, own])


def with_head(
    embedding: Weights, trials: Features, examples: Examples, recipe: ContrastiveRecipe, checkpoint: Path
) -> TrainedAndScored:
    head, experts = fit_head(trials, len(examples.names), recipe, checkpoint)
    languages = list(languages_of(embedding))
    names = {KINDS: array_of_names(examples.names), LANGUAGES: array_of_names(languages)}
    facts = {
        "Kinds of text": ", ".join(examples.names),
        "Languages": ", ".join(languages),
        "Authors": sum(len(corpus.authors) for corpus in examples.corpora),
        "Pairs in the head's trials": len(trials["same"]),
    }
    scores = held_out(trials, experts)
    shuffled = np.random.default_rng(recipe.seed).permutation(len(scores.same))
    return TrainedAndScored({**embedding, **head, **names}, facts, scores[shuffled])
