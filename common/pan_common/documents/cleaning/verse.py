"""Finds verse, whose short lines would otherwise pass for headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pan_common.documents.lines import Block, Role
from pan_common.documents.shapes import LONGEST_HEADING, ends_sentence, is_numbered_heading, is_title

_FEWEST_WORDS = 4  # of a line that is evidence of verse; headings are often shorter
_NO_VERSE = re.compile(r"^[-*•·–] |[@|/\d]")


def verse_lines(blocks: Sequence[Block]) -> set[int]:
    """Stanzas that the file sets together, and runs in which most lines stop short of a sentence's end."""
    found: set[int] = set()
    for _, group in groupby(range(len(blocks)), lambda index: blocks[index].paragraph):
        stanza = list(group)
        is_short = len(stanza) > 1 and all(_could_be_verse(blocks[index]) for index in stanza)
        if is_short and sum(is_title(blocks[index].text) for index in stanza) < len(stanza) / 2:
            found.update(stanza)
    for run in _runs(blocks):
        texts = [blocks[index].text for index in run]
        unfinished = sum(not ends_sentence(text) and len(text.split()) >= _FEWEST_WORDS for text in texts)
        is_title_page = run.start < 3 and not any(text[-1] in ",.;:!?" for text in texts)
        if len(run) >= 3 and unfinished >= max(2, len(run) / 3) and not is_title_page:
            found.update(run)
    return found


def _could_be_verse(block: Block) -> bool:
    is_short = len(block.text) <= LONGEST_HEADING and not _NO_VERSE.search(block.text)
    return is_short and block.role in (Role.TEXT, Role.QUOTATION) and not is_numbered_heading(block.text)


def _runs(blocks: Sequence[Block]) -> Iterator[range]:
    """Of short lines, without the titles at either end."""
    for is_short, group in groupby(range(len(blocks)), lambda index: _could_be_verse(blocks[index])):
        if is_short and (plain := [index for index in group if not is_title(blocks[index].text)]):
            yield range(plain[0], plain[-1] + 1)
