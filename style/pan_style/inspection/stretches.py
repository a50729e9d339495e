"""A document's analysis as a reader wants it: stretches by author, and what limits the answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Protocol

from pan_common.documents import Document
from pan_common.documents.document import reading_limits
from pan_common.io import limits
from pan_common.io.display import counted
from pan_common.text.language import is_plainly_not_english
from pan_common.text.sentences import sentences
from pan_style.results import Analysis

MOST_AUTHORS = 5
SHORT_UNIT = 25
"""Words."""

CLEAR_CHANGE = 0.75


@dataclass(frozen=True, slots=True)
class Stretch:
    """Units are counted from 1."""

    author: int
    first: int
    last: int
    probability: float | None
    """Of a change just before it."""

    @property
    def span(self) -> str:
        return f"{self.first}-{self.last}" if self.last > self.first else f"{self.first}"

    @property
    def doubtful(self) -> bool:
        return self.probability is not None and self.probability < CLEAR_CHANGE


def find_stretches(analysis: Analysis) -> list[Stretch]:
    found: list[Stretch] = []
    for author, run in groupby(analysis.authors):
        before = found[-1].last if found else 0
        probability = analysis.probabilities[before - 1] if before else None
        found.append(Stretch(author, before + 1, before + len(list(run)), probability))
    return found


@dataclass(frozen=True, slots=True)
class Inspection:
    document: Document
    unit: str
    units: list[str]
    paragraphs: list[int]
    """The paragraph that each unit is in."""

    analysis: Analysis
    stretches: list[Stretch]
    limits: dict[str, str]

    @property
    def authors(self) -> int:
        return max(self.analysis.authors)

    @property
    def headline(self) -> str:
        size = counted(len(self.units), self.unit)
        if len(self.units) == 1:
            return f"Cannot tell from {size}"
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
    (analysis,) = detector.predict([units], max_authors=MOST_AUTHORS)
    stretches = find_stretches(analysis)
    found = reading_limits([document]) | _limits(unit, units, stretches)
    return Inspection(document, unit, units, paragraphs, analysis, stretches, found)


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
    return found
