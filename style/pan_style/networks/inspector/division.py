"""From a document's blocks to its authors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.naming import NAMED_FROM, chances
from pan_style.networks.inspector.passages import PASSAGE_THRESHOLD, with_passages
from pan_style.networks.inspector.rolling import Rolling
from pan_style.networks.inspector.segments import in_order, parts_of, segments_of
from pan_style.networks.inspector.tree import Join, joins_of
from pan_style.networks.inspector.weighing import (
    REGRESSION,
    THRESHOLD,
    is_one_work,
    terms_of,
    threshold_terms,
)

# In a document that is split already, the log odds that a part of so many characters gains: about where half
# of such joins in the trials were between two authors.
_SIZES, _ONCE_SPLIT = (0, 1500, 5000, 15_000), (0, 0.7, 1.8, 2.3)
_STRAY, _STRAY_SHARE = 2000, 0.1  # characters; of its author's longest stretch


@dataclass(frozen=True)
class Division:
    authors: np.ndarray
    """Of each block, from 0 in order of first appearance."""

    probabilities: np.ndarray
    """Of a change before each block."""

    rolling: Rolling | None


def divide(
    blocks: Blocks,
    context: Context,
    weights: Mapping[str, np.ndarray],
    told: int | None = None,
    most: int | None = None,
) -> Division:
    """`told` is the number of writers, if the user knows it."""
    segments = segments_of(blocks)
    if segments.max() + 1 < (told or 0):
        segments = np.arange(len(blocks))
    joins = list(joins_of(blocks, segments, context))
    row = int(is_one_work(blocks, context))
    log_odds = terms_of(joins, blocks, context) @ weights[REGRESSION][row]
    threshold = threshold_terms(blocks, context) @ weights[THRESHOLD][row]
    is_split = log_odds.max(initial=-np.inf) > threshold
    sizes = np.array([blocks.lengths[join.smaller].sum() for join in joins])
    apart = expit(log_odds - threshold + is_split * np.interp(sizes, _SIZES, _ONCE_SPLIT))

    def among(count: int) -> tuple[np.ndarray, np.ndarray]:
        authors, sureness = _cut(joins, apart, np.argsort(-apart, kind="stable")[: count - 1], segments)
        sources = _without_strays(authors, blocks.lengths)
        return in_order(authors[sources]), sureness[sources]

    most = most or len(blocks)
    authors, sureness = among(min(np.sum(apart > 0.5) + 1, most))
    if rolling := Rolling.of(blocks, segments, context) if context.writers else None:
        authors, sureness = _by_known_writers(authors, sureness, rolling)
    if len(blocks.probed):
        authors, sureness = with_passages(authors, sureness, blocks, weights[PASSAGE_THRESHOLD], most)
    if told and authors.max() + 1 != told:
        authors, sureness = among(told)

    authors = in_order(authors)
    is_change = np.diff(authors, prepend=0) != 0
    edges = _at_edges(joins, apart, len(blocks))
    changes = np.where(edges > 0.5, edges, np.minimum(sureness, np.roll(sureness, 1)))
    probabilities = np.where(is_change, changes, edges.clip(max=0.49))
    return Division(authors, probabilities, rolling)


def _cut(
    joins: Sequence[Join], apart: np.ndarray, undone: np.ndarray, segments: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each block's author, and the probability of the cut that made them one. A join is between the main
    authors of its sides, so each that is undone adds one author."""
    authors, main, sureness = segments.copy(), segments.copy(), np.ones(len(segments))
    for number, join in enumerate(joins):
        theirs = authors == main[join.smaller[0]]
        if number in undone:
            sureness[theirs] = apart[number]
        else:
            authors[theirs] = main[join.larger[0]]
        main[join.smaller] = main[join.larger[0]]
    return in_order(authors), sureness


def _without_strays(authors: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each block, the one whose author it takes. A scrap far from its author's stretches was never
    weighed alone, so it goes with the text before it."""
    run = np.cumsum(np.diff(authors, prepend=authors[0]) != 0)
    size, longest = np.bincount(run, lengths)[run], np.zeros(authors.max() + 1)
    np.maximum.at(longest, authors, size)
    kept = np.flatnonzero(size >= np.minimum(_STRAY_SHARE * longest[authors], _STRAY))
    return kept[(np.searchsorted(kept, np.arange(len(authors)), "right") - 1).clip(0)]


def _by_known_writers(
    authors: np.ndarray, sureness: np.ndarray, rolling: Rolling
) -> tuple[np.ndarray, np.ndarray]:
    """Authors are split where the known writers take turns, and those who get one name become one."""
    hands = [hand for part in parts_of(authors) for hand in rolling.hands_in(part)]
    named = chances(rolling.pooled([part for part, _ in hands]))[:, :-1]
    authors, sureness = authors.copy(), sureness.copy()
    for number, ((part, sure), own) in enumerate(zip(hands, named, strict=True)):
        authors[part] = own.argmax() if own.max() >= NAMED_FROM else len(own) + number
        sureness[part] = sureness[part].clip(max=sure)
    return in_order(authors), sureness


def _at_edges(joins: Sequence[Join], apart: np.ndarray, count: int) -> np.ndarray:
    """For each block, that of the join which put it with the one before."""
    found = np.zeros(count)
    for join, probability in zip(joins, apart, strict=True):
        for ours, theirs in ((join.larger, join.smaller), (join.smaller, join.larger)):
            found[ours[np.isin(ours - 1, theirs)]] = probability
    return found
