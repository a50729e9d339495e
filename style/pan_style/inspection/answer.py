"""What a model says about a document's units."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pan_common.io.display import probability
from pan_style.inspection.hints import Hints
from pan_style.networks.inspector.error_rates import ErrorRates
from pan_style.networks.inspector.naming import NAMED_FROM
from pan_style.results import Analysis

MAP_CELLS = 120


@dataclass(frozen=True, slots=True)
class Naming:
    """Which known writer an author is."""

    name: str | None
    known: dict[str, float]
    none: float
    """The probability of each, and of none of them."""

    @classmethod
    def of(cls, writers: Sequence[str], chances: Sequence[float]) -> "Naming":
        known = dict(sorted(zip(writers, chances[:-1], strict=True), key=lambda item: -item[1]))
        return cls(
            next((name for name, chance in known.items() if chance >= NAMED_FROM), None), known, chances[-1]
        )

    def __str__(self) -> str:
        if self.name:
            return f"{self.name} ({probability(self.known[self.name])})"
        return f"none of them ({probability(self.none)})" if self.none >= NAMED_FROM else "cannot tell who"


@dataclass(frozen=True)
class Answer:
    """What only a report needs is computed when it is called for."""

    analysis: Analysis
    suspicion: float = 0.0
    """From 0 to 1, for ranking: the higher, the likelier are several authors."""

    similarity: Callable[[], np.ndarray] | None = None
    """Of at most `MAP_CELLS` equal parts. None if the model cannot tell."""

    limits: Mapping[str, str] = field(default_factory=dict)
    namings: Sequence[Naming] = ()
    """For each author."""

    rolling: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Each known writer's log likelihood ratio against someone else, at each unit."""

    error_rates: ErrorRates | None = None


Method = Callable[[Sequence[str], str, Hints], Answer]
"""Takes the units, of which an empty one is not judged and two at least are, and the whole text as it was
read."""
