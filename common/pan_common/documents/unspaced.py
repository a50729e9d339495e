"""Paragraphs of Chinese or Japanese that were cut to a width. No capital or space shows where one goes on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, median_low

from pan_common.documents.lines import Line
from pan_common.documents.shapes import UNSPACED, ends_sentence, is_dialogue

_WIDE = re.compile(f"[{UNSPACED}]")
_STOP_WITHIN = re.compile("[。．！？，、].")
_LATIN_WORD = re.compile("[!-~]+")
_NARROWEST = 10  # characters
_SLACK = 2.5  # characters, by which a line is cut short so that the next does not begin with punctuation


def _in_characters(line: Line) -> float:
    return line.right / line.size


def _in_columns(line: Line) -> float:
    """In an editor a Latin letter is half as wide."""
    return line.right - sum(map(str.isascii, line.text)) / 2


@dataclass(frozen=True, slots=True)
class Grid:
    width_of: Callable[[Line], float]
    edge: float
    margin: float
    pitch: float

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Grid | None":
        """Lines that stop inside a clause show the margin, if they agree. Verse stops between clauses."""
        cut = [(line, following) for line, following in pairwise(lines) if _is_cut(line.text)]
        if not cut or len(cut) < len(lines) / 6:
            return None
        if not any(_STOP_WITHIN.search(line.text) for line, _ in cut):
            return None
        pitch = median_low(abs(following.top - line.top) for line, following in cut)
        edge = median_low(following.left for _, following in cut)
        measures = (_in_characters, _in_columns) if lines[0].size == 1 else (_in_characters,)
        grids = (cls(measure, edge, median(measure(line) for line, _ in cut), pitch) for measure in measures)
        grid = min(grids, key=lambda grid: sum(abs(grid._room(line)) for line, _ in cut))
        full = sum(grid._is_full(*pair) for pair in cut)
        too_long = sum(grid._room(line) < -2 * _SLACK for line in lines)
        return grid if full >= 0.75 * len(cut) and too_long <= len(cut) / 10 else None

    def ends_block(self, line: Line, following: Line) -> bool:
        if not self._is_full(line, following):
            return True
        if following.left - self.edge > 0.8 * following.size:
            return ends_sentence(line.text) or is_dialogue(line.text) or following.left > line.left
        is_below_gap = line.column == following.column and following.top - line.top > 1.2 * self.pitch
        opens_speech = following.text[0] in "「『"  # which Japanese does not indent
        return (is_below_gap or opens_speech) and (ends_sentence(line.text) or is_dialogue(line.text))

    def _room(self, line: Line) -> float:
        return self.margin - self.width_of(line)

    def _is_full(self, line: Line, following: Line) -> bool:
        moved_down = len(word[0]) if (word := _LATIN_WORD.match(following.text)) else 0
        return -2 * _SLACK <= self._room(line) <= _SLACK + moved_down


def gap_between(line: str, following: str) -> str:
    """A space only between words in Latin letters."""
    sides = line[-1] + following[0]
    return " " if sides.isascii() and not sides.isdigit() else ""


def _is_cut(text: str) -> bool:
    if text.isascii() or len(text) < _NARROWEST or not text[-1].isalnum():
        return False
    return len(_WIDE.findall(text[:200])) > len(text[:200]) / 3
