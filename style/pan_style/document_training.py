"""Trains the document network without BERT, then with it, and fits the decisions on held-out documents."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pan_common.errors import UsageError
from pan_common.recipes import Recipe
from pan_common.training_run import Trained, TrainingRun
from pan_common.typography import uniform
from pan_common.weights import arrays_of
from pan_style.cached_evidence import CachedEvidence
from pan_style.decisions import ANY_DOCUMENT, PAN_TASK
from pan_style.document_fitting import fit_network, log_odds
from pan_style.layouts import TASKS
from pan_style.mixture import training_windows
from pan_style.training_data import Document
from pan_style.tuning import tune


def train(run: TrainingRun) -> Trained:
    documents = training_windows(run.data, run.recipe)
    training = [index for index, document in enumerate(documents) if not document.held_out]
    held_out = [index for index, document in enumerate(documents) if document.held_out]
    if not training or not held_out:
        raise UsageError(
            f"{len(documents)} documents are too few to train on some and calibrate on the others."
        )
    evidence = CachedEvidence(run, documents)
    network = fit_network(run, evidence, training, "training")
    facts: dict[str, object] = {"Training windows": len(training), "Held-out windows": len(held_out)}
    if run.source:
        encoded = _within_budget(documents, training, run.recipe)
        evidence.add_bert(run, encoded + held_out)
        network = fit_network(run, evidence, encoded, "with_bert", network)
        facts["Training windows that BERT read"] = len(encoded)

    learnt = {documents[index].task for index in training} - {None}
    weights = arrays_of(network) | evidence.weights
    weights["known_tasks"] = np.array([task in learnt for task in TASKS])
    in_tasks = [index for index in held_out if documents[index].task in learnt]
    for name, told in ((ANY_DOCUMENT, False), (PAN_TASK, bool(in_tasks))):
        indices = in_tasks if told else held_out
        grids = log_odds(network, evidence, indices, told)
        decisions, scores = tune([documents[i] for i in indices], grids, told)
        weights |= decisions.as_weights(name)
        facts |= {f"{row}, told the task" if told else row: score for row, score in scores.items()}
    return Trained(weights, facts)


def _within_budget(documents: Sequence[Document], indices: list[int], recipe: Recipe) -> list[int]:
    """Random windows of each subset, until BERT has as much new text to read as the recipe allows."""
    most = recipe["with_bert"]["most_characters"] or math.inf
    chosen, seen, spent = [], set[str](), Counter[str]()
    for index in np.random.default_rng(recipe["seed"]).permutation(indices).tolist():
        document = documents[index]
        new = set(map(uniform, document.units)) - seen
        if not new or spent[document.subset] < most:
            chosen.append(index)
            seen |= new
            spent[document.subset] += sum(map(len, new))
    return sorted(chosen)
