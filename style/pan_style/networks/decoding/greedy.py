"""Numbers the authors one unit at a time."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

_NEW_AUTHOR = 0.45  # best on held-out PAN 2022 training documents: macro F1 rewards finding late authors


def greedy_authors(earlier: Sequence[Sequence[float]], max_authors: int) -> tuple[int, ...]:
    """BBCG's numbering. Row i has the change probabilities between unit i and the units just before it.
    A unit joins the author whom it matches best on average, or is a new author's if it matches none."""
    authors: list[int] = []
    for row in earlier:
        against = defaultdict(list)
        for author, probability in zip(authors[len(authors) - len(row) :], row, strict=True):
            against[author].append(probability)
        distance, nearest = min(
            ((float(np.mean(ps)), author) for author, ps in against.items()), default=(1.0, 1)
        )
        known = max(authors, default=0)
        authors.append(known + 1 if distance > _NEW_AUTHOR and known < max_authors else nearest)
    return tuple(authors)
