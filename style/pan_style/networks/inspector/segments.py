"""Where a change could be: cuts that leave each segment as alike within itself as they can."""

import numpy as np

from pan_style.networks.inspector.blocks import Blocks

_COST_OF_A_CUT, _FREE_UP_TO = 0.5, 15  # as blocks grow by e; blocks. Low, since segments are joined again


def segments_of(blocks: Blocks) -> np.ndarray:
    """Each block's, by kernel change-point detection. It is exact, and finds segments of any length."""
    weights = blocks.weights
    products = blocks.excess() * np.outer(weights, weights)
    mass, inside = np.cumsum([0, *weights**2]), np.zeros(len(blocks))
    cost = _COST_OF_A_CUT * np.log(len(blocks) / _FREE_UP_TO)
    best, starts = np.zeros(len(blocks) + 1), np.zeros(len(blocks) + 1, int)
    for end in range(1, len(blocks) + 1):
        row = products[end - 1, :end]
        inside[:end] += 2 * row[::-1].cumsum()[::-1] - row[-1]  # of the segment from each start to here
        gains = best[:end] + inside[:end] / (mass[end] - mass[:end])
        starts[end], best[end] = gains.argmax(), gains.max() - cost
    is_start, end = np.zeros(len(blocks), bool), len(blocks)
    while end := starts[end]:
        is_start[end] = True
    return is_start.cumsum()


def viterbi(log_likelihoods: np.ndarray, cost: float) -> np.ndarray:
    """The likeliest state at each step, given shape (steps, states) and the cost of any switch."""
    totals = np.array(log_likelihoods, np.float64)
    for step in range(1, len(totals)):
        totals[step] += totals[step - 1].clip(totals[step - 1].max() - cost)
    path = [int(totals[-1].argmax())]
    for row in totals[-2::-1]:
        path.append(path[-1] if row[path[-1]] >= row.max() - cost else int(row.argmax()))
    return np.array(path[::-1])


def parts_of(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]


def in_order(labels: np.ndarray) -> np.ndarray:
    """Numbered from 0 as they first appear."""
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]


def windows_of(segments: np.ndarray, lengths: np.ndarray, about: float) -> np.ndarray:
    """Each block's. They have about so many characters, and none spans a cut."""
    windows = list[int]()
    for own in np.split(lengths, np.flatnonzero(np.diff(segments)) + 1):
        middles = (own.cumsum() - own / 2) / own.sum()
        windows += (
            len(windows) + (middles * min(max(round(own.sum() / about), 1), len(own))).astype(int)
        ).tolist()
    return in_order(np.array(windows))
