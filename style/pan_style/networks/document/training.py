"""Trains the document network and its use of BERT, and fits the decisions on held-out documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pan_common.artifacts.weights import arrays_of, prefixed, under
from pan_common.training.run import Trained, TrainingRun, joined
from pan_style.data.layouts import TASKS
from pan_style.data.training_corpus import Document
from pan_style.networks.decoding.decision_rule import ANY_DOCUMENT, PAN_TASK
from pan_style.networks.document.cached_features import CachedFeatures
from pan_style.networks.document.config import DocumentRecipe
from pan_style.networks.document.examples import Examples, check_enough, within_budget
from pan_style.networks.document.fitting import fit_network, log_odds
from pan_style.networks.document.gate import NARRATIVE
from pan_style.networks.document.gate_fitting import fit_gate
from pan_style.networks.document.members import stored_together
from pan_style.networks.document.tuning import Scored, calibrate, tune


def train(run: TrainingRun[DocumentRecipe], examples: Examples) -> Trained:
    """Of a model that is carried on from, a network stays as it is unless the data have its kind of text."""
    earlier = under(NARRATIVE, run.start or {})
    if run.start and earlier and examples.only_stories:
        kept = Trained(run.start, {"Kept as they were": "the first network, and the choice between the two"})
        return joined([kept, _as_narrative(train_narrative(run, examples.narrative))])
    check_enough(examples.general)
    general = train_reader(run, examples.general)
    if not examples.narrative:
        return joined([general, _as_narrative(Trained(earlier, {}))])
    narrative = joined([train_narrative(run, examples.narrative), fit_gate(examples, run.recipe.seed)])
    return joined([general, _as_narrative(narrative)])


def _as_narrative(trained: Trained) -> Trained:
    facts = {f"Narrative: {row}": fact for row, fact in trained.facts.items()}
    return Trained(prefixed(NARRATIVE, trained.weights), facts)


def train_narrative(run: TrainingRun[DocumentRecipe], stories: Sequence[Document]) -> Trained:
    assert run.recipe.narrative
    settings = replace(run.recipe.training, epochs=run.recipe.narrative.epochs, members=1)
    with_bert, most = run.recipe.with_bert, run.recipe.narrative.most_characters
    if with_bert and most:
        with_bert = replace(with_bert, most_characters=most)
    own_run = replace(
        run,
        recipe=replace(run.recipe, training=settings, with_bert=with_bert),
        work=run.work / "narrative",
        start=under(NARRATIVE, run.start or {}),
    )
    return train_reader(own_run, stories, most or 0)


def train_reader(
    run: TrainingRun[DocumentRecipe], documents: Sequence[Document], most_held_out: int = 0
) -> Trained:
    """`most_held_out` bounds the characters that BERT reads of each subset's held-out windows."""
    training = [index for index, document in enumerate(documents) if not document.held_out]
    held_out = [index for index, document in enumerate(documents) if document.held_out]
    features = CachedFeatures(run, documents)
    members = [fit_network(run, features, training, member) for member in range(run.recipe.training.members)]
    facts: dict[str, object] = {"Training windows": len(training), "Held-out windows": len(held_out)}
    if run.recipe.with_bert:
        encoded = within_budget(documents, training, run.recipe.with_bert.most_characters, run.recipe.seed)
        held_out = within_budget(documents, held_out, most_held_out, run.recipe.seed)
        features.add_bert(run, encoded + held_out)
        members = [fit_network(run, features, encoded, member, first) for member, first in enumerate(members)]
        facts["Training windows that BERT read"] = len(encoded)
        facts["Held-out windows"] = len(held_out)

    learnt = {documents[index].task for index in training} - {None}
    layers = stored_together(list(map(arrays_of, members)))
    weights = {name: array.astype(np.float16) for name, array in layers.items()} | features.weights
    weights["known_tasks"] = np.array([task in learnt for task in TASKS])
    in_tasks = [index for index in held_out if documents[index].task in learnt]

    def scored(indices: list[int], told: bool) -> Scored:
        return list(
            zip([documents[i] for i in indices], log_odds(members, features, indices, told), strict=True)
        )

    decided = fit_decisions(scored(held_out, told=False), scored(in_tasks, told=True))
    return joined([Trained(weights, facts), decided])


def fit_decisions(untold: Scored, told: Scored) -> Trained:
    any_document, scores = tune(calibrate(untold), untold, told=False)
    in_task, task_scores = tune(calibrate(told), told, told=True) if told else (any_document, {})
    weights = any_document.as_weights(ANY_DOCUMENT) | in_task.as_weights(PAN_TASK)
    facts = scores | {f"{row}, told the task": score for row, score in task_scores.items()}
    return Trained(weights, facts)
