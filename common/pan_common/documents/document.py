"""A document as it was read, with an account of what was left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pan_common.io.display import counted, percent
from pan_common.io.inputs import some_of


class Omission(StrEnum):
    """Why text was left out. The values are keys in `--json`."""

    QUOTED_MAIL = "quoted_mail"
    SIGNATURES = "signatures"
    BOILERPLATE = "boilerplate"
    REFERENCES = "references"
    TABLES = "tables"
    HIDDEN = "hidden_text"
    NOTES = "notes"
    CODE = "code"
    HEADINGS = "headings"
    MARGINS = "margins"
    SPEAKERS = "speakers"


class Aside(StrEnum):
    """Why a paragraph says nothing of its document's author. The values are given in `--json`."""

    QUOTATION = "quotation"
    VERSE = "verse"
    EPIGRAPH = "epigraph"
    ACKNOWLEDGEMENTS = "acknowledgements"
    DEDICATION = "dedication"
    DECLARATION = "declaration"
    CAPTION = "caption"
    FORMULA = "formula"
    HEADING = "heading"
    OTHER_LANGUAGE = "other language"
    KNOWN_TEXT = "known text"


class Place(NamedTuple):
    page: int | None = None
    """On which a paragraph begins, counted from the file's first."""

    heading: str | None = None
    """The nearest above it."""


_IN_WORDS = {
    Omission.QUOTED_MAIL: "quoted mail",
    Omission.HIDDEN: "hidden or deleted text",
    Omission.NOTES: "notes, captions and text boxes",
    Omission.CODE: "code and formulas",
    Omission.HEADINGS: "headings and contents",
    Omission.MARGINS: "running heads, numbers and stamps",
    Omission.SPEAKERS: "speakers' names and stage directions",
}


@dataclass
class LeftOut:
    characters: dict[Omission, int] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    """Parts whose text cannot be counted, such as "2 attachments"."""

    def add(self, reason: Omission, text: str) -> None:
        if size := len(" ".join(text.split())):
            self.characters[reason] = self.characters.get(reason, 0) + size

    def __bool__(self) -> bool:
        return bool(self.characters or self.unread)

    def __str__(self) -> str:
        largest_first = sorted(self.characters.items(), key=lambda item: -item[1])
        parts = [
            f"{_IN_WORDS.get(reason, reason)} ({counted(n, 'character')})" for reason, n in largest_first
        ]
        return "; ".join(parts + self.unread)


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    paragraphs: list[str]
    left_out: LeftOut = field(default_factory=LeftOut)
    disguised_words: int = 0
    """How many had look-alike letters or invisible joiners, which the paragraphs no longer have."""

    asides: list[Aside | None] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    """Both have an entry for each paragraph, or are empty if the structure was not read."""

    @property
    def text(self) -> str:
        return "\n".join(self.paragraphs)

    @property
    def left_out_share(self) -> float:
        omitted = sum(self.left_out.characters.values())
        return omitted / max(omitted + sum(map(len, self.paragraphs)), 1)

    @property
    def is_mostly_left_out(self) -> bool:
        return self.left_out_share > 0.5

    @property
    def account(self) -> str:
        """Empty if nothing was left out."""
        share = f", {percent(self.left_out_share)} of its text" if self.left_out.characters else ""
        return f"Left out of {self.name}{share}: {self.left_out}." if self.left_out else ""

    @property
    def account_as_json(self) -> dict[str, object]:
        return {"file": self.name, "read": sum(map(len, self.paragraphs)), **asdict(self.left_out)}


def reading_limits(documents: Sequence[Document]) -> dict[str, str]:
    """What the reading of these documents adds to an answer's limits."""
    mostly_left_out = [d.name for d in documents if d.is_mostly_left_out]
    disguised = [(d.name, d.disguised_words) for d in documents if d.disguised_words]
    return reading_limits_in_words(mostly_left_out, disguised, "--show-text", len(documents))


def reading_limits_in_words(
    mostly_left_out: Sequence[str], disguised: Sequence[tuple[str, int]], shown_by: str, most_names: int = 6
) -> dict[str, str]:
    """`disguised` are names with their numbers of such words."""
    found = {}
    if names := some_of(mostly_left_out, most_names):
        found["mostly_left_out"] = (
            f"Most of the text of {names} was left out. {shown_by} prints what was read."
        )
    if words := some_of([f"{counted(count, 'word')} of {name}" for name, count in disguised], most_names):
        found["mixed_scripts"] = (
            f"Look-alike letters from another script, or invisible joiners, were taken out of "
            f"{words}. They can come from a scan or a keyboard, or be meant to defeat a check."
        )
    return found
