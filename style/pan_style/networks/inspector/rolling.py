"""Rolling attribution: which known writer each window of an author's text is nearest to, and whether that
makes several authors of them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import expit

from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.naming import log_ratio_apart
from pan_style.networks.inspector.segments import parts_of, viterbi, windows_of

_WINDOW, _FEWEST_WINDOWS = 3000, 8  # characters; of a document
_COST_OF_A_SWITCH = 3.0
_SOMEONE_ELSE = -1.0  # its log ratio; a known writer's other work seldom supports every window of theirs
_AT_ONCE = 64


@dataclass(frozen=True)
class Rolling:
    blocks: Blocks
    context: Context
    windows: np.ndarray
    """Each block's."""

    log_ratios: np.ndarray
    """Shape (windows, writers)."""

    @classmethod
    def of(cls, blocks: Blocks, segments: np.ndarray, context: Context) -> "Rolling":
        windows = windows_of(segments, blocks.lengths, min(_WINDOW, blocks.lengths.sum() / _FEWEST_WINDOWS))
        parts = parts_of(windows)
        batches = (
            context.sides(blocks.tallies, parts[n : n + _AT_ONCE]) for n in range(0, len(parts), _AT_ONCE)
        )
        return cls(blocks, context, windows, np.concatenate(list(map(context.known_log_ratios, batches))))

    def pooled(self, parts: list[np.ndarray], to_name: bool = False) -> np.ndarray:
        """The log ratios of each part as one text."""
        return self.context.known_log_ratios(self.context.sides(self.blocks.tallies, parts), to_name)

    def hands_in(self, part: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """Its blocks by writer, or someone else, each with the probability that it is a hand of its own.
        Neighbouring windows err alike, so a hand stays only if all of its text together bears it out. The
        weakest goes, and the rest are decoded again."""
        own, places = np.unique(self.windows[part], return_inverse=True)
        table = np.pad(self.log_ratios[own], ((0, 0), (0, 1)), constant_values=_SOMEONE_ELSE)
        while len(states := np.unique(path := viterbi(table, _COST_OF_A_SWITCH)[places])) > 1:
            hands = [part[path == state] for state in states]
            log_odds = self._log_odds_of(hands)
            if log_odds.min() > 0:
                return list(zip(hands, expit(log_odds).tolist(), strict=True))
            table[:, states[log_odds.argmin()]] = -np.inf
        return [(part, 1.0)]

    def _log_odds_of(self, hands: list[np.ndarray]) -> np.ndarray:
        """That each is by someone other than any longer one is. A small hand was chosen from many."""
        ratios, sizes = self.pooled(hands), np.array([self.blocks.lengths[hand].sum() for hand in hands])
        found = np.full(len(hands), np.inf)
        for shorter, longer in combinations(np.argsort(sizes, kind="stable"), 2):
            found[shorter] = min(found[shorter], log_ratio_apart(ratios[shorter], ratios[longer]))
        return found + np.log(2 * sizes / sizes.sum()) / 2
