"""What a network is asked about a pair, and what it finds."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

LANGUAGES = "languages"
"""Among the weights, those that a model was trained on. A model without it knows English."""

MOST_IN_USE = 60
"""The largest reference that a head is calibrated for."""


class Question(NamedTuple):
    """Its texts are clean and in one language, and none is shorter than the network's `shortest_text`."""

    first: str
    second: str
    language: str
    reference: tuple[str, ...] = ()


class Basis(IntEnum):
    """What a pair is judged against. The numbers are stored with held-out scores."""

    FAMILIAR_KIND = 0
    UNFAMILIAR_KIND = 1
    REFERENCE = 2
    REFERENCE_NGRAMS = 3
    """With no embedding."""


@dataclass(frozen=True, slots=True)
class Evidence:
    log_odds: float
    """Of one author, before calibration."""

    basis: Basis = Basis.FAMILIAR_KIND
    kind: str | None = None
    """The nearest kind of text that the model learnt from."""

    reference_unlike: bool = False
    """The reference is of another kind than the pair, and was not used."""
