"""What a Verifier returns."""

from dataclasses import dataclass

NO_ANSWER = 0.5


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether two texts share an author."""

    probability: float
    """Of one author, if one and two were equally likely beforehand. 0.5 where a text is too short."""

    value: float
    """PAN's answer: the probability, or exactly 0.5 where the model abstains."""

    length: int
    """Characters in the shorter side, after typography is made uniform."""

    too_short: bool = False
    english: bool = True
    """False if either side is plainly in another language."""

    @property
    def same_author(self) -> bool | None:
        """None where the model cannot tell."""
        return None if self.value == NO_ANSWER else self.value > NO_ANSWER

    @property
    def likelihood_ratio(self) -> float:
        """How many times likelier the evidence is with one author than with two."""
        return self.probability / (1 - self.probability)


@dataclass(frozen=True, slots=True)
class Habit:
    """A word, word pair or run of characters that moved the score."""

    kind: str
    """Either "words" or "characters"."""

    text: str
    weight: float
    """Its share of the stylometric score: above 0 towards one author, below 0 towards two."""

    rates: tuple[float, float]
    """Uses per 1,000 characters in the known and the questioned side."""


@dataclass(frozen=True, slots=True)
class HeldOutScores:
    """Probabilities that the model gave to pairs of about one length, by authors it was not trained on."""

    length: int
    same: tuple[float, ...]
    different: tuple[float, ...]
