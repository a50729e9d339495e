"""Trains `best` and `fast`: the spaces on all authors, and the head on trials with authors left out."""

from pathlib import Path

import numpy as np
from scipy.special import expit

from pan_common.backend import keras
from pan_common.batch_order import BatchOrder
from pan_common.errors import UsageError
from pan_common.fitting import Batch, fit, warm_cosine
from pan_common.progress import progress
from pan_common.recipes import Recipe
from pan_common.training_run import Trained, TrainingRun
from pan_common.weights import arrays_of
from pan_verify.calibration import calibration_weights
from pan_verify.measures import auc, cllr
from pan_verify.profile_features import INPUTS, Features
from pan_verify.profile_network import build_head, fit_statistics, judges_loss
from pan_verify.training_passages import KINDS, TrainingPassages
from pan_verify.trials import FOLDS, concatenated, fit_spaces, plan_trials, run_trial


def train(run: TrainingRun) -> Trained:
    passages = TrainingPassages(run)
    pairs = scored_pairs(passages, run.recipe, run.work)
    training, held_out = (
        {n: a[pairs["held_out"] == side] for n, a in pairs.items()} for side in (False, True)
    )
    statistics = fit_statistics(training)
    head = fit_head(training, statistics, run.recipe, run.work)
    log_odds = head.predict({n: held_out[n] for n in INPUTS}, batch_size=4096, verbose=0)[:, 0]

    texts = len(passages.labels) // len(KINDS)
    weights = (
        arrays_of(head)
        | statistics
        | {
            "small_words": passages.vocabulary.small_words,
            "buckets": passages.vocabulary.buckets,
        }
    )
    shuffled = np.random.default_rng(run.recipe["seed"]).permutation(len(log_odds))
    weights |= calibration_weights(
        log_odds[shuffled], held_out["same"][shuffled], held_out["length"][shuffled]
    )
    for name, space in fit_spaces(passages, np.arange(texts), run.recipe).items():
        weights |= space.weights(name)
    same, probabilities = held_out["same"], expit(log_odds)
    facts = {
        "Texts": texts,
        "Authors": passages.labels.author.max() + 1,
        "Training pairs": len(training["same"]),
        f"AUC on {len(same)} held-out pairs of all lengths": f"{auc(same, probabilities):.3f}",
        "Cllr on them": f"{cllr(same, probabilities):.3f}",
    }
    return Trained(weights, facts)


def scored_pairs(passages: TrainingPassages, recipe: Recipe, work: Path) -> Features:
    trials = list(plan_trials(passages, np.random.default_rng(recipe["seed"])))
    parts = []
    for number, trial in enumerate(progress(trials, len(trials), "scoring pairs", "trials")):
        file = work / f"trial-{number}.npz"
        if not file.exists():
            features = run_trial(passages, trial, recipe, np.random.default_rng([recipe["seed"], number]))
            np.savez(work / "draft.npz", allow_pickle=False, **features)
            (work / "draft.npz").replace(file)
        with np.load(file) as saved:
            parts += [dict(saved)] if saved.files else []
    if not parts or len(np.unique(concatenated(parts)["held_out"])) < 2:
        raise UsageError(
            f"Too few authors have two texts from different works: this recipe needs about {4 * FOLDS}."
        )
    return concatenated(parts)


def fit_head(pairs: Features, statistics: Features, recipe: Recipe, work: Path) -> keras.Model:
    settings = recipe["head"]
    order = BatchOrder.unbucketed(len(pairs["same"]), settings["batch_size"], recipe["seed"])

    def batch_at(step: int) -> Batch:
        rows = order[step]
        return {name: pairs[name][rows] for name in INPUTS}, pairs["same"][rows, None].astype(np.float32)

    keras.utils.set_random_seed(recipe["seed"])
    head = build_head(statistics, settings["width"])
    steps = order.steps(settings["epochs"])
    rate = warm_cosine(float(settings["learning_rate"]), steps)
    optimizer = keras.optimizers.AdamW(rate, float(settings["weight_decay"]))
    head.compile(optimizer, judges_loss)
    fit(head, batch_at, steps, work / "head.safetensors")
    return head
