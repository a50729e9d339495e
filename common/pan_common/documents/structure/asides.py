"""Tells which paragraphs are shown with a document, but say nothing of its author's style."""

import re
from collections import Counter
from collections.abc import Sequence

from pan_common.documents.document import Aside
from pan_common.documents.lines import Block, Role
from pan_common.documents.structure import names
from pan_common.documents.structure.formulas import is_formula
from pan_common.documents.structure.indents import indented_blocks
from pan_common.documents.structure.outline import Section, is_source
from pan_common.documents.structure.poems import verse_blocks

# Characters. Anything longer is a chapter of that name, or runs on into text that has no heading.
_LONGEST = {Aside.ACKNOWLEDGEMENTS: 12_000, Aside.DEDICATION: 2_000, Aside.DECLARATION: 3_000}
_LONGEST_CAPTION, _LONGEST_EPIGRAPH = 1_000, 500
_IN_QUOTES = re.compile(r"[\"“„«‘'].*[\"”“»’']\.?")
_WITH_SOURCE = re.compile(rf"{_IN_QUOTES.pattern} ?([—–―]|--?) ?[^\W\da-zа-я][\w.]*[^!?\"”»]{{2,80}}")


def asides_of(blocks: Sequence[Block], sections: Sequence[Section]) -> list[Aside | None]:
    kinds = [_by_itself(block) for block in blocks]
    indented = indented_blocks(blocks)
    for section in sections:
        if names.opens_with_abstract(section.heading or ""):  # a paper indents its abstract
            indented.difference_update(section.paragraphs)
    for index in indented:
        if not names.opens_with_abstract(blocks[index].text):
            kinds[index] = kinds[index] or Aside.QUOTATION
    for index in verse_blocks(blocks):
        if kinds[index] in (None, Aside.QUOTATION):
            kinds[index] = Aside.VERSE
    for section in sections:
        _mark_section(section, blocks, kinds)
    kinds = _without_the_main_text(blocks, kinds)
    for section in sections:
        _mark_epigraph(section, blocks, kinds)
    return kinds if None in kinds else [None] * len(kinds)


def _by_itself(block: Block) -> Aside | None:
    text = block.text
    if block.styling.aside or block.role is Role.QUOTATION:
        return block.styling.aside or Aside.QUOTATION
    if len(text) <= _LONGEST_CAPTION and names.is_caption(text):
        return Aside.CAPTION
    if names.opens_with_thanks(text):
        return Aside.ACKNOWLEDGEMENTS
    return Aside.FORMULA if is_formula(text) else None


def _mark_section(section: Section, blocks: Sequence[Block], kinds: list[Aside | None]) -> None:
    kind = names.section_named(section.heading or "")
    if kind and sum(len(blocks[index].text) for index in section.paragraphs) <= _LONGEST[kind]:
        for index in section.paragraphs:
            kinds[index] = kind
    if section.heading_is_kept:
        kinds[section.paragraphs[0]] = Aside.HEADING


def _without_the_main_text(blocks: Sequence[Block], kinds: list[Aside | None]) -> list[Aside | None]:
    """What most of a document consists of is its author's own text."""
    sizes: Counter[Aside | None] = Counter()
    for block, kind in zip(blocks, kinds, strict=True):
        sizes[kind] += len(block.text)
    own = {kind for kind, size in sizes.items() if size > sizes.total() / 2}
    return [None if kind in own else kind for kind in kinds]


def _mark_epigraph(section: Section, blocks: Sequence[Block], kinds: list[Aside | None]) -> None:
    """A short quotation with which a section opens, and the line that names its source."""
    indices = section.paragraphs[section.heading_is_kept :]
    if len(indices) < 2 or len(text := blocks[indices[0]].text) > _LONGEST_EPIGRAPH:
        return
    first, second = indices[:2]
    if kinds[first] not in (None, Aside.QUOTATION, Aside.EPIGRAPH):
        return
    # In several languages a dash also opens a line of dialogue.
    is_quoted = kinds[first] is not None or _IN_QUOTES.fullmatch(text)
    has_source = _WITH_SOURCE.fullmatch(text) or (section.source and not is_source(text))
    if is_quoted and is_source(blocks[second].text):
        kinds[first] = kinds[second] = Aside.EPIGRAPH
    elif (kinds[first] and not kinds[second]) or has_source:
        kinds[first] = Aside.EPIGRAPH
