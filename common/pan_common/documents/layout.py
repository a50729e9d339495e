"""Finds paragraphs among lines that an editor or a typesetter has wrapped."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pan_common.documents.hyphens import Hyphens, breaks_word
from pan_common.documents.lines import SOFT_HYPHEN, Block, Line, Role
from pan_common.documents.shapes import ends_sentence, is_heading
from pan_common.documents.unspaced import Grid, gap_between


@dataclass(frozen=True, slots=True)
class _Setting:
    margin: float
    pitch: float


def join_lines(lines: Sequence[Line]) -> list[Block]:
    """Each line by itself, unless the lines show signs of wrapping."""
    body = [line for line in lines if line.role is not Role.HEADING]
    grid = Grid.of(body)
    setting = None if grid else _measure(body)
    hyphens = Hyphens(lines if setting else [])
    if setting and hyphens.hyphenates and lines[0].size == 1 and lines[0].paragraph != lines[-1].paragraph:
        # A scan's full lines differ in their numbers of characters, and its blank lines show the paragraphs.
        setting = _Setting(0.85 * setting.margin, setting.pitch)
    groups = [[line] for line in lines[:1]]
    for line, following in pairwise(lines):
        if _is_set_apart(line, following):
            ends = True
        elif grid:
            ends = grid.ends_block(line, following)
        else:
            ends = not setting or _ends_block(line, following, setting, alone=len(groups[-1]) == 1)
        if ends:
            groups.append([])
        groups[-1].append(following)

    def ending(line: str, following: str) -> str:
        return line + gap_between(line, following) if grid else hyphens.ending(line, following)

    def text_of(group: list[Line]) -> str:
        text = "".join(ending(a.text, b.text) for a, b in pairwise(group)) + group[-1].text
        return text.replace(SOFT_HYPHEN, "")

    return [Block(text_of(group), group[0].role, group[0].paragraph, group) for group in groups]


def _is_set_apart(line: Line, following: Line) -> bool:
    is_next_speech = line.role is Role.SPEECH and line.paragraph != following.paragraph
    return line.role is not following.role or line.role is Role.HEADING or is_next_speech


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
    if breaks_word(line.text, following.text) or (_runs_on(line, following) and not had_room):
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
