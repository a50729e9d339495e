"""What a Verifier returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, TypeVar
from unicodedata import category

NO_ANSWER = 0.5
FEWEST_USES = 3
"""Of a habit that is shown; one or two are an accident."""


class Limit(StrEnum):
    """The values are keys under `limits` in `compare --json`."""

    DIFFERENT_LANGUAGES = "different_languages"
    NOT_ENGLISH = "not_english"
    UNKNOWN_LANGUAGE = "unknown_language"
    """English, for a model of other languages."""

    NOT_PROSE = "not_prose"
    NARROWLY_LEARNT = "narrowly_learnt"
    WORDS_ONLY = "words_only"
    UNFAMILIAR = "unfamiliar"
    ALIKE_BUT_DISTANT = "alike_but_distant"
    NEAR_BUT_UNALIKE = "near_but_unalike"
    """In these two the cosine and the distance disagree."""

    SHARED_PASSAGES = "shared_passages"
    REPEATED_PASSAGES = "repeated_passages"
    """Between the two sides, and among the texts of one."""

    REFERENCE_NGRAMS = "reference_ngrams"
    REFERENCE_COPY = "reference_copy"
    REFERENCE_TOO_SMALL = "reference_too_small"
    REFERENCE_UNLIKE = "reference_unlike"


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether two texts share an author."""

    probability: float
    """Of one author, if one and two were equally likely beforehand. 0.5 where the model cannot judge."""

    value: float
    """PAN's answer: the probability, or exactly 0.5 where the model abstains."""

    length: int
    """Characters in the shorter side, after typography is made uniform and shared text is left out."""

    too_short: bool = False
    english: bool = True
    """False if either side is plainly in another language."""

    languages: tuple[str, str] = ("en", "en")
    """The ISO 639 code of each side's."""

    kind: str | None = None
    """The nearest kind of text that the model learnt from, if it tells kinds apart."""

    limits: tuple[str, ...] = ()
    """What limits the answer, by the names that `compare --json` uses."""

    reference_size: int = 0
    """How many of the reference's texts the pair was judged against."""

    reference_copies: tuple[str, ...] = ()
    """The reference's texts that were left out as copies of either side."""

    familiar: bool = True
    """Whether the texts are like `kind`, or else the model was calibrated for them."""

    shared_passages: tuple[str, ...] = ()
    """What the two sides share, which was left out of both."""

    @property
    def judged(self) -> bool:
        """False where the figures mean nothing, for the texts' length or language, or as no prose."""
        causes = Limit.DIFFERENT_LANGUAGES, Limit.NOT_ENGLISH, Limit.UNKNOWN_LANGUAGE, Limit.NOT_PROSE
        return not self.too_short and not any(limit in causes for limit in self.limits)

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


class _Worded(Protocol):
    @property
    def text(self) -> str: ...


_Habit = TypeVar("_Habit", bound=_Worded)


def words_first(habits: Iterable[_Habit], top: int) -> list[_Habit]:
    """The first `top`, but with marks in no more than a third of them: those are few and common, and would
    crowd out the words."""
    chosen, room_for_marks = list[_Habit](), -(-top // 3)
    for habit in habits:
        if len(chosen) == top:
            break
        has_marks = any(category(sign)[0] in "PS" for sign in habit.text.replace("'", ""))
        if room_for_marks or not has_marks:
            chosen.append(habit)
            room_for_marks -= has_marks
    return chosen


@dataclass(frozen=True, slots=True)
class HeldOutScores:
    """Probabilities that the model gave to pairs of about one length, by authors it was not trained on."""

    length: int
    same: tuple[float, ...]
    different: tuple[float, ...]
    kind: str | None = None
    """Of their texts; None for all that the model was calibrated on."""

    alike: bool = False
    """Whether they are of the kind and about the length that was asked for."""
