"""A second opinion on doubtful boundaries, from a fine-tuned BERT that reads both sides together."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pan_common.encoder.encoder import Encoder
from pan_common.text.typography import uniform
from pan_style.networks.decoding.decision_rule import DecisionRule

VERDICT = "neighbours/verdict"
_LONGEST_SIDE = 540  # characters, so that the tokenizer seldom cuts off what lies at the boundary

Grids = Sequence[tuple[Sequence[str], np.ndarray]]
"""Windows of units, each with the document network's log odds."""


class Doubtful(NamedTuple):
    cells: list[tuple[int, int]]
    """Each boundary's window, and its place there."""

    opinions: np.ndarray
    """For each the network's log odds, the reader's, and a 1."""


class NeighbourReader(NamedTuple):
    encoder: Encoder
    verdict: np.ndarray
    """The coefficients and the intercept that turn the encoder's vector into log odds."""

    doubt: float

    def read_doubtful(self, grids: Grids, rule: DecisionRule) -> Doubtful:
        cells, pairs, own = [], [], []
        for window, (units, grid) in enumerate(grids):
            log_odds = rule.calibrated(np.diagonal(grid, 1))
            for place, pair in enumerate(sides(units)):
                if abs(log_odds[place]) < self.doubt:
                    cells.append((window, place))
                    pairs.append(pair)
                    own.append(log_odds[place])
        read = self.encoder.encode(pairs, lambda vector: vector @ self.verdict[:-1] + self.verdict[-1])
        return Doubtful(cells, np.column_stack([own, read, np.ones(len(cells))]))


def sides(units: Sequence[str]) -> list[tuple[str, str]]:
    """For each boundary the text before and after it."""
    return [(a[-_LONGEST_SIDE:], b[:_LONGEST_SIDE]) for a, b in pairwise(map(uniform, units))]


def stack_name(task: str | None) -> str:
    """Of the weights of the three opinions. Each network has its own, for each task that it knows."""
    return f"neighbours/stack/{task or 'untold'}"


def restack(grids: Grids, doubtful: Doubtful, stack: np.ndarray, rule: DecisionRule) -> None:
    """Puts the weighted sum of the opinions in each doubtful boundary's two cells."""
    for (window, place), log_odds in zip(doubtful.cells, doubtful.opinions @ stack, strict=True):
        grid = grids[window][1]
        grid[place, place + 1] = grid[place + 1, place] = (log_odds - rule.intercept) / rule.slope
