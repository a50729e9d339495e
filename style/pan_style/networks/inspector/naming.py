"""From known writers' likelihood ratios to their probabilities."""

import numpy as np

NAMED_FROM = 0.75
_ODDS_OF_KNOWN = 2  # against none of them, as in attribution
_TAKEN = 0.9  # of a writer's chance for further authors; less than all, since a split may be wrong


def chances(log_ratios: np.ndarray, prior_odds: np.ndarray | None = None) -> np.ndarray:
    """Along the last axis, each writer's probability and last that of none of them."""
    prior = _ODDS_OF_KNOWN / log_ratios.shape[-1] if prior_odds is None else prior_odds
    odds = prior * np.exp(log_ratios, dtype=float)
    odds = np.concatenate([odds, np.ones((*odds.shape[:-1], 1))], -1)
    return odds / odds.sum(-1, keepdims=True)


def chances_of_authors(log_ratios: np.ndarray) -> np.ndarray:
    """The same for different authors, one a row. The surest goes first and leaves the others the remaining
    writers. Each who is found among them, or not, counts towards the odds for the next."""
    free, found = np.ones(log_ratios.shape[1]), chances(log_ratios)
    known, unknown = float(_ODDS_OF_KNOWN), 1.0
    for author in np.argsort(-log_ratios.max(1), kind="stable"):
        found[author] = chances(log_ratios[author], known / unknown * free / max(free.sum(), 1))
        free *= 1 - _TAKEN * found[author, :-1]
        known, unknown = known + 1 - found[author, -1], unknown + found[author, -1]
    return found


def log_ratio_apart(first: np.ndarray, second: np.ndarray) -> float:
    """What two parts' log ratios for the known writers say for two authors against one."""
    if not len(first):
        return 0.0
    # The probability of none is its prior over the mean likelihood.
    ours, theirs, both = chances(np.stack([first, second, first + second]))[:, -1]
    return float(np.log(both / (ours * theirs * (1 + _ODDS_OF_KNOWN))))
