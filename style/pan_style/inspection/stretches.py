"""A document's analysis as a reader wants it: stretches by author, and what limits the answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Protocol

from pan_common.documents import Document
from pan_common.documents.document import Aside, Place, reading_limits
from pan_common.io import limits
from pan_common.io.display import counted, opening
from pan_common.io.inputs import some_of
from pan_common.text.language import is_plainly_not_english
from pan_common.text.sentences import sentences
from pan_style.results import Analysis

MOST_AUTHORS = 5
SHORT_UNIT = 25
"""Words."""

CLEAR_CHANGE = 0.75
NO_CLEARANCE = (
    '"One author" is no clearance: a short or well-edited passage by someone else can go unnoticed, and a '
    "text that someone else wrote throughout has one author too."
)


@dataclass(frozen=True, slots=True)
class Stretch:
    """Units are counted from 1."""

    author: int
    first: int
    last: int
    probability: float | None
    """Of a change just before it."""

    page: int | None = None
    heading: str | None = None

    @property
    def place(self) -> str:
        """Where it begins, in words. Empty if the file does not say."""
        page = self.page and f"page {self.page}"
        return ", ".join(filter(None, [page or "", self.heading and f'under "{opening(self.heading, 60)}"']))

    @property
    def span(self) -> str:
        return _span(self.first, self.last)

    @property
    def doubtful(self) -> bool:
        return self.probability is not None and self.probability < CLEAR_CHANGE


def _span(first: int, last: int) -> str:
    return f"{first}-{last}" if last > first else f"{first}"


def find_stretches(analysis: Analysis, places: Sequence[Place] = ()) -> list[Stretch]:
    """`places` are those of the units."""
    found: list[Stretch] = []
    for author, run in groupby(analysis.authors):
        before = found[-1].last if found else 0
        probability = analysis.probabilities[before - 1] if before else None
        page, heading = places[before] if places else Place()
        found.append(Stretch(author, before + 1, before + len(list(run)), probability, page, heading))
    return found


@dataclass(frozen=True, slots=True)
class Inspection:
    document: Document
    unit: str
    units: list[str]
    paragraphs: list[int]
    """The paragraph that each unit is in."""

    asides: list[Aside | None]
    """For each unit."""

    analysis: Analysis
    stretches: list[Stretch]
    limits: dict[str, str]

    @property
    def authors(self) -> int:
        return max(self.analysis.authors)

    @property
    def judged(self) -> list[str]:
        return _judged(self.units, self.asides)

    @property
    def cannot_tell(self) -> bool:
        return "one_unit" in self.limits

    @property
    def suspicion(self) -> float:
        """From 0 to 1, for ranking: the higher, the likelier are several authors. It is no probability."""
        return (max(self.analysis.probabilities, default=0.0) + (self.authors > 1)) / 2

    @property
    def account_of_asides(self) -> str:
        """Empty if there are none."""
        spans: dict[Aside, list[str]] = {}
        for kind, run in groupby(enumerate(self.asides, 1), key=lambda item: item[1]):
            if kind:
                numbers = [number for number, _ in run]
                spans.setdefault(kind, []).append(_span(numbers[0], numbers[-1]))
        kinds = "; ".join(f"{kind} ({some_of(found)})" for kind, found in spans.items())
        return kinds and f"{self.unit.capitalize()}s set aside, and not judged: {kinds}."

    @property
    def headline(self) -> str:
        if self.cannot_tell:
            return f"Cannot tell from {counted(self.asides.count(None), self.unit)}"
        size = counted(len(self.units), self.unit)
        if self.authors == 1:
            return f"One author: no change of style found in {size}"
        changes = counted(len(self.stretches) - 1, "change")
        return f"{self.authors} authors suggested: {changes} of style in {size}"


class ChangeFinder(Protocol):
    """As much of a Detector as an inspection needs."""

    def predict(self, documents: Iterable[Sequence[str]], max_authors: int | None) -> list[Analysis]: ...


def inspect(detector: ChangeFinder, document: Document, unit: str) -> Inspection:
    parts = [sentences(paragraph) if unit == "sentence" else [paragraph] for paragraph in document.paragraphs]
    units = [text for part in parts for text in part]
    limits.check_units(len(units), document.name)
    paragraphs = [number for number, part in enumerate(parts) for _ in part]
    asides = [document.asides[number] if document.asides else None for number in paragraphs]
    places = [document.places[number] if document.places else Place() for number in paragraphs]
    judged = _judged(units, asides)
    analysis = _analyse(detector, judged)
    stretches = find_stretches(analysis, places)
    found = reading_limits([document]) | _limits(unit, list(filter(None, judged)), stretches)
    return Inspection(document, unit, units, paragraphs, asides, analysis, stretches, found)


def _judged(units: list[str], asides: list[Aside | None]) -> list[str]:
    """The units as a model gets them: an aside is an empty string."""
    return ["" if aside else text for text, aside in zip(units, asides, strict=True)]


def _analyse(detector: ChangeFinder, judged: list[str]) -> Analysis:
    """Gives each unit its author. An empty one has that of the text before it, or at the start after it."""
    (analysis,) = detector.predict([judged], max_authors=MOST_AUTHORS)
    return analysis


def _limits(unit: str, units: list[str], stretches: list[Stretch]) -> dict[str, str]:
    found = {}
    if len(units) == 1:
        advice = " Try --unit sentence." if unit == "paragraph" else ""
        found["one_unit"] = f"A single {unit} has no boundary to judge.{advice}"
    elif median(len(text.split()) for text in units) < SHORT_UNIT:
        found["short_units"] = f"Most {unit}s have under {SHORT_UNIT} words, which show little of a style."
    if is_plainly_not_english(" ".join(units)):
        found["not_english"] = "The text is not in English, and the shipped models know only English."
    if doubtful := sum(stretch.doubtful for stretch in stretches):
        found["doubtful"] = (
            f"Doubtful, with a probability under {CLEAR_CHANGE}: {counted(doubtful, 'change')}."
        )
    if max(stretch.author for stretch in stretches) == MOST_AUTHORS:
        found["most_authors"] = f"No more than {MOST_AUTHORS} authors are told apart."
    if len(units) > 1 and len(stretches) == 1:
        found["no_clearance"] = NO_CLEARANCE
    return found
