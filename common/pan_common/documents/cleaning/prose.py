"""Tells an author's running prose from headings, contents and rows of figures."""

import re
from collections.abc import Sequence
from itertools import islice

from pan_common.documents.cleaning.greetings import greetings_and_sign_offs
from pan_common.documents.cleaning.references import without_references
from pan_common.documents.cleaning.verse import verse_lines
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Block, Role
from pan_common.documents.shapes import LONGEST_HEADING, ends_sentence, is_dialogue, is_heading, is_title

_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_LEADER = re.compile(r"(\. ?){5}\w{1,5}$")
# Before or in a speech.
_BREAKS_OFF = re.compile("[，、،―]$|[—–-] ?[«»“]$")


def prose(blocks: Sequence[Block], left_out: LeftOut) -> list[Block]:
    blocks = without_references([block for block in blocks if _keep_if_words(block, left_out)], left_out)
    spared = verse_lines(blocks) | greetings_and_sign_offs(blocks)
    marked = {index for index, block in enumerate(blocks) if _is_marked_heading(block)}
    unmarked = [index for index in range(len(blocks)) if index not in marked]
    headings = {index for index in unmarked if index not in spared and _looks_like_heading(blocks[index])}
    if sum(len(blocks[i].text) for i in headings) > sum(len(blocks[i].text) for i in unmarked) / 2:
        headings = set()  # chat and notes look like headings throughout
    for index in sorted(marked | headings):
        left_out.add(Omission.HEADINGS, blocks[index].text)
    return [blocks[index] for index in unmarked if index not in headings]


def _is_marked_heading(block: Block) -> bool:
    """A long one that ends like a sentence is a paragraph in the wrong style, or one above a rule."""
    return block.role is Role.HEADING and not (
        len(block.text) > LONGEST_HEADING and ends_sentence(block.text)
    )


def _looks_like_heading(block: Block) -> bool:
    text = block.text
    if block.role is Role.SPEECH or _BREAKS_OFF.search(text[-3:]):
        return False
    return is_heading(text) and (not block.wrapped or is_title(text))


def _keep_if_words(block: Block, left_out: LeftOut) -> bool:
    text = block.text
    if _LEADER.search(text[-20:]):
        left_out.add(Omission.HEADINGS, text)
    elif (
        block.role in (Role.HEADING, Role.SPEECH)
        or _is_a_third_letters(text)
        or is_dialogue(text)  # a silence is all punctuation
    ):
        return True
    elif any(map(str.isalnum, text)):  # not a rule
        left_out.add(Omission.TABLES, text)
    return False


def _is_a_third_letters(text: str) -> bool:
    """Or rather more. Those of ASCII are far quicker to count, and mostly enough."""
    if len(text.encode("ascii", "ignore").translate(None, _NO_LETTERS)) > len(text) // 3:
        return True
    letters = filter(str.isalpha, text)
    return any(islice(letters, len(text) // 3, None))
