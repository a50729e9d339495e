"""Which texts the pictures show, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pan_verify.collection_results import Grouping

MOST_DRAWN = 600
_LEAST_OF_A_GROUP = 20


class Join(NamedTuple):
    """A branch is a text's row, or the number of rows plus an earlier join's place."""

    upper: int
    lower: int
    height: float
    support: float


@dataclass(frozen=True, slots=True, eq=False)
class Selection:
    texts: list[int]
    """Their places in the grouping, one a row, in the tree's order."""

    numbers: list[int]
    """Of each row's group: 0 for a text on its own."""

    joins: list[Join]
    """The whole tree, less the branches that hold none of these texts."""

    ratios: np.ndarray
    most_of_a_group: int | None
    """None unless a group was thinned out."""


def select(grouping: Grouping, numbers: Mapping[int, int]) -> Selection:
    chosen, most_of_a_group = _choose(grouping)
    support = np.full(len(grouping.tree), np.nan) if grouping.support is None else grouping.support
    order, joins = _prune(np.column_stack([grouping.tree[:, :3], support]), len(grouping.names), chosen)
    ratios = grouping.log_likelihood_ratios[np.ix_(order, order)].astype(float)
    return Selection(order, [numbers.get(text, 0) for text in order], joins, ratios, most_of_a_group)


def _choose(grouping: Grouping) -> tuple[list[int], int | None]:
    """The largest groups. A huge one is thinned out, so that it leaves room for others."""
    groups = [[text for text in group if grouping.lengths[text]] for group in grouping.groups]
    sizes = np.array([len(group) for group in groups], dtype=int)
    most = MOST_DRAWN
    while most > _LEAST_OF_A_GROUP and np.minimum(sizes, most).sum() > MOST_DRAWN:
        most -= 1
    chosen: list[int] = []
    for group in groups:
        count = min(len(group), most)
        if len(chosen) + count > MOST_DRAWN:
            break
        chosen += [group[step * len(group) // count] for step in range(count)]
    return chosen, most if (sizes > most).any() else None


def _prune(tree: np.ndarray, size: int, chosen: list[int]) -> tuple[list[int], list[Join]]:
    """The branch with the text that was chosen earlier goes on top, so the largest group comes first."""
    branches = {text: (rank, text, [text]) for rank, text in enumerate(chosen)}
    joins: list[Join] = []
    for node, (first, second, height, support) in enumerate(tree.tolist(), size):
        parts = sorted(branches.pop(int(part)) for part in (first, second) if int(part) in branches)
        if len(parts) == 2:
            (rank, upper, above), (_, lower, below) = parts
            branches[node] = rank, size + len(joins), above + below
            joins.append(Join(upper, lower, height, support))
        elif parts:
            branches[node] = parts[0]
    order = [text for _, _, texts in branches.values() for text in texts]
    places = {node: place for place, node in enumerate([*order, *range(size, size + len(joins))])}
    return order, [Join(places[upper], places[lower], *rest) for upper, lower, *rest in joins]
