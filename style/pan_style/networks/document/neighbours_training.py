"""Fine-tunes the reader of neighbouring units, and weighs it against the network on held-out documents."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pan_common.runtime.keras_backend import keras
from pan_common.training.fine_tuning import Schedule, clipped_adam, fine_tune
from pan_common.training.run import Trained, TrainingRun
from pan_common.training.stacking import fit_stack
from pan_style.data.training_corpus import Document
from pan_style.networks.decoding.decision_rule import DecisionRule
from pan_style.networks.document.config import DocumentRecipe
from pan_style.networks.document.neighbours import VERDICT, NeighbourReader, restack, sides, stack_name
from pan_style.networks.document.tuning import Scored


def tune_reader(run: TrainingRun[DocumentRecipe], documents: Sequence[Document]) -> Trained:
    """Makes the result the run's encoder."""
    settings = run.recipe.neighbours
    assert settings
    labelled = {
        pair: change
        for document in documents
        for pair, change in zip(sides(document.units), document.changes, strict=True)
    }

    def with_head(bert: keras.Model) -> keras.Model:
        verdict = keras.layers.Dense(2, "softmax", kernel_initializer="zeros", dtype="float32")
        classifier = keras.Model(bert.input, verdict(bert.output))
        if run.start:
            kernel, bias = run.start[VERDICT][:-1], run.start[VERDICT][-1]
            verdict.set_weights([np.outer(kernel, [-0.5, 0.5]), np.array([-bias, bias]) / 2])
        return classifier

    optimizer = partial(clipped_adam, settings.learning_rate)
    schedule = Schedule(settings.epochs, 0, settings.batch_size, optimizer)
    pairs, labels = list(labelled), np.array(list(labelled.values()), np.int32)
    classifier, losses = fine_tune(run, pairs, labels, with_head, schedule, run.recipe.tuning)
    kernel, bias = (np.diff(array)[..., 0] for array in classifier.layers[-1].get_weights())
    facts = {"Neighbours: training pairs": len(pairs), "Neighbours: steps": len(losses)}
    return Trained({VERDICT: np.append(kernel, bias)}, facts)


def fit_and_restack(
    reader: NeighbourReader, held_out: Scored, rule: DecisionRule, task: str | None
) -> Trained:
    """`held_out` has the network's log odds, told the task, for windows that neither of the two learnt from.
    They are revised in place."""
    grids = [(document.units, grid) for document, grid in held_out]
    doubtful = reader.read_doubtful(grids, rule)
    changes = np.array([held_out[window][0].changes[place] for window, place in doubtful.cells])
    stack = fit_stack(doubtful.opinions, changes)
    restack(grids, doubtful, stack, rule)
    before, after = (((o > 0) == changes).sum() for o in (doubtful.opinions[:, 0], doubtful.opinions @ stack))
    row = f"Neighbours: doubtful held-out boundaries that are right, {task or 'untold'}"
    return Trained({stack_name(task): stack}, {row: f"{after} of {len(changes)}, from {before}"})
