"""Scans one author's text for short passages that a probe finds like a language model's.

Such a passage keeps to the subject and the register around it, so the scoring of its join says little."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pan_style.networks.inspector.blocks import Blocks

PASSAGE_THRESHOLD = "change/passage_threshold"
"""In the weights: for each probe, a factor for each of `length_terms`."""

_LONGEST, _MOST_BLOCKS, _LARGEST_SHARE = 6000, 25, 0.55  # characters; blocks; of the text
_DRIFT = 0.5  # the variance that no length averages out, as a share of a usual block's
_LEVEL = 0.7  # a writer's plainest paragraphs stand out too, but still read as a person's
_USUAL_LENGTH = 5000  # characters


class Passage(NamedTuple):
    blocks: np.ndarray
    score: float


def strongest_passages(blocks: Blocks, part: np.ndarray) -> list[Passage]:
    """For each probe, the run of the part's blocks that stands out most from the rest of them."""
    starts, sizes = np.indices((len(part), _MOST_BLOCKS)).reshape(2, -1)
    ends, edges = np.minimum(starts + sizes + 1, len(part)), np.cumsum([0, *blocks.lengths[part]])
    lengths = edges[ends] - edges[starts]
    kept = ((lengths <= _LONGEST) | (sizes == 0)) & (lengths <= _LARGEST_SHARE * edges[-1])
    starts, ends, weights = starts[kept], ends[kept], blocks.weights[part] ** 2

    def inside_and_outside(values: np.ndarray) -> np.ndarray:
        sums = np.cumsum([0, *values], dtype=float)
        return np.array([inside := sums[ends] - sums[starts], sums[-1] - inside])

    masses, found = inside_and_outside(weights), []
    for probed in blocks.probed if kept.any() else ():
        own, rest = inside_and_outside(probed[part] * weights) / masses
        scores = (own - rest + _LEVEL * (own - rest.clip(0))) / np.sqrt((1 / masses).sum(0) + _DRIFT)
        found.append(Passage(part[starts[best := scores.argmax()] : ends[best]], float(scores[best])))
    return found


def length_terms(blocks: Blocks) -> np.ndarray:
    """A longer document has more passages to stand out by chance."""
    return np.array([1, np.log(blocks.lengths.sum() / _USUAL_LENGTH)])


def with_passages(
    authors: np.ndarray, sureness: np.ndarray, blocks: Blocks, thresholds: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """A passage goes to an author whom its probe finds like it or, while there are not `most`, a new one."""
    authors, sureness, needed = authors.copy(), sureness.copy(), thresholds @ length_terms(blocks)
    for host, part in [(author, np.flatnonzero(authors == author)) for author in np.unique(authors)]:
        while found := strongest_passages(blocks, part):
            excess = [passage.score for passage in found] - needed
            passage, probed = found[excess.argmax()].blocks, blocks.probed[excess.argmax()]
            if excess.max() <= 0:
                break
            levels = np.bincount(authors, probed * blocks.lengths) / np.bincount(authors, blocks.lengths)
            is_like = levels.max() > max(0, (levels[host] + probed[passage].mean()) / 2, levels[host])
            if not is_like and len(levels) >= most:
                break
            authors[passage] = levels.argmax() if is_like else len(levels)
            sureness[passage], part = expit(excess.max()), np.setdiff1d(part, passage)
    return authors, sureness
