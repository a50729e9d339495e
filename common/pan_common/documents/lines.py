"""What every reader yields: lines, with what the file says of their place and their role."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from pan_common.documents.shapes import tidy


class Role(Enum):
    TEXT = auto()
    HEADING = auto()
    LIST_ITEM = auto()
    QUOTATION = auto()


class Paragraph(NamedTuple):
    text: str
    """With its line breaks and indents."""

    role: Role = Role.TEXT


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


class Block(NamedTuple):
    """One line, or several that were wrapped."""

    text: str
    role: Role
    paragraph: int
    wrapped: bool


def lines_of(paragraphs: Iterable[Paragraph], rows_between: int) -> list[Line]:
    """As they would stand in a text file."""
    lines, row, number = [], 0, 0
    for paragraph in paragraphs:
        for raw in paragraph.text.splitlines() or [""]:
            if text := tidy(raw):
                raw = raw.expandtabs(4).rstrip()
                left, first_word = len(raw) - len(raw.lstrip()), len(text.partition(" ")[0]) + 1
                lines.append(
                    Line(text, left, len(raw), first_word, row, role=paragraph.role, paragraph=number)
                )
            else:
                number += 1
            row += 1
        row, number = row + rows_between, number + 1
    return lines
