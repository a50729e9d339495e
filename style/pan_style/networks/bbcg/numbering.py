"""Numbers the authors from BBCG's verdicts on pairs, by a search over whole partitions."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from pan_style.networks.decoding.greedy import greedy_authors
from pan_style.networks.decoding.partitions import best_partition, likely_partitions

# Best on held-out PAN 2022 training documents, where macro F1 rewards finding late authors.
_BIAS, _SHARPNESS, _LATE_BONUS = 0.25, 4.0, 0.25
_SUREST = 1e-4
_MOST_UNITS = 200  # the search grows with their square


def searched_authors(earlier: Sequence[Sequence[float]], max_authors: int) -> tuple[int, ...]:
    """Row i has the change probabilities between unit i and the units just before it."""
    if len(earlier) > _MOST_UNITS:
        return greedy_authors(earlier, max_authors)
    apart = np.zeros((len(earlier), len(earlier)))
    for unit, row in enumerate(earlier):
        apart[unit, unit - len(row) : unit] = logit(np.clip(row, _SUREST, 1 - _SUREST)) + _BIAS
    return best_partition(*likely_partitions(apart, None, max_authors), _SHARPNESS, _LATE_BONUS)
