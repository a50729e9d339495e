"""The members of an ensemble: networks of one design that learn from different seeds, and are averaged."""

from collections.abc import Mapping, Sequence
from itertools import count, takewhile

import numpy as np

from pan_common.artifacts.weights import prefixed, under

Weights = Mapping[str, np.ndarray]


def members_in(weights: Weights) -> list[Weights]:
    further = (under(_prefix(member), weights) for member in count(1))
    return [weights, *takewhile(bool, further)]


def stored_together(members: Sequence[Weights]) -> dict[str, np.ndarray]:
    return {
        name: a for member, own in enumerate(members) for name, a in prefixed(_prefix(member), own).items()
    }


def _prefix(member: int) -> str:
    """The first has none, as a lone network has none."""
    return f"member{member}/" if member else ""
