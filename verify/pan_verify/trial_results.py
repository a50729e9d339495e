"""What a Verifier returns where the texts come with their writers' names: validation and screening."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pan_verify.collection_results import CANNOT_TELL, Contrast

WORTH_A_LOOK, LIKE_EARLIER_WORK, NOT_CHECKED = "Worth a look", "Like their earlier work", "Not checked"
NO_EARLIER_WORK, TOO_LITTLE_EARLIER_WORK = "No earlier work", "Too little earlier work"
SHARED_TEXT = "Mostly shared text"


class Pair(NamedTuple):
    """A left-out work, compared with a writer's other works."""

    writer: str
    likelihood_ratio: float
    same_author: bool | None
    """As `compare` would answer."""

    delta_cosine: float


@dataclass(frozen=True, slots=True)
class Fold:
    """One work, left out and questioned."""

    work: str
    author: str
    length: int
    first_choice: str
    named: str | None
    delta_choice: str
    pairs: tuple[Pair, ...]


class AtLength(NamedTuple):
    """The share of first choices that are right when the works that are long enough are cut to a length."""

    length: int
    texts: int
    accuracy: float
    delta_accuracy: float


@dataclass(frozen=True, slots=True)
class Validation:
    """How the method fares on texts whose writers are known."""

    folds: tuple[Fold, ...]
    writers: tuple[str, ...]
    """The candidates, of whom some may have had no work to spare."""

    verification: Mapping[str, float | None]
    """By the keys of `validate --json`. All but `pairs` are None if no pair could be judged."""

    attribution: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]
    """Of 95%, for the figures of both."""

    by_length: tuple[AtLength, ...]
    limits: Mapping[str, str] = field(default_factory=dict)

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """By the true writer and then the first choice."""
        counts = defaultdict[str, Counter[str]](Counter)
        for fold in self.folds:
            counts[fold.author][fold.first_choice] += 1
        return {author: dict(own.most_common()) for author, own in sorted(counts.items())}


@dataclass(frozen=True, slots=True)
class Screened:
    """A submission, checked against the earlier work of the writer who is claimed for it."""

    name: str
    author: str
    length: int
    known_length: int
    """The characters that were compared, of it and of the earlier work."""

    likelihood_ratio: float | None = None
    """Of the claimed writer against another. None where it could not be checked."""

    same_author: bool | None = None
    """False where it is flagged, which is a reason to look and no finding."""

    limits: Mapping[str, str] = field(default_factory=dict)
    habits: tuple[Contrast, ...] = ()
    """With their rates in it, in the earlier work and in the class's."""

    @property
    def answer(self) -> str:
        if self.likelihood_ratio is not None:
            return {False: WORTH_A_LOOK, True: LIKE_EARLIER_WORK, None: CANNOT_TELL}[self.same_author]
        causes = {
            "copy": SHARED_TEXT,
            "no_earlier_work": NO_EARLIER_WORK,
            "too_little_earlier_work": TOO_LITTLE_EARLIER_WORK,
        }
        return next((words for limit, words in causes.items() if limit in self.limits), NOT_CHECKED)


@dataclass(frozen=True, slots=True)
class ClassTest:
    """Parts of the earlier work in one language, each left out in turn and checked as a submission."""

    language: str
    honest: tuple[float, ...]
    """Their likelihood ratios under their own writers' names."""

    swapped: tuple[float, ...]
    """And under classmates' names."""

    threshold: float
    """A ratio below it is flagged."""

    submissions: int
    """That were checked by it."""

    @property
    def honest_flagged(self) -> int:
        return sum(ratio < self.threshold for ratio in self.honest)

    @property
    def false_alarm_rate(self) -> float:
        """Had one more been flagged, so that a short test never promises none."""
        return (self.honest_flagged + 1) / (len(self.honest) + 1)

    @property
    def flagged_by_chance(self) -> float:
        """How many of the submissions, were all honest."""
        return self.false_alarm_rate * self.submissions

    @property
    def miss_rate(self) -> float:
        return sum(ratio >= self.threshold for ratio in self.swapped) / len(self.swapped)


@dataclass(frozen=True, slots=True)
class Screening:
    texts: tuple[Screened, ...]
    """Likeliest trouble first, and last those that could not be checked."""

    self_tests: tuple[ClassTest, ...]
    """One for each language, that of most submissions first."""

    limits: Mapping[str, str] = field(default_factory=dict)
    """Those that hold for the whole class."""

    @property
    def flagged(self) -> list[Screened]:
        return [text for text in self.texts if text.same_author is False]
