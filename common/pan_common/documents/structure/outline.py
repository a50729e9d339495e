"""Divides a document's paragraphs into sections, each under its heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pan_common.documents.document import Place
from pan_common.documents.lines import Block, Role
from pan_common.documents.shapes import LONGEST_HEADING, is_heading, is_title
from pan_common.documents.structure import names
from pan_common.documents.structure.formulas import is_formula
from pan_common.io.display import opening

_NO_HEADING = re.compile(r"^[\W_]|[,;—–-]$|(\. ?){3}|[@=]")
_SOURCE = re.compile(r"(?:[—–―~]|--?) ?[^\W\da-zа-я][^!?…]{2,90}")


@dataclass
class Section:
    heading: str | None
    paragraphs: list[int] = field(default_factory=list)
    """Their indices among the document's."""

    heading_is_kept: bool = False
    """It passed for prose, and is the first of the paragraphs."""

    source: str = ""
    """A line such as "— Woolf" that was left out after the first paragraph."""


def sections_of(blocks: Sequence[Block], kept: Sequence[Block]) -> list[Section]:
    """`kept` are those of the blocks that became paragraphs."""
    sections, count = [Section(None)], 0
    marks_headings = sum(block.role is Role.HEADING for block in blocks) > 1
    for before, block in zip([None, *blocks], blocks, strict=False):
        if above := block.lines[0].heading_above:
            sections.append(Section(above))
        is_kept, last = count < len(kept) and block is kept[count], sections[-1]
        if _passed_for_prose(block) if is_kept else _is_heading(block, marks_headings):
            goes_on = before is not None and not last.paragraphs and _goes_on(last.heading, before, block)
            sections.append(Section(f"{last.heading} {block.text}" if goes_on else block.text, [], is_kept))
        elif not is_kept and len(last.paragraphs) == 1 and is_source(block.text):
            last.source = block.text
        if is_kept:
            sections[-1].paragraphs.append(count)
            count += 1
    return [section for section in sections if section.paragraphs]


def places_of(kept: Sequence[Block], sections: Sequence[Section]) -> list[Place]:
    return [
        Place(kept[index].lines[0].page, section.heading and opening(section.heading, 2 * LONGEST_HEADING))
        for section in sections
        for index in section.paragraphs
    ]


def is_source(text: str) -> bool:
    """The line under a quotation that says whose it is."""
    return _SOURCE.fullmatch(text) is not None


def _passed_for_prose(block: Block) -> bool:
    text = block.text
    if len(text) > 2 * LONGEST_HEADING or block.role is not Role.TEXT:
        return False
    is_a_word_of_thanks = text.lower().removesuffix(".").endswith(("thanks", "dank"))
    return names.is_numbered(text) or (names.section_named(text) is not None and not is_a_word_of_thanks)


def _is_heading(block: Block, marks_headings: bool) -> bool:
    """Of the short lines that were left out, many are items, captions or a quotation's source."""
    text = block.text
    if block.role is Role.HEADING:
        return any(map(str.isalnum, text))
    if block.role is Role.QUOTATION or block.styling.aside or not is_heading(text):
        return False
    if names.section_named(text) or names.is_numbered(text) or names.is_chapter_number(text):
        return True
    if block.role is Role.LIST_ITEM or text[0].islower() or _NO_HEADING.search(text):
        return False
    if sum(map(str.isalpha, text)) < len(text) / 2 or names.is_caption(text) or is_formula(text):
        return False
    return is_title(text) or not marks_headings


def _goes_on(heading: str | None, before: Block, block: Block) -> bool:
    """A chapter's title follows its number, and on a page a long heading takes several lines."""
    if not heading or len(heading) > LONGEST_HEADING or names.section_named(block.text):
        return False
    if names.is_numbered(block.text) or block.text[0].isdigit():
        return False
    above, line = before.lines[-1], block.lines[0]
    is_wrapped = line.page and above.size == line.size and 0 < line.top - above.top < 1.5 * line.size
    return bool(is_wrapped and block.role is Role.HEADING) or names.is_chapter_number(heading)
