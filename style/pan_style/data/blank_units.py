"""A list of lines may hold blank ones. They are not judged, but keep their places in the answer."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from pan_style.results import Analysis

T = TypeVar("T")


def owners(units: Sequence[str]) -> list[int]:
    """For each unit, which of those with text stands for it: the last so far, or else the first."""
    return [max(count - 1, 0) for count in accumulate(int(bool(unit)) for unit in units)]


def with_blanks(analysis: Analysis, units: Sequence[str]) -> Analysis:
    """From the analysis of the units with text, that of all. No author changes just before a blank one."""
    places = owners(units)

    def spread(values: tuple[T, ...], no_change: T) -> tuple[T, ...]:
        return tuple(values[a] if a != b else no_change for a, b in pairwise(places))

    return Analysis(
        spread(analysis.probabilities, 0.0),
        spread(analysis.changes, 0),
        analysis.authors and tuple(analysis.authors[place] for place in places),
        spread(analysis.single_change, 0),
    )
