"""The texts as points in a plane, those that are alike near each other."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE, smacof
from threadpoolctl import threadpool_limits

from pan_verify.reports.pictures.selection import Selection

MOST_NAMED = 20
_WIDEST = 48  # points side by side


@dataclass(frozen=True, slots=True)
class TextMap:
    points: list[list[float]]
    """Across and down, in per cent."""

    columns: int
    rows: int
    """How many points must fit each way for none to cover another."""

    named: bool
    """Whether each point has a row to itself, with room for its name."""


def text_map(drawn: Selection) -> TextMap:
    count = len(drawn.texts)
    named = count <= MOST_NAMED
    points = _plane(_distances(drawn), named)
    if named:
        columns, rows = 12, max(12, 3 * count // 2)
        points[:, 1] = _nearest_free(points[:, 1:], np.linspace(0, 1, rows)[:, None])[:, 0]
    else:
        columns = min(round(3 * math.sqrt(count)), _WIDEST)
        rows = round(0.8 * columns)
        grid = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
        points = _nearest_free(points, np.stack(grid, axis=-1).reshape(-1, 2))
    return TextMap(np.round(100 * points, 2).tolist(), columns, rows, named)


def _distances(drawn: Selection) -> np.ndarray:
    ratios, numbers = drawn.ratios, np.array(drawn.numbers)
    # Left at 0, a pair that was not compared would lie nearer than most strangers do.
    together = (numbers[:, None] == numbers) & (numbers > 0)
    ratios = np.where(ratios == 0, np.where(together, ratios.max(), ratios.min()), ratios)
    # Softly capped, since how very alike a pair is should not outweigh which pairs are alike.
    distances = 1 + np.logaddexp(0, 4 - (ratios + ratios.T) / 2)
    np.fill_diagonal(distances, 0)
    return distances


def _plane(distances: np.ndarray, few: bool) -> np.ndarray:
    """Within the unit square. Scaling keeps distances best, but piles many groups on top of each other."""
    with threadpool_limits(1, "openmp"):  # more gain nothing at this size, and would change the picture
        if few:
            points = smacof(distances, n_init=20, random_state=0)[0]
        else:
            neighbours = min(30, len(distances) / 4)
            layout = TSNE(
                perplexity=neighbours, metric="precomputed", init="random", max_iter=500, random_state=0
            )
            points = layout.fit_transform(distances).astype(float)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (np.ptp(points, axis=0).max() or 1) + 0.5


def _nearest_free(points: np.ndarray, places: np.ndarray) -> np.ndarray:
    return places[linear_sum_assignment(cdist(points, places, "sqeuclidean"))[1]]
