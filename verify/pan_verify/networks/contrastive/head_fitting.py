"""Trains the head on trials, and scores them as the model will."""

from pathlib import Path

import numpy as np

from pan_common.artifacts.weights import arrays_of
from pan_common.runtime.keras_backend import keras
from pan_common.training.head_training import train_head
from pan_verify.networks.calibration import HeldOut
from pan_verify.networks.contrastive import gating
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.features import NO_KIND, Features
from pan_verify.networks.contrastive.network import build_head, experts_loss
from pan_verify.networks.evidence import Basis

_LEFT_OUT_WEIGHT = 0.7  # of a pair that passes for familiar: more spares strangers, and misses more authors


def fit_head(
    trials: Features, kinds: int, recipe: ContrastiveRecipe, checkpoint: Path
) -> tuple[Features, np.ndarray]:
    """Its weights, and each expert's log odds for each trial."""
    moments = {n: np.stack([trials[n].mean(0), trials[n].std(0) + 1e-4]) for n in gating.MEASURES}
    inputs = gating.head_inputs(trials, moments, kinds)
    targets = np.column_stack([trials["same"], _lessons(trials)]).astype(np.float32)
    keras.utils.set_random_seed(recipe.seed)
    head = build_head(moments, kinds, recipe.head.width)
    train_head(head, experts_loss, inputs, targets, recipe.head, recipe.seed, checkpoint)
    return arrays_of(head) | moments, head.predict(inputs, batch_size=8192, verbose=0)


def _lessons(trials: Features) -> np.ndarray:
    """How much each expert learns from each pair, with the two labels weighing the same."""
    familiar, left_out, wrong = gating.familiarity(trials), trials["left_out"], trials["wrong_reference"]
    embedded = trials["kind"] != NO_KIND
    lessons = {
        Basis.FAMILIAR_KIND: np.where(left_out, _LEFT_OUT_WEIGHT * familiar, familiar + 0.1),
        # A space from another corpus is all that a language with one kind of text has for the other kinds.
        Basis.UNFAMILIAR_KIND: np.where(embedded, (1.1 - familiar) * np.where(left_out, 1, 0.2), wrong),
        Basis.REFERENCE: embedded * ~gating.is_reference_unlike(trials) * np.where(left_out, 1, 0.5),
        Basis.REFERENCE_NGRAMS: ~embedded * np.where(wrong, 0.3, 1),
    }
    share = trials["same"].mean()
    balance = np.where(trials["same"], 0.5 / share, 0.5 / (1 - share))
    typical = embedded & ~left_out
    return np.column_stack([*(lessons[basis] for basis in Basis), typical]) * balance[:, None]


def held_out(trials: Features, experts: np.ndarray) -> HeldOut:
    """Each trial on each basis that it stands for. Half of the strangers go, for even numbers."""
    even = trials["same"] | (np.cumsum(~trials["same"]) % 2 == 0)
    trials, experts = {name: array[even] for name, array in trials.items()}, experts[even]
    embedded, fitting = trials["kind"] != NO_KIND, ~trials["wrong_reference"]
    alone = gating.without_reference(trials, experts)
    cases = {
        Basis.FAMILIAR_KIND: (~trials["left_out"] & gating.is_familiar(trials), alone),
        Basis.UNFAMILIAR_KIND: (embedded & trials["left_out"], alone),
        Basis.REFERENCE: (embedded & fitting, experts[:, Basis.REFERENCE]),
        Basis.REFERENCE_NGRAMS: (~embedded & fitting, experts[:, Basis.REFERENCE_NGRAMS]),
    }
    rows = np.concatenate([np.flatnonzero(chosen) for chosen, _ in cases.values()])
    return HeldOut(
        np.concatenate([log_odds[chosen] for chosen, log_odds in cases.values()]),
        trials["same"][rows],
        np.exp(trials["lengths"][rows, 0]),
        np.repeat(list(cases), [chosen.sum() for chosen, _ in cases.values()]),
        trials["corpus"][rows],
    )
