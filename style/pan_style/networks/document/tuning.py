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


def tune(
    documents: Sequence[Document], grids: Sequence[np.ndarray], told: bool
) -> tuple[DecisionRule, dict[str, object]]:
    """The decisions, and rows for the model card. `told`: the network knew each document's task."""
    subsets = defaultdict(list)
    for document, grid in zip(documents, grids, strict=True):
        subsets[document.subset].append((document, grid))
    decisions = _calibrate(documents, grids)

    def change_f1(candidate: DecisionRule, subset: str) -> float:
        truth = np.concatenate([document.changes for document, _ in subsets[subset]])
        found = np.concatenate([candidate.changes(grid) for _, grid in subsets[subset]])
        return macro_f1(truth, found.astype(int), (0, 1))

    def mean_change_f1(candidate: DecisionRule) -> float:
        return float(np.mean([change_f1(candidate, subset) for subset in subsets]))

    options = product((0.4, 0.45, 0.5, 0.55), (0.0, 0.15, 0.3, 0.45))
    decisions = max(
        (replace(decisions, threshold=t, threshold_pull=p) for t, p in options), key=mean_change_f1
    )
    lone = [grid for d, grid in zip(documents, grids, strict=True) if d.assembled and not any(d.changes)]
    most = 1 if told else _MOST_FALSE_ALARMS

    def false_alarms(candidate: DecisionRule) -> float:
        return float(np.mean([candidate.changes(grid).any() for grid in lone])) if lone else 0.0

    gated = [replace(decisions, several_threshold=t / 20) for t in range(19)]  # more hides real changes
    decisions = max([c for c in gated if false_alarms(c) <= most] or gated[-1:], key=mean_change_f1)
    decisions = _tune_numbering(decisions, documents, grids, NUMBERING_TASK if told else None)
    facts: dict[str, object] = {
        f"Held-out macro F1, {s}": f"{change_f1(decisions, s):.3f}" for s in sorted(subsets)
    }
    if lone:
        facts["Held-out false alarms"] = f"{false_alarms(decisions):.1%} of {len(lone)}"
    return decisions, facts


def _calibrate(documents: Sequence[Document], grids: Sequence[np.ndarray]) -> DecisionRule:
    truth = np.concatenate([document.changes for document in documents])
    if len(set(truth)) < 2:
        return DecisionRule(several_threshold=0.0)
    fitted = LogisticRegression().fit(
        np.concatenate([np.diagonal(grid, 1) for grid in grids])[:, None], truth
    )
    return DecisionRule(fitted.coef_.item(), fitted.intercept_.item(), several_threshold=0.0)


def _tune_numbering(
    decisions: DecisionRule, documents: Sequence[Document], grids: Sequence[np.ndarray], task: str | None
) -> DecisionRule:
    truth, candidates = [], []
    for document, grid in zip(documents, grids, strict=True):
        if document.authors and not document.assembled and task in (None, document.task):
            numbers: dict[int, int] = {}
            truth += [numbers.setdefault(author, len(numbers) + 1) for author in document.authors]
            candidates.append(decisions.partitions(grid, 5, task))

    def author_f1(setting: tuple[float, float]) -> float:
        found = [author for partitions in candidates for author in best_partition(*partitions, *setting)]
        return macro_f1(truth, found, range(1, 6))

    if not truth:
        return decisions
    sharpness, late_bonus = max(product((2.0, 4.0, 8.0), (0.0, 0.25, 0.5)), key=author_f1)
    return replace(decisions, sharpness=sharpness, late_bonus=late_bonus)
