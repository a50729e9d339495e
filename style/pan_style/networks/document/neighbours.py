"""A second opinion on doubtful boundaries, from a fine-tuned BERT that reads both sides together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pan_common.artifacts.weights import under
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import Runtime
from pan_common.text.typography import uniform
from pan_style.networks.decoding.decision_rule import DecisionRule

NEIGHBOURS = "neighbours/"  # the prefix of all its weights, and under it:
UPDATES, VERDICT, STACK = "updates/", "verdict", "stack/"

Grids = Sequence[tuple[Sequence[str], np.ndarray]]
"""Windows of units, each with the document network's log odds."""


class Doubtful(NamedTuple):
    cells: list[tuple[int, int]]
    """Each boundary's window, and its place there."""

    opinions: np.ndarray
    """For each the network's log odds, the reader's, and a 1."""


class NeighbourReader:
    def __init__(
        self, published: EncoderSource, weights: Mapping[str, np.ndarray], doubt: float, runtime: Runtime
    ) -> None:
        self._encoder = Encoder(published.with_updates(under(UPDATES, weights)), runtime)
        self._verdict, self._stacks, self._doubt = weights[VERDICT], under(STACK, weights), doubt

    def revise(self, grids: Grids, rule: DecisionRule, task: str | None) -> None:
        """In place, and only in a task that it has learnt."""
        if task in self._stacks:
            restack(grids, self.read_doubtful(grids, rule), self._stacks[task], rule)

    def read_doubtful(self, grids: Grids, rule: DecisionRule) -> Doubtful:
        cells, pairs, own = [], [], []
        for window, (units, grid) in enumerate(grids):
            for place, log_odds in enumerate(rule.calibrated(np.diagonal(grid, 1))):
                if abs(log_odds) < self._doubt:
                    cells.append((window, place))
                    pairs.append((uniform(units[place]), uniform(units[place + 1])))
                    own.append(log_odds)
        read = self._encoder.encode(pairs, lambda vector: vector @ self._verdict[:-1] + self._verdict[-1])
        return Doubtful(cells, np.column_stack([own, read, np.ones(len(cells))]))


def restack(grids: Grids, doubtful: Doubtful, stack: np.ndarray, rule: DecisionRule) -> None:
    """Puts the weighted sum of the opinions in each doubtful boundary's two cells."""
    for (window, place), log_odds in zip(doubtful.cells, doubtful.opinions @ stack, strict=True):
        grid = grids[window][1]
        grid[place, place + 1] = grid[place + 1, place] = (log_odds - rule.intercept) / rule.slope
