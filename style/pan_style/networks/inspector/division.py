"""From findings to writers: which of them are believed, and which parts share a writer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.special import expit

from pan_style.networks.inspector.findings import Finding
from pan_style.networks.inspector.judging import Case, Question

_FURTHEST = 30  # log odds; linkage wants distances from 0
_FURTHER_FINDINGS = 0.8  # log odds, at which 85% of held-out training writers' reported changes are right
_NEARLY_ALL = 0.7
_NEVER = 1e7
_PRIOR_OF_NONE = 1 / 3  # as in attribution
NAMED_FROM, _JOINED_FROM = 0.75, 0.9


@dataclass(frozen=True)
class Division:
    authors: np.ndarray
    """Of each block, from 0 in order of first appearance."""

    probabilities: np.ndarray
    """Of a change before each block."""

    several: float
    """The probability of several writers. It is 0.5 where the document is just split."""


def divide(
    case: Case, findings: Sequence[Finding], gate: float, told: int | None = None, most: int | None = None
) -> Division:
    """The strongest finding must pass the gate; then each counts that is fairly likely. `told` is the number
    of writers, if the user knows it."""
    count, several = len(case.blocks), float(expit(findings[0].log_odds - gate)) if findings else 0.0
    least = min(_FURTHER_FINDINGS, findings[0].log_odds) if several > 0.5 else np.inf
    believed = [finding for finding in findings if finding.log_odds >= (0 if told else least)]
    spare = iter([*findings[len(believed) :], *_every_cut(case)] if told else ())
    while told and _segments(believed, count).max() + 1 < told:
        further = next(spare, None)  # with every cut made, only passages still hold blocks together
        believed = [*believed, further] if further else [own for own in believed if own.start == own.end]

    log_odds = np.full(count, -np.inf)
    for finding in (*findings, *believed):
        np.maximum.at(log_odds, [finding.start, finding.end], finding.log_odds)
    authors = _numbered(case, _segments(believed, count), log_odds, told, most)
    if not told:
        authors = _joined_by_name(case, authors)
    scanned = case.scan.changes + np.abs(np.diff(case.scan.inserted, prepend=0))
    probabilities = np.minimum(
        np.where(np.isfinite(log_odds), expit(log_odds), scanned), 1 if told else several
    )
    is_change = np.diff(authors, prepend=0) != 0
    return Division(authors, np.where(is_change, probabilities, probabilities.clip(max=0.49)), several)


def chances_of_known(case: Case, parts: Sequence[np.ndarray], differ: bool = False) -> np.ndarray:
    """For each part, the probability of each known writer, and last of none of them. If the parts' authors
    `differ`, a writer who fits one well is the less likely for the others."""
    known = case.known_sides()
    pairs = np.stack(np.meshgrid(range(len(parts)), len(parts) + np.arange(len(known)), indexing="ij"), -1)
    against = case.ask(Question.KNOWN, [*map(case.side, parts), *known], pairs.reshape(-1, 2))
    prior = np.log((1 - _PRIOR_OF_NONE) / _PRIOR_OF_NONE / len(known))
    odds = np.exp((prior - against.reshape(len(parts), -1).astype(np.float64)).clip(-_FURTHEST, _FURTHEST))
    if differ:
        claims = odds / (1 + odds.sum(1, keepdims=True) - odds)
        odds /= 1 + (claims.sum(0) - claims).clip(0)
    return np.column_stack([odds, np.ones(len(parts))]) / (1 + odds.sum(1, keepdims=True))


def log_odds_apart(case: Case, parts: Sequence[np.ndarray]) -> np.ndarray:
    """For each two parts, of two writers."""
    pairs, table = np.triu_indices(len(parts), 1), np.zeros((len(parts), len(parts)))
    table[pairs] = case.ask(Question.PAIR, list(map(case.side, parts)), np.transpose(pairs))
    return table + table.T


def parts_of(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]


def _every_cut(case: Case) -> list[Finding]:
    places = (1 + np.argsort(-case.scan.changes[1:], kind="stable")).tolist()
    return [Finding(place, place, float(np.log(case.scan.changes[place] + 1e-9))) for place in places]


def _segments(findings: Sequence[Finding], blocks: int) -> np.ndarray:
    """A stretch goes on after a passage within it. A passage that nearly fills a stretch is that stretch."""
    cuts = sorted({finding.start for finding in findings if finding.start == finding.end})
    stretches = np.searchsorted(cuts, np.arange(blocks), "right")
    labels = stretches.copy()
    for start, end, _ in findings:
        inside, whole = stretches[start:end], np.sum(stretches == stretches[start])
        if not (cuts and (inside == stretches[start]).all() and len(inside) >= _NEARLY_ALL * whole):
            labels[start:end] = blocks + start
    return _in_order(labels)


def _numbered(
    case: Case, segments: np.ndarray, at_edges: np.ndarray, told: int | None, most: int | None
) -> np.ndarray:
    """Average linkage. Neighbours were judged to differ, so only a given number can join them."""
    if not segments.any():
        return segments
    apart = log_odds_apart(case, parts_of(segments)).clip(-_FURTHEST, _FURTHEST)
    edges = np.flatnonzero(np.diff(segments)) + 1
    neighbours = np.sort([segments[edges - 1], segments[edges]], 0)
    np.maximum.at(apart, tuple(neighbours), at_edges[edges] if told else _NEVER)
    tree = linkage(apart[np.triu_indices(len(apart), 1)] + _FURTHEST, "average")
    found = 1 + int(np.sum(tree[:, 2] > _FURTHEST))
    writers = told or min(found, most or found)
    return _in_order(cut_tree(tree, writers)[:, 0][segments]) if writers < len(apart) else segments


def _joined_by_name(case: Case, authors: np.ndarray) -> np.ndarray:
    """Two authors who surely are one known writer become one, unless they were told apart as neighbours."""
    if not len(case.context.known) or not authors.any():
        return authors
    chances = chances_of_known(case, parts_of(authors))[:, :-1]
    for author in np.flatnonzero(chances.max(1) >= _JOINED_FROM).tolist():
        joined = np.where(authors == author, -1 - chances[author].argmax(), authors)
        if np.array_equal(np.diff(joined) != 0, np.diff(authors) != 0):
            authors = joined
    return _in_order(authors)


def _in_order(labels: np.ndarray) -> np.ndarray:
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]
