"""Joins segments two at a time, those first that the scoring finds likeliest to have one author."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.segments import parts_of

_NEIGHBOURS = 1.5  # log odds in their favour, so that a short segment stays with the text around it


class Join(NamedTuple):
    larger: np.ndarray
    smaller: np.ndarray
    """Blocks."""

    cosine: float
    distance: float
    """The scoring's two log ratios, of one author against two."""

    register_gap: float
    known: np.ndarray
    """The two sides' log ratios for each known writer."""


def joins_of(blocks: Blocks, segments: np.ndarray, context: Context) -> Iterator[Join]:
    """A joined part is embedded anew."""
    labels, parts, count = segments.copy(), parts_of(segments), segments.max() + 1
    sides = context.sides(blocks.tallies, parts)
    known = context.known_log_ratios(sides)
    table, order, is_open = (
        np.zeros((2, count, count)),
        np.full((count, count), -np.inf),
        np.zeros(count, bool),
    )

    def enter(row: int) -> None:
        tests = context.tests(sides[row : row + 1], sides)
        table[:, row] = table[:, :, row] = tests.cosine, tests.distance
        is_open[row] = False
        beside = np.isin(
            np.arange(count), labels[np.clip([parts[row] - 1, parts[row] + 1], 0, len(blocks) - 1)]
        )
        order[row] = order[:, row] = np.where(
            is_open, tests.cosine + tests.distance + _NEIGHBOURS * beside, -np.inf
        )
        is_open[row] = True

    for row in range(count):
        enter(row)
    for left in range(count - 1, 0, -1):
        pair = divmod(int(order.argmax()), count)
        larger, smaller = sorted(pair, key=lambda row: -blocks.lengths[parts[row]].sum())
        cosine, distance = table[:, larger, smaller].tolist()
        gap = sides.register_gap(larger, smaller)
        yield Join(parts[larger], parts[smaller], cosine, distance, gap, known[[larger, smaller]])
        if left > 1:
            labels[parts[smaller]] = larger
            parts[larger] = np.union1d(parts[larger], parts[smaller])
            sides.put(larger, joined := context.sides(blocks.tallies, [parts[larger]]))
            known[larger], is_open[smaller] = context.known_log_ratios(joined), False
            order[smaller] = order[:, smaller] = -np.inf
            enter(larger)
