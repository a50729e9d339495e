"""A document's analysis as a reader wants it: stretches by author, and what limits the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pan_common.documents import Document
from pan_common.documents.document import Aside, Place
from pan_common.io.display import counted, opening
from pan_common.io.inputs import some_of
from pan_style.inspection.answer import Answer, Naming
from pan_style.results import Analysis

CLEAR_CHANGE = 0.75
_COLOURS = 8
_SELDOM_MISSED = 0.2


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
    naming: Naming | None = None

    @property
    def label(self) -> str:
        return f"Author {self.author}" + (f": {self.naming}" if self.naming else "")

    @property
    def colour(self) -> int:
        return (self.author - 1) % _COLOURS + 1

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


def find_stretches(
    analysis: Analysis, places: Sequence[Place] = (), namings: Sequence[Naming] = ()
) -> list[Stretch]:
    """`places` are those of the units, and `namings` those of the authors."""
    found: list[Stretch] = []
    for author, run in groupby(analysis.authors):
        before = found[-1].last if found else 0
        probability = analysis.probabilities[before - 1] if before else None
        page, heading = places[before] if places else Place()
        found.append(Stretch(author, before + 1, before + len(list(run)), probability, page, heading))
    return [replace(stretch, naming=namings[stretch.author - 1]) for stretch in found] if namings else found


@dataclass(frozen=True, slots=True)
class Inspection:
    document: Document
    unit: str
    units: list[str]
    paragraphs: list[int]
    """The paragraph that each unit is in."""

    asides: list[Aside | None]
    """For each unit."""

    answer: Answer
    stretches: list[Stretch]
    limits: dict[str, str]

    @property
    def authors(self) -> int:
        return max(self.analysis.authors)

    @property
    def analysis(self) -> Analysis:
        return self.answer.analysis

    @property
    def cannot_tell(self) -> bool:
        return self.answer.similarity is None

    @property
    def would_show_a_second_author(self) -> bool:
        """One who wrote a third of it, by the trials."""
        shortest = self.answer.error_rates and self.answer.error_rates.shortest_found(_SELDOM_MISSED)
        judged = sum(len(text) for text, aside in zip(self.units, self.asides, strict=True) if not aside)
        return bool(shortest and judged >= 3 * shortest)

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
        changes = counted(len(self.stretches) - 1, "change")
        if "authors_given" in self.limits:
            return f"{counted(self.authors, 'author')}, as given: {changes} in {size}"
        if self.authors == 1 and self.would_show_a_second_author:
            return f"One author: no change of style found in {size}"
        if self.authors == 1:
            return f"No change found in {size}"
        return f"{self.authors} authors suggested: {changes} of style in {size}"
