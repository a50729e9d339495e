"""What a Detector returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Analysis:
    """Who wrote each of a document's k units (paragraphs or sentences)."""

    probabilities: tuple[float, ...]
    """k - 1 probabilities that the author changes between two neighbours."""

    changes: tuple[int, ...]
    """k - 1 decisions, 1 for a change."""

    authors: tuple[int, ...]
    """k author numbers, counted from 1 in order of first appearance."""

    single_change: tuple[int, ...]
    """k - 1 decisions with exactly one 1: the best cut if two authors wrote one stretch each."""

    @property
    def multi_author(self) -> bool:
        return any(self.changes)

    @classmethod
    def one_author(cls, units: int) -> "Analysis":
        """The neutral answer."""
        boundaries = max(units - 1, 0)
        single_change = tuple(int(index == boundaries // 2) for index in range(boundaries))
        return cls((0.0,) * boundaries, (0,) * boundaries, (1,) * units, single_change)
