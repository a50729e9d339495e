"""How often each branch of a grouping's tree comes back when the habits are resampled."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from pan_common.io.progress import progress
from pan_verify.casework.clustering import average_linkage, tree_of
from pan_verify.casework.sizes import MOST_RESAMPLED
from pan_verify.networks.contrastive.collections import Collections

DRAWS = 100


def branch_support(
    model: Collections, texts: Sequence[str], compared: Mapping[str, Sequence[int]], tree: np.ndarray
) -> np.ndarray:
    """`compared` are the places of the texts in each language. A branch that holds all of those is certain,
    and one that adds a copy is no finding, so both get nan."""
    support = np.full(len(tree), np.nan)
    for language, places in compared.items():
        if not 2 < len(places) <= MOST_RESAMPLED:
            continue
        tables = model.resampled_log_ratios([texts[place] for place in places], language, DRAWS)
        own, seen = range(len(places)), Counter[int]()
        for table in progress(tables, DRAWS, "resampling", "trees"):
            seen.update(_branches(tree_of(average_linkage(table, own), len(own)), own).values())
        for row, branch in _branches(tree, places).items():
            if branch.bit_count() < len(places):
                support[row] = seen[branch] / DRAWS
    return support


def _branches(tree: np.ndarray, places: Sequence[int]) -> dict[int, int]:
    """For each row that joins some of these texts to others, a bit for each of them that it holds."""
    members, found = [0] * (len(tree) + 1), {}
    for bit, place in enumerate(places):
        members[place] = 1 << bit
    for row, (first, second) in enumerate(tree[:, :2].astype(int).tolist()):
        members.append(members[first] | members[second])
        if members[first] and members[second]:
            found[row] = members[-1]
    return found
