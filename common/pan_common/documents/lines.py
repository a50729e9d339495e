"""What every reader yields: lines, with what the file says of their place and their role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from pan_common.documents.document import Aside
from pan_common.documents.shapes import tidy

SOFT_HYPHEN = "\xad"


class Role(Enum):
    TEXT = auto()
    HEADING = auto()
    LIST_ITEM = auto()
    QUOTATION = auto()
    SPEECH = auto()
    """What somebody says, which is no heading whatever it looks like."""


class Styling(NamedTuple):
    """What a file's styles say of a paragraph. Unlike a role, it has no bearing on which text is read."""

    aside: Aside | None = None
    indented: bool = False


PLAIN = Styling()


class Paragraph(NamedTuple):
    text: str
    """With its line breaks and indents."""

    role: Role = Role.TEXT
    styling: Styling = PLAIN


@dataclass(frozen=True, slots=True)
class Line:
    """Measures are in characters and rows, or in points for a PDF."""

    text: str
    left: float
    right: float
    first_word: float
    """The room that its first word would have needed on the line before."""

    top: float
    size: float = 1
    column: int = 0
    role: Role = Role.TEXT
    paragraph: int = 0
    """Lines that the file sets together have the same number."""

    styling: Styling = PLAIN
    page: int | None = None
    heading_above: str = ""
    """One at the top of the page, which was taken off with the running heads."""


class Block(NamedTuple):
    """One line, or several that were wrapped."""

    text: str
    role: Role
    paragraph: int
    lines: Sequence[Line]

    @property
    def wrapped(self) -> bool:
        return len(self.lines) > 1

    @property
    def styling(self) -> Styling:
        return self.lines[0].styling


def lines_of(paragraphs: Iterable[Paragraph], rows_between: int) -> list[Line]:
    """As they would stand in a text file."""
    lines, row, number = [], 0, 0
    for paragraph in paragraphs:
        role, styling = paragraph.role, paragraph.styling
        for raw in paragraph.text.splitlines() or [""]:
            if text := tidy(raw):
                raw = raw.expandtabs(4).rstrip()
                text += SOFT_HYPHEN * raw.endswith(SOFT_HYPHEN)  # it joins the next line
                left, first_word = len(raw) - len(raw.lstrip()), len(text.partition(" ")[0]) + 1
                lines.append(
                    Line(text, left, len(raw), first_word, row, role=role, paragraph=number, styling=styling)
                )
            else:
                number += 1
            row += 1
        row, number = row + rows_between, number + 1
    return lines
