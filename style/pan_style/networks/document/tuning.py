"""Fits the calibration and the decisions on held-out documents. Every subset counts the same."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression

from pan_style.data.layouts import NUMBERING_TASK
from pan_style.data.macro_f1 import macro_f1
from pan_style.data.training_corpus import Document
from pan_style.networks.decoding.decision_rule import DecisionRule
from pan_style.networks.decoding.partitions import best_partition

# Of assembled documents by one author. On held-out training documents, each false alarm fewer than this
# costs more than two documents whose changes are all missed.
_MOST_FALSE_ALARMS = 0.06
_SHARPNESSES, _LATE_BONUSES = (2.0, 4.0, 8.0), (0.0, 0.25, 0.5)

Scored = Sequence[tuple[Document, np.ndarray]]
"""Windows, each with the network's log odds."""


def tune(decisions: DecisionRule, scored: Scored, told: bool) -> tuple[DecisionRule, dict[str, object]]:
    """Calibrated decisions with their thresholds, and rows for the model card.
    `told`: the network knew each document's task."""
    subsets = defaultdict(list)
    for document, grid in scored:
        subsets[document.subset].append((document, grid))

    def mean_change_f1(candidate: DecisionRule) -> float:
        return float(np.mean([change_f1(candidate, own) for own in subsets.values()]))

    options = product((0.4, 0.45, 0.5, 0.55), (0.0, 0.15, 0.3, 0.45))
    decisions = max(
        (replace(decisions, threshold=t, threshold_pull=p) for t, p in options), key=mean_change_f1
    )
    # A level's stories are left out: their lone writers keep to one subject, and would hide the false alarms.
    lone = [grid for d, grid in scored if d.assembled and not d.task and not any(d.changes)]
    most = 1 if told else _MOST_FALSE_ALARMS

    def false_alarms(candidate: DecisionRule) -> float:
        return float(np.mean([candidate.changes(grid).any() for grid in lone])) if lone else 0.0

    gated = [replace(decisions, several_threshold=t / 20) for t in range(20)]  # more hides real changes
    decisions = max([c for c in gated if false_alarms(c) <= most] or gated[-1:], key=mean_change_f1)
    decisions = _tune_numbering(decisions, scored, NUMBERING_TASK if told else None)
    facts: dict[str, object] = {
        f"Held-out macro F1, {s}": f"{change_f1(decisions, subsets[s]):.3f}" for s in sorted(subsets)
    }
    if lone:
        facts["Held-out false alarms"] = f"{false_alarms(decisions):.1%} of {len(lone)}"
    return decisions, facts


def change_f1(rule: DecisionRule, scored: Scored) -> float:
    truth = np.concatenate([document.changes for document, _ in scored])
    found = np.concatenate([rule.changes(grid) for _, grid in scored])
    return macro_f1(truth, found.astype(int), (0, 1))


def calibrate(scored: Scored) -> DecisionRule:
    truth = np.concatenate([document.changes for document, _ in scored])
    if len(set(truth)) < 2:
        return DecisionRule(several_threshold=0.0)
    fitted = LogisticRegression().fit(
        np.concatenate([np.diagonal(grid, 1) for _, grid in scored])[:, None], truth
    )
    return DecisionRule(fitted.coef_.item(), fitted.intercept_.item(), several_threshold=0.0)


def _tune_numbering(decisions: DecisionRule, scored: Scored, task: str | None) -> DecisionRule:
    truth, candidates = [], []
    for document, grid in scored:
        if document.authors and not document.assembled and task in (None, document.task):
            numbers: dict[int, int] = {}
            truth += [numbers.setdefault(author, len(numbers) + 1) for author in document.authors]
            candidates.append(decisions.partitions(grid, 5, task))

    def author_f1(*setting: float) -> float:
        found = [author for partitions in candidates for author in best_partition(*partitions, *setting)]
        return macro_f1(truth, found, range(1, 6))

    if not truth:
        return decisions
    # A few late authors sway one setting's F1, so each value is judged by its mean over the other's values.
    f1 = np.array([[author_f1(sharpness, bonus) for bonus in _LATE_BONUSES] for sharpness in _SHARPNESSES])
    sharpness, late_bonus = _SHARPNESSES[f1.mean(1).argmax()], _LATE_BONUSES[f1.mean(0).argmax()]
    return replace(decisions, sharpness=sharpness, late_bonus=late_bonus)
