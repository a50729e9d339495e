"""Lists of references, wherever they stand."""

import re
from collections.abc import Sequence

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Block, Role
from pan_common.documents.shapes import (
    LONGEST_HEADING,
    ends_sentence,
    is_heading,
    is_numbered_heading,
    names_references,
)

_YEAR = re.compile(r"\b(1[5-9]|20)\d\d|\bn\.d\.")
_ENTRY = re.compile(
    r"^\[\w{1,12}\] |^\d{1,3}\.? \w+,? [A-Z]{1,2}\b|^[A-Z][\w'’ -]{1,30}, [A-Z]\w*( [A-Z]\w*)?\."
    r"|^.{0,120}\(\d{4}[a-z]?\)\. |^[-—_]{3}|\bdoi\b|\bpp?\. ?\d|\bRetrieved\b"
)
_LONGEST_USUAL_ENTRY = 400
_NAMES_AND_NUMBERS = 0.3  # of an entry's words; prose has about a third as many


def without_references(blocks: Sequence[Block], left_out: LeftOut) -> list[Block]:
    """A list runs from its title to the next heading, or to the next full paragraph of prose."""
    kept, in_list = [], False
    for block in blocks:
        text = block.text
        if names_references(text):
            in_list = True
        elif block.role is Role.HEADING or is_numbered_heading(text):
            in_list = False
        elif in_list and not _is_entry(text):
            in_list = not is_heading(text) and len(text) < 2 * LONGEST_HEADING
            kept.append(block)
            continue
        if in_list:
            left_out.add(Omission.REFERENCES, text)
        else:
            kept.append(block)
    return kept


def _is_entry(text: str) -> bool:
    is_cited, is_dated, words = _ENTRY.search(text), _YEAR.search(text), text.split()
    if is_cited and len(text) <= _LONGEST_USUAL_ENTRY:
        return True
    share = sum(not word.lstrip("(“\"'")[:1].islower() for word in words) / len(words)
    return bool(is_cited or is_dated) and (share > _NAMES_AND_NUMBERS or not ends_sentence(text))
