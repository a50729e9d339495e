"""Verse among prose. `cleaning/verse.py` may keep any run of short lines; this must not take dialogue."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pan_common.documents.lines import Block, Line, Role

_LONGEST_LINE = 80
_FURTHEST_APART = 3  # blocks, between two in which a sentence runs over a line's end
_NO_VERSE = re.compile(r"^([*•·]|[—–-]|\w[.)]) |^—|[@|=\d]")
_RUNS_OVER = re.compile(r"[\w,;]$")
_STOPS = ".,;:!?…"
_OPENING_MARKS = "\"'“‘„«»(_"


def verse_blocks(blocks: Sequence[Block]) -> set[int]:
    """None in a book of verse."""
    lines = [line for block in blocks for line in block.lines]
    if _is_mostly_verse(lines):
        return set()
    widest = 0.75 * _width_of_prose(lines)
    found: set[int] = set()
    for is_short, run in groupby(range(len(blocks)), lambda index: _has_short_lines(blocks[index], widest)):
        if is_short:
            found.update(_poems(blocks, list(run)))
    return found


def _is_mostly_verse(lines: Sequence[Line]) -> bool:
    most = 0.6 * sum(len(line.text) for line in lines)
    short = [line.text for line in lines if len(line.text) <= _LONGEST_LINE and line.text[0].isalpha()]
    in_capitals = sum(len(text) for text in short if text[0].isupper())
    return in_capitals > most or sum(len(text) for text in short if text[-1] in _STOPS) > most


def _width_of_prose(lines: Sequence[Line]) -> float:
    """A quarter of the text is in lines that are at least so wide."""
    rest = sum(len(line.text) for line in lines) / 4
    for line in sorted(lines, key=lambda line: line.left - line.right):
        if (rest := rest - len(line.text)) <= 0:
            return line.right - line.left
    return 0


def _has_short_lines(block: Block, widest: float) -> bool:
    lines = block.lines
    if block.role is Role.LIST_ITEM or any(
        len(line.text) > _LONGEST_LINE or line.right - line.left > widest or _NO_VERSE.search(line.text)
        for line in lines
    ):
        return False
    # Prose in a narrower measure breaks anywhere.
    on_purpose = sum(
        line.text[-1] in _STOPS or following.text.lstrip(_OPENING_MARKS)[:1].isupper()
        for line, following in pairwise(lines)
    )
    return on_purpose >= 0.6 * (len(lines) - 1)


def _poems(blocks: Sequence[Block], run: list[int]) -> Iterator[int]:
    """A line of dialogue ends its sentence, and many a line of verse does not."""
    running_over = {index: count for index in run if (count := sum(map(_runs_over, blocks[index].lines)))}
    for _, group in groupby(run, lambda index: blocks[index].paragraph):
        stanza = list(group)
        ends = (stanza[0] - 1, stanza[-1] + 1)
        is_whole = all(
            blocks[i].paragraph != blocks[stanza[0]].paragraph for i in ends if 0 <= i < len(blocks)
        )
        size = sum(len(blocks[index].lines) for index in stanza)
        unfinished = sum(running_over.get(index, 0) for index in stanza)
        if is_whole and size > 1 and unfinished >= size / 4 and unfinished > _speeches(blocks, stanza):
            yield from stanza
    # Where each line is a paragraph, and on a page, nothing sets a stanza together.
    clusters: list[list[int]] = []
    for index in running_over:
        if not clusters or index - clusters[-1][-1] > _FURTHEST_APART:
            clusters.append([])
        clusters[-1].append(index)
    for cluster in clusters:
        last = min(cluster[-1] + _runs_over(blocks[cluster[-1]].lines[-1]), run[-1])
        poem = range(cluster[0], last + 1)
        if sum(running_over[index] for index in cluster) > 1 + _speeches(blocks, poem):
            yield from poem


def _speeches(blocks: Sequence[Block], indices: Sequence[int]) -> int:
    """A quoted poem, too, may open with a quotation mark."""
    return sum(blocks[index].text[0] in _OPENING_MARKS for index in indices[1:])


def _runs_over(line: Line) -> bool:
    return (
        line.text.count(" ") >= 2
        and bool(_RUNS_OVER.search(line.text[-1]))
        and not (line.text[-1].isalpha() and line.text.istitle())
    )
