"""Trains a profile network: the spaces on all authors, and the head on trials with authors left out."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from pan_common.artifacts.weights import arrays_of
from pan_common.io.errors import UsageError
from pan_common.io.progress import progress
from pan_common.runtime.keras_backend import keras
from pan_common.training.batch_order import BatchOrder
from pan_common.training.fitting import Batch, fit, warm_cosine
from pan_common.training.heads import concatenated, kept_trials
from pan_common.training.run import TrainingRun
from pan_verify.networks.calibration import HeldOut, TrainedAndScored
from pan_verify.networks.profile.config import ProfileRecipe
from pan_verify.networks.profile.examples import TOO_FEW_AUTHORS, Examples
from pan_verify.networks.profile.features import INPUTS, Features
from pan_verify.networks.profile.network import build_head, experts_loss, fit_statistics
from pan_verify.networks.profile.passages import TrainingPassages
from pan_verify.networks.profile.stored_names import to_stored
from pan_verify.networks.profile.trials import fit_spaces, plan_trials, run_trial


def train(run: TrainingRun[ProfileRecipe], examples: Examples) -> TrainedAndScored:
    passages = TrainingPassages(run, examples)
    pairs = scored_pairs(passages, run.recipe, run.work)
    training, held_out = (
        {n: a[pairs["held_out"] == side] for n, a in pairs.items()} for side in (False, True)
    )
    statistics = fit_statistics(training)
    head = fit_head(training, statistics, run.recipe, run.work)
    log_odds = head.predict({n: held_out[n] for n in INPUTS}, batch_size=4096, verbose=0)[:, 0]

    weights = arrays_of(head) | statistics | asdict(passages.vocabulary)
    for name, space in fit_spaces(passages, np.arange(len(examples.texts)), run.recipe).items():
        weights |= space.weights(name)
    facts = {
        "Texts": len(examples.texts),
        "Authors": passages.labels.author.max() + 1,
        "Training pairs": len(training["same"]),
    }
    shuffled = np.random.default_rng(run.recipe.seed).permutation(len(log_odds))
    scored = HeldOut.of_one_kind(log_odds, held_out["same"], held_out["length"])
    return TrainedAndScored(to_stored(weights), facts, scored[shuffled])


def scored_pairs(passages: TrainingPassages, recipe: ProfileRecipe, work: Path) -> Features:
    trials = list(plan_trials(passages, np.random.default_rng(recipe.seed)))
    parts = []
    for number, trial in enumerate(progress(trials, len(trials), "scoring pairs", "trials")):
        score = partial(run_trial, passages, trial, recipe, np.random.default_rng([recipe.seed, number]))
        parts.append(kept_trials(work / f"trial-{number}.npz", score))
    pairs = concatenated(parts)
    if not pairs or len(np.unique(pairs["held_out"])) < 2:
        raise UsageError(TOO_FEW_AUTHORS)
    return pairs


def fit_head(pairs: Features, statistics: Features, recipe: ProfileRecipe, work: Path) -> keras.Model:
    settings = recipe.head
    order = BatchOrder.unbucketed(len(pairs["same"]), settings.batch_size, recipe.seed)

    def batch_at(step: int) -> Batch:
        rows = order[step]
        return {name: pairs[name][rows] for name in INPUTS}, pairs["same"][rows, None].astype(np.float32)

    keras.utils.set_random_seed(recipe.seed)
    head = build_head(statistics, settings.width)
    steps = order.steps(settings.epochs)
    rate = warm_cosine(settings.learning_rate, steps)
    optimizer = keras.optimizers.AdamW(rate, settings.weight_decay)
    head.compile(optimizer, experts_loss)
    fit(head, batch_at, steps, work / "head.safetensors")
    return head
