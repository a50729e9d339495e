"""Fine-tunes the reader of neighbouring units, and weighs it against the network on held-out documents."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

from pan_common.artifacts.weights import prefixed, under
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import choose_runtime
from pan_common.runtime.keras_backend import keras
from pan_common.text.typography import uniform
from pan_common.training.fine_tuning import Schedule, fine_tune
from pan_common.training.fitting import warm_cosine
from pan_common.training.run import Trained, TrainingRun
from pan_style.data.training_corpus import Document
from pan_style.networks.decoding.decision_rule import DecisionRule
from pan_style.networks.document.config import DocumentRecipe
from pan_style.networks.document.neighbours import (
    NEIGHBOURS,
    STACK,
    UPDATES,
    VERDICT,
    NeighbourReader,
    restack,
)
from pan_style.networks.document.tuning import Scored, change_f1

_SAMPLE_PAIRS = 256
_NETWORK_ALONE = np.array([1.0, 0.0, 0.0])
_PULL = 10  # towards the network alone, so that a few held-out boundaries cannot upset it


def train_neighbours(
    run: TrainingRun[DocumentRecipe],
    documents: Sequence[Document],
    held_out: Scored,
    rule: DecisionRule,
) -> Trained:
    """`held_out` has the network's log odds, for windows that neither it nor the reader learns from."""
    assert run.recipe.neighbours
    tuned = tune_reader(run, documents)
    reader = NeighbourReader(
        _published(run), tuned.weights, run.recipe.neighbours.doubt, choose_runtime("auto")
    )
    weights, facts = dict(tuned.weights), dict(tuned.facts)
    for task in run.recipe.neighbours.tasks:
        if own := [(document, grid.copy()) for document, grid in held_out if document.task == task]:
            grids = [(document.units, grid) for document, grid in own]
            doubtful, before = reader.read_doubtful(grids, rule), change_f1(rule, own)
            changes = np.array([own[window][0].changes[place] for window, place in doubtful.cells])
            weights[STACK + task] = fit_stack(doubtful.opinions, changes)
            restack(grids, doubtful, weights[STACK + task], rule)
            facts[f"Neighbours: held-out macro F1, {task}"] = f"{change_f1(rule, own):.3f}, from {before:.3f}"
    return Trained(prefixed(NEIGHBOURS, weights), facts)


def fit_stack(opinions: np.ndarray, changes: np.ndarray) -> np.ndarray:
    def loss(stack: np.ndarray) -> float:
        log_odds = opinions @ stack
        errors = np.logaddexp(0, log_odds) - changes * log_odds
        return errors.sum() + _PULL * np.square(stack - _NETWORK_ALONE).sum()

    return minimize(loss, _NETWORK_ALONE).x


def tune_reader(run: TrainingRun[DocumentRecipe], documents: Sequence[Document]) -> Trained:
    """Gives what BERT learnt, and the coefficients and intercept that turn its vector into log odds."""
    settings, start = run.recipe.neighbours, under(NEIGHBOURS, run.start or {})
    assert settings
    source = _published(run).with_updates(under(UPDATES, start))
    run = replace(run, source=source, work=run.work / "neighbours")
    run.work.mkdir(exist_ok=True)
    labelled = {
        pair: change
        for document in documents
        for pair, change in zip(pairwise(map(uniform, document.units)), document.changes, strict=True)
    }
    pairs = list(labelled)
    # Most of the vector is the same for every pair, and would drown the rest in each step's noise.
    sample = pairs[:: len(pairs) // _SAMPLE_PAIRS + 1]
    centre = np.mean(Encoder(source, choose_runtime("auto")).encode(sample), 0)

    def with_head(bert: keras.Model) -> keras.Model:
        verdict = keras.layers.Dense(2, "softmax", kernel_initializer="zeros", dtype="float32", name=VERDICT)
        classifier = keras.Model(bert.input, verdict(bert.output - centre))
        if VERDICT in start:
            kernel, bias = start[VERDICT][:-1], start[VERDICT][-1] + centre @ start[VERDICT][:-1]
            verdict.set_weights([np.outer(kernel, [-0.5, 0.5]), np.array([-bias, bias]) / 2])
        return classifier

    def optimizer(steps: int) -> keras.Optimizer:
        return keras.optimizers.Adam(warm_cosine(settings.learning_rate, steps), global_clipnorm=1.0)

    schedule = Schedule(settings.epochs, 0, settings.batch_size, optimizer)
    labels = np.array(list(labelled.values()), np.int32)
    classifier, losses = fine_tune(run, pairs, labels, with_head, schedule, settings.tuning)
    kernel, bias = (np.diff(array)[..., 0] for array in classifier.get_layer(VERDICT).get_weights())
    assert run.source
    weights = {VERDICT: np.append(kernel, bias - centre @ kernel), **prefixed(UPDATES, run.source.updates)}
    return Trained(weights, {"Neighbours: training pairs": len(pairs), "Neighbours: steps": len(losses)})


def _published(run: TrainingRun[DocumentRecipe]) -> EncoderSource:
    """An encoder that the user named replaces this one too."""
    assert run.recipe.neighbours
    own = (run.source.folder, run.source.identity) if run.source and run.owns_encoder else ()
    return EncoderSource.of(run.recipe.neighbours.encoder, *own)
