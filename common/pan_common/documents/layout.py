"""Finds paragraphs among lines that an editor or a typesetter has wrapped."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pan_common.documents.prose import ends_sentence, is_heading

_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True, slots=True)
class Line:
    """Measures are in characters and rows for plain text, and in points for a PDF."""

    text: str
    left: float
    right: float
    first_word: float
    """The room that its first word would have needed on the line before."""

    top: float
    size: float = 1
    column: int = 0


@dataclass(frozen=True, slots=True)
class _Setting:
    margin: float
    pitch: float


def join_lines(lines: Sequence[Line]) -> list[str]:
    """Blocks of text: each line by itself, unless the lines show signs of wrapping."""
    setting = _measure(lines)
    if setting is None:
        return [line.text for line in lines]
    blocks = [[lines[0].text]]
    for line, following in pairwise(lines):
        if _ends_block(line, following, setting, alone=len(blocks[-1]) == 1):
            blocks.append([])
        blocks[-1].append(following.text)
    hyphens = _Hyphens(lines)
    return ["".join(hyphens.ending(*pair) for pair in pairwise(block)) + block[-1] for block in blocks]


def _runs_on(line: Line, following: Line) -> bool:
    return len(line.text) >= 20 and not ends_sentence(line.text) and following.text[0].islower()


def _measure(lines: Sequence[Line]) -> _Setting | None:
    """Lines that stop in mid-sentence show where the margin is and how far apart lines stand."""
    wrapped = [(line, following) for line, following in pairwise(lines) if _runs_on(line, following)]
    if not wrapped or len(wrapped) < len(lines) / 10:
        return None
    ends = sorted(line.right for line, _ in wrapped)
    overruns = sorted(line.right + following.first_word for line, following in wrapped)
    margin = min(ends[len(ends) * 9 // 10], overruns[len(overruns) // 10] * 0.99)
    return _Setting(margin, median(abs(following.top - line.top) for line, following in wrapped))


def _ends_block(line: Line, following: Line, setting: _Setting, alone: bool) -> bool:
    had_room = line.right + following.first_word <= setting.margin
    if _runs_on(line, following) and not had_room:
        return False
    if line.column == following.column and following.top - line.top > 1.2 * setting.pitch:
        return True
    if abs(line.size - following.size) > 0.12 * line.size:
        return True
    if ends_sentence(line.text):
        indented = following.left - line.left > 0.8 * line.size
        never_wrapped = line.right > 1.5 * setting.margin
        return (had_room or indented or never_wrapped) and not following.text[0].islower()
    if following.text[0].islower():
        return False
    return had_room and (line.right < 0.6 * setting.margin or (alone and is_heading(line.text)))


class _Hyphens:
    """Whether a hyphen at a line's end belongs to the word, going by the rest of the document."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.words = {word for line in lines for word in _WORD.findall(line.text.lower())}
        votes = Counter(self._seen_whole(line.text, following.text) for line, following in pairwise(lines))
        self.hyphenates = votes[True] > votes[False]

    def ending(self, line: str, following: str) -> str:
        """The line with whatever joins it to the next."""
        if line[-1] not in "-—–" or not line[-2:-1].strip():
            return line + " "
        whole = self._seen_whole(line, following)
        if whole is None:
            whole = self.hyphenates and line[-1] == "-" and following[0].islower()
        return line[:-1] if whole else line

    def _seen_whole(self, line: str, following: str) -> bool | None:
        if not line.endswith("-"):
            return None
        start, end = _WORD.findall(line[-40:].lower()), _WORD.match(following.lower())
        if not start or not end:
            return None
        if f"{start[-1]}-{end[0]}" in self.words:
            return False
        return True if start[-1] + end[0] in self.words else None
