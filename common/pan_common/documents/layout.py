"""Finds paragraphs among lines that an editor or a typesetter has wrapped."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pan_common.documents.lines import Block, Line, Role
from pan_common.documents.shapes import ends_sentence, is_heading

_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True, slots=True)
class _Setting:
    margin: float
    pitch: float


def join_lines(lines: Sequence[Line]) -> list[Block]:
    """Each line by itself, unless the lines show signs of wrapping."""
    setting = _measure([line for line in lines if line.role is not Role.HEADING])
    groups = [[line] for line in lines[:1]]
    for line, following in pairwise(lines):
        set_apart = line.role is not following.role or line.role is Role.HEADING
        if not setting or set_apart or _ends_block(line, following, setting, alone=len(groups[-1]) == 1):
            groups.append([])
        groups[-1].append(following)
    hyphens = _Hyphens(lines if setting else [])

    def text_of(group: list[Line]) -> str:
        return "".join(hyphens.ending(a.text, b.text) for a, b in pairwise(group)) + group[-1].text

    return [Block(text_of(group), group[0].role, group[0].paragraph, group) for group in groups]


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
    if len(wrapped) == 1 and max(line.right for line in lines) > 1.5 * margin:  # a subtitle, not a margin
        return None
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
        needed = any(line.text.endswith("-") for line in lines)
        self.words = {word for line in lines for word in _WORD.findall(line.text.lower())} if needed else ()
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
