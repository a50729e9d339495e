"""Where the scanner's answer makes a change or an inserted passage worth judging."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

LONGEST_INSERTION = 3000
"""Characters. A longer passage is a stretch between two changes."""

_LEAST_CHANCE, _REACH = 0.04, 4  # blocks over which the scanner spreads one change
_MOST_CUTS, _MOST_PASSAGES = 200, 100


class Proposal(NamedTuple):
    """The blocks of a passage or, if it has none, a cut before `start`."""

    start: int
    end: int
    peak: float
    overall: float
    """The scanner's log odds at its likeliest block, and for the proposal as a whole."""


class Scan(NamedTuple):
    changes: np.ndarray
    inserted: np.ndarray
    """Each block's probabilities."""

    cuts: list[Proposal]
    passages: list[Proposal]

    @classmethod
    def of(cls, log_odds: np.ndarray) -> "Scan":
        changes, inserted = expit(log_odds.T.astype(np.float64))
        changes[0] = inserted[0] = inserted[-1] = 0  # a passage at either end is a stretch
        return cls(changes, inserted, sorted(_cuts(changes)), sorted(_passages(inserted)))

    @property
    def conditions(self) -> np.ndarray:
        """One sure change makes a second likelier."""
        strongest = sorted((cut.overall for cut in self.cuts), reverse=True)[:2]
        return np.array([*strongest, -6, -6][:2] + [np.log1p(own.sum()) for own in self[:2]])


def _cuts(changes: np.ndarray) -> list[Proposal]:
    """Each peak gathers its neighbours' probability, up to that of one sure change."""
    free, found = np.arange(len(changes)) > 0, list[Proposal]()
    offsets = [sign * distance for distance in range(1, _REACH + 1) for sign in (-1, 1)]
    for peak in np.argsort(-changes, kind="stable").tolist():
        if not free[peak] or (found and changes[peak] < _LEAST_CHANCE / 4):
            continue
        free[peak], mass = False, changes[peak]
        for place in (peak + offset for offset in offsets if 0 < peak + offset < len(changes)):
            if free[place] and mass + changes[place] < 1.1 + changes[peak] / 5:
                free[place], mass = False, mass + changes[place]
        if not found or mass >= 2 * _LEAST_CHANCE:
            found.append(Proposal(peak, peak, _log_odds(changes[peak]), _log_odds(min(mass, 0.99))))
    return sorted(found, key=lambda cut: -cut.overall)[:_MOST_CUTS]


def _passages(inserted: np.ndarray) -> list[Proposal]:
    free, found = inserted > 0, list[Proposal]()
    for peak in np.argsort(-inserted, kind="stable").tolist():
        if (found and inserted[peak] < _LEAST_CHANCE) or len(found) == _MOST_PASSAGES:
            break
        if free[peak]:
            start, end, least = peak, peak + 1, inserted[peak] / 2
            while free[start - 1] and inserted[start - 1] >= least:
                start -= 1
            while free[end] and inserted[end] >= least:
                end += 1
            free[start - 1 : end + 1] = False
            found.append(
                Proposal(start, end, _log_odds(inserted[peak]), _log_odds(inserted[start:end].mean()))
            )
    return found


def _log_odds(probability: float) -> float:
    return float(logit(np.clip(probability, 1e-5, 1 - 1e-5)))
