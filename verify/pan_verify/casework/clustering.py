"""From pairs' likelihood ratios to groups: how common one writer is among the pairs, a tree, and its cut."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet, linkage
from scipy.special import expit, logit

from pan_verify.collection_results import TREE_TOP

_BINS = 640
_IMAGINED_SAME, _IMAGINED_PAIRS = 0.5, 3  # what a handful of pairs is added to


class Merge(NamedTuple):
    height: float
    first: int
    second: int
    """A text of each branch."""


def prior_log_odds(log_ratios: np.ndarray) -> float:
    """That a pair has one writer, from the share of pairs which best explains all their ratios. Among many
    strangers it is very low, and that is what allows for the pairs that look alike by chance."""
    counts, edges = np.zeros(_BINS), np.linspace(-TREE_TOP, TREE_TOP, _BINS + 1)
    for row in _rows_above_diagonal(log_ratios):
        counts += np.bincount(
            ((row + TREE_TOP) * (_BINS / 2 / TREE_TOP)).astype(int).clip(0, _BINS - 1), minlength=_BINS
        )
    log_odds = 0.0
    for _ in range(300):  # expectation maximisation
        same = counts @ expit((edges[1:] + edges[:-1]) / 2 + log_odds)
        log_odds = float(logit((same + _IMAGINED_SAME) / (counts.sum() + _IMAGINED_PAIRS)))
    return log_odds


def average_linkage(log_ratios: np.ndarray, places: Sequence[int]) -> list[Merge]:
    """`places` are the texts' own in the whole collection."""
    distances, start = np.empty(len(places) * (len(places) - 1) // 2), 0
    for row in _rows_above_diagonal(log_ratios):
        distances[start : start + len(row)] = TREE_TOP - row
        start += len(row)
    members, merges = list(places), []
    for first, second, height, _ in linkage(distances, "average").tolist():
        merges.append(Merge(height, members[int(first)], members[int(second)]))
        members.append(members[int(first)])
    return merges


def groups_of(merges: Sequence[Merge], texts: int) -> tuple[tuple[int, ...], ...]:
    sets = DisjointSet(range(texts))
    for _, first, second in merges:
        sets.merge(first, second)
    groups = (tuple(sorted(group)) for group in sets.subsets())
    return tuple(sorted(groups, key=lambda group: (-len(group), group)))


def tree_of(merges: Sequence[Merge], texts: int) -> np.ndarray:
    """SciPy's linkage matrix, from merges in order of height. What they leave apart is joined at the top."""
    sets, nodes, rows = DisjointSet(range(texts)), list(range(texts)), list[list[float]]()
    for height, first, second in (*merges, *(Merge(2 * TREE_TOP, 0, text) for text in range(texts))):
        branches = sorted(nodes[sets[text]] for text in (first, second))
        if sets.merge(first, second):
            nodes[sets[first]] = texts + len(rows)
            rows.append([*branches, height, sets.subset_size(first)])
    return np.array(rows, np.float64).reshape(-1, 4)


def _rows_above_diagonal(table: np.ndarray) -> Iterator[np.ndarray]:
    return (row[number + 1 :].astype(np.float32) for number, row in enumerate(table))
