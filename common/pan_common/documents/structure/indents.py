"""Block quotations that only their indent marks."""

import re
from collections import defaultdict
from collections.abc import Sequence

from pan_common.documents.lines import Block, Role

_CLEAR = 1.4  # times the size of the type, or characters
_ITEM = re.compile(r"[-*•·▪◦] |\(?\w{1,2}[.)] ")
_CITED = re.compile(r"\([^()]*\d[^()]*\)\.?$")


def indented_blocks(blocks: Sequence[Block]) -> set[int]:
    """Where a paragraph is one line, its indent may be a typist's habit, and pasted text with that habit is
    just what we are looking for. So there the text has to introduce the quotation, or cite its source."""
    edges = _left_edges(blocks)

    def indent(block: Block) -> float:
        return min((line.left - edges[line.column]) / line.size for line in block.lines)

    plain = (i for i, block in enumerate(blocks) if block.role is Role.TEXT and not _ITEM.match(block.text))
    candidates = [i for i in plain if blocks[i].styling.indented or indent(blocks[i]) >= _CLEAR]
    if not candidates:
        return set()
    first_lines = sum(
        block.styling.indented or block.lines[0].left - edges[block.lines[0].column] >= block.lines[0].size
        for block in blocks
    )
    indents_are_rare = first_lines <= len(blocks) / 2
    found: set[int] = set()
    for index in candidates:
        block, before = blocks[index], blocks[index - 1] if index else None
        if block.wrapped and not block.styling.indented:
            if block.lines[0].left > block.lines[1].left - block.lines[0].size / 2:  # an item hangs
                found.add(index)
        elif indents_are_rare and before:
            goes_on = index - 1 in found and abs(indent(block) - indent(before)) < 0.3
            if goes_on or before.text.endswith(":") or _CITED.search(block.text[-80:]):
                found.add(index)
    return found


def _left_edges(blocks: Sequence[Block]) -> dict[int, float]:
    """Of each column. A few lines may hang in the margin."""
    starts = defaultdict(list)
    for block in blocks:
        for line in block.lines:
            starts[line.column].append(line.left)
    return {column: sorted(lefts)[len(lefts) // 8] for column, lefts in starts.items()}
