"""Changes between long stretches. The scanner seldom meets those, and takes them for one writer's next work.
Here they are proposed by segmentation, and judged by a head that knows just the two stretches."""

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE
from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import whole_and_halves
from pan_style.networks.inspector.judging import ONE_PAIR, Case
from pan_style.networks.inspector.scanning import contrasts

SHORTEST_CHAPTER = 6000  # characters
_WINDOW = 10_000  # on either side of a proposal


def chapter_starts(blocks: Blocks) -> list[int]:
    """Where the text before and after differ most, with a chapter's length between any two."""
    edges, found = np.cumsum([0, *blocks.lengths]), list[int]()
    if edges[-1] < 2 * SHORTEST_CHAPTER:
        return found
    for place in np.argsort(-contrasts(blocks, _WINDOW), kind="stable").tolist():
        if np.abs(edges[[0, *found, -1]] - edges[place]).min() >= SHORTEST_CHAPTER:
            found.append(place)
    return sorted(found)


def chapter_features(case: Case, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """One row, from the blocks nearest the cut: a stretch that hides a change would blur into anyone's.
    Nothing in it tells how the rest of the document is built."""
    blocks, lens = case.blocks, case.context.lens

    def nearest(own: np.ndarray) -> np.ndarray:
        return np.sort(own[: max(np.searchsorted(blocks.lengths[own].cumsum(), LONGEST_PASSAGE), 1)])

    parts = nearest(before[::-1]), nearest(after)
    sides = sorted(map(case.side, parts), key=lambda side: side.length)
    lengths = np.log([min(side.length, LONGEST_PASSAGE) for side in sides])
    likeness = [own[0] for own in case.likeness(sides, ONE_PAIR)]
    novelty = lens.novelty(whole_and_halves([blocks.tallies[n] for n in np.concatenate(parts)])[0])
    return np.hstack([*likeness, lengths, novelty, lens.conditions], dtype="f4")[None]
