"""Finds verse, whose short lines would otherwise pass for headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pan_common.documents.lines import Block, Role
from pan_common.documents.shapes import (
    LONGEST_HEADING,
    ends_sentence,
    in_capitals,
    is_numbered_heading,
    is_title,
)

_FEWEST_WORDS = 4  # of a line that is evidence of verse; headings are often shorter
_LINES_OF_A_LONG_POEM = 100
_WORDS_AND_NUMBERS = re.compile(r"(?:(?:[^\W\d_]++(?:['’-][^\W\d_]++)?|\d{1,4})[,;.!?]?(?: |$)){5,}+")
_YEAR = re.compile(r" \d+")
_NO_VERSE = re.compile(r"^[-*•·–] |[@|/\d]")


def verse_lines(blocks: Sequence[Block]) -> set[int]:
    """Stanzas that the file sets together, and runs in which most lines stop short of a sentence's end."""
    found = set(_lines_of_a_long_poem(blocks)) if _is_a_long_poem(blocks) else set()
    short = {index for index, block in enumerate(blocks) if _could_be_verse(block)}
    titles = {index for index in short if is_title(blocks[index].text)}
    for _, group in groupby(range(len(blocks)), lambda index: blocks[index].paragraph):
        stanza = set(group)
        if len(stanza) > 1 and stanza <= short and len(stanza & titles) < len(stanza) / 2:
            found |= stanza
    for run in _runs(len(blocks), short, titles):
        texts = [blocks[index].text for index in run]
        unfinished = sum(not ends_sentence(text) and len(text.split()) >= _FEWEST_WORDS for text in texts)
        is_title_page = run.start < 3 and not any(text[-1] in ",.;:!?" for text in texts)
        if len(run) >= 3 and unfinished >= max(2, len(run) / 3) and not is_title_page:
            found.update(run)
    return found


def _is_a_long_poem(blocks: Sequence[Block]) -> bool:
    """Its lines are short, and unlike those of wrapped prose they stop where there is room to go on."""
    lines = [line for block in blocks for line in block.lines]
    in_long_lines = sum(len(line.text) for line in lines if len(line.text) > LONGEST_HEADING)
    if len(lines) < _LINES_OF_A_LONG_POEM or in_long_lines > sum(len(line.text) for line in lines) / 20:
        return False
    margin = sorted(line.right for line in lines)[len(lines) * 49 // 50]
    unfinished = [(line, following) for line, following in pairwise(lines) if not ends_sentence(line.text)]
    with_room = sum(line.right + following.first_word <= margin for line, following in unfinished)
    return len(unfinished) > len(lines) / 5 and with_room > 0.6 * len(unfinished)


def _lines_of_a_long_poem(blocks: Sequence[Block]) -> Iterator[int]:
    """All but its titles, which stand alone between stanzas or show by their capitals."""
    sizes = Counter(line.paragraph for block in blocks for line in block.lines)
    has_stanzas = len(sizes) < sizes.total() / 2
    for index, block in enumerate(blocks):
        text, follows_a_stop = block.text, index == 0 or ends_sentence(blocks[index - 1].text)
        is_alone = has_stanzas and sizes[block.paragraph] == 1
        is_titled = follows_a_stop and text[0].isupper() and is_title(text)
        if not (is_alone or is_titled or in_capitals(text) or is_numbered_heading(text)):
            yield index


def _could_be_verse(block: Block) -> bool:
    text = block.text
    is_short = len(text) <= LONGEST_HEADING and (not _NO_VERSE.search(text) or _has_a_number_in_passing(text))
    return is_short and block.role in (Role.TEXT, Role.QUOTATION) and not is_numbered_heading(text)


def _has_a_number_in_passing(text: str) -> bool:
    return _WORDS_AND_NUMBERS.fullmatch(text) is not None and not is_title(_YEAR.sub("", text))


def _runs(count: int, short: set[int], titles: set[int]) -> Iterator[range]:
    """Of short lines, without the titles at either end."""
    for is_short, group in groupby(range(count), short.__contains__):
        if is_short and (plain := [index for index in group if index not in titles]):
            yield range(plain[0], plain[-1] + 1)
