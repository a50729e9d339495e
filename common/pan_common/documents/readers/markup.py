"""From a tree of HTML or XML to paragraphs. Each format says what its elements are."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from lxml import etree

from pan_common.documents import sizes
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import PLAIN, Paragraph, Role, Styling
from pan_common.documents.readers.source import Source
from pan_common.documents.shapes import LONGEST_HEADING, is_code
from pan_common.io import limits

Element: TypeAlias = etree._Element

_FEWEST_WORDS_OF_PROSE = 20  # in a table's cell
_SPACE = re.compile(r"[ \t\r\n]+")


class Special(Enum):
    INLINE = auto()
    CELL = auto()
    PREFORMATTED = auto()


Meaning = Special | Role | Omission | str
"""A role makes a paragraph, an omission is counted and left out, and a plain string replaces the element."""


def elements_in(markup: bytes) -> int:
    """Counted before parsing, which for millions of them takes minutes."""
    return markup.count(b"<") - markup.count(b"</")


def parse_xml(source: Source, content: bytes) -> Element:
    """No other file is read: entities stay as they are. An id that is used twice is no fault."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, recover=True)
    root = etree.fromstring(content, parser)
    for error in parser.error_log:
        if error.level_name == "FATAL" or error.type_name == "NS_ERR_UNDEFINED_NAMESPACE":
            cause = f"{error.message.strip()}, in line {error.line}"
            raise source.too_deep() if "depth" in error.message else source.damaged(cause)
    check_paragraphs(source, root)
    return root


def check_paragraphs(source: Source, root: Element) -> None:
    """The empty ones too."""
    limits.check(sum(1 for _ in root.iter("{*}p")), sizes.MAX_LINES, "paragraphs", source.path)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str | None:
    """In whatever namespace."""
    items = () if element is None else element.items()
    return next((str(value) for key, value in items if str(key).rpartition("}")[2] == name), None)


def prose_of_cell(paragraphs: Sequence[Paragraph], left_out: LeftOut) -> Sequence[Paragraph]:
    """A form may hold an essay in a table. Labels and figures are left out."""
    text = " ".join(paragraph.text for paragraph in paragraphs)
    words = sum(any(map(str.isalpha, word)) for word in text.split())
    if words >= _FEWEST_WORDS_OF_PROSE and re.search(r"[^\W\d]{2}[.!?…]", text):
        return paragraphs
    left_out.add(Omission.TABLES, text)
    return []


def _without_stray_breaks(text: str) -> str:
    """One or two in mid-sentence. More are wrapping, which `layout` undoes."""
    first, *rest = text.split("\n")
    runs_on = all(line.lstrip()[:1].islower() for line in rest)
    return " ".join([first, *rest]) if len(rest) <= 2 and runs_on and len(text) > LONGEST_HEADING else text


@dataclass
class Walker:
    meaning: Callable[[Element], Meaning]
    styling: Callable[[Element], Styling]
    """Of an element that makes a paragraph. A plain one has that of the element around it."""

    left_out: LeftOut
    mixed_content: bool = True
    """Whether text stands between elements. In Word's it does not, and only an end tag ends a paragraph."""

    def paragraphs(self, root: Element, role: Role = Role.TEXT) -> list[Paragraph]:
        found: list[Paragraph] = []
        pieces: list[str] = []
        stylings = [PLAIN]

        def end_paragraph(role: Role) -> None:
            text = _without_stray_breaks("".join(pieces))
            if text.strip() or not self.mixed_content:  # typists part paragraphs with empty ones
                found.append(Paragraph(text, role, stylings[-1]))
            pieces.clear()

        def add(text: str | None) -> None:
            if text and self.mixed_content:
                at_line_start = not pieces or pieces[-1].endswith(("\n", " "))
                pieces.extend(
                    filter(None, [_SPACE.sub(" ", text.lstrip(" \t\r\n") if at_line_start else text)])
                )

        def walk(parent: Element, role: Role) -> None:
            add(parent.text)
            for element in parent:
                meaning = self.meaning(element) if local_name(element) else ""  # a comment has no name
                if meaning is Special.INLINE:
                    walk(element, role)
                elif isinstance(meaning, Omission):
                    self.leave_out(element, meaning)
                elif isinstance(meaning, str):
                    pieces.extend(filter(None, [meaning]))
                else:
                    if self.mixed_content:
                        end_paragraph(role)
                    if isinstance(meaning, Role):
                        own = role if meaning is Role.TEXT or role is Role.QUOTATION else meaning
                        styling = self.styling(element)
                        stylings.append(stylings[-1] if styling == PLAIN else styling)
                        walk(element, own)
                        end_paragraph(own)
                        stylings.pop()
                    else:
                        found.extend(self._set_apart(element, meaning, role))
                add(element.tail)

        walk(root, role)
        end_paragraph(role)
        return found

    def leave_out(self, element: Element, reason: Omission) -> None:
        self.left_out.add(reason, " ".join(paragraph.text for paragraph in self.paragraphs(element)))

    def _set_apart(self, element: Element, kind: Special, role: Role) -> Sequence[Paragraph]:
        if kind is Special.CELL:
            return prose_of_cell(self.paragraphs(element, role), self.left_out)
        text = "".join(map(str, element.itertext()))
        if any(local_name(child) == "code" for child in element) or is_code(re.sub(r"(?m)^>+", "", text)):
            self.left_out.add(Omission.CODE, text)
            return []
        return [Paragraph(text, role)]
