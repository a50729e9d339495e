"""What a network is asked about a pair, and what it finds."""

from dataclasses import dataclass
from typing import NamedTuple

from pan_common.scoring.scorer import Basis

LANGUAGES = "languages"
"""Among the weights, those that a model was trained on. A model without it knows English."""

WRITERS = "writers"
"""How many it learnt each of those from, if it says."""

MOST_IN_USE = 60
"""Of a reference's texts. More would add time and little else."""


class Question(NamedTuple):
    """Its texts are clean and in one language, and none is shorter than the network's `shortest_text`."""

    first: str
    second: str
    language: str
    reference: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    log_odds: float
    """Of one author, before calibration."""

    cosine_test: float = 0.0
    """The same by the cosine alone, unguarded."""

    tests_disagree: bool = False
    basis: Basis = Basis.FAMILIAR_KIND
    kind: str | None = None
    """The nearest kind of text that the model learnt from."""

    familiar: bool = True
    """Whether the pair is like that kind."""

    reference_unlike: bool = False
    """The reference is of another kind than the pair, and was not used."""
