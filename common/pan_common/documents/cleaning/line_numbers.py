"""An edition's numbers beside every few lines, and page numbers that a scan left in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line
from pan_common.documents.shapes import LONGEST_HEADING, ends_sentence

_LEFT = re.compile(r"^[\[(]?(\d{1,6})(?![.,:]?\d)[\]).:]? ?")
_RIGHT = re.compile(r" ?[\[(]?(?<!\d)(?<!\d[.,:])(\d{1,6})[\])]?$")
_PAGE_NUMBER = re.compile(r"[-–—\[ ]*\d{1,4}[-–—\] ]*")
_STEPS = 3, 4, 5, 10  # a list numbers every line
_USUAL_STEP, _MOST_TITLE_LINES = 5, 3


class _Number(NamedTuple):
    line: int
    value: int
    stands_clear: bool
    """Of the words, by more than one space."""


def without_line_numbers(lines: Sequence[Line], left_out: LeftOut) -> list[Line]:
    kept = list(lines)
    for margin in (_LEFT, _RIGHT):
        for index in _counting_lines(list(_numbers(kept, margin))):
            kept[index] = _without_number(kept[index], margin, left_out)
        kept = [line for line in kept if line.text]
    pages = {index for index in range(1, len(kept) - 1) if _interrupts(*kept[index - 1 : index + 2])}
    for index in pages:
        left_out.add(Omission.MARGINS, kept[index].text)
    return [line for index, line in enumerate(kept) if index not in pages]


def _numbers(lines: Sequence[Line], margin: re.Pattern[str]) -> Iterator[_Number]:
    for index, line in enumerate(lines):
        text = line.text
        ends = text[:2] if margin is _LEFT else text[-2:]
        if len(text) <= LONGEST_HEADING and any(map(str.isdecimal, ends)) and (found := margin.search(text)):
            is_alone = found[0] == text
            is_spaced = line.size == 1 and line.right - line.left > len(text)
            yield _Number(index, int(found[1]), is_spaced or is_alone)


def _counting_lines(numbers: Sequence[_Number]) -> set[int]:
    """A number in a sentence is followed by no other that is higher by just the lines between them."""
    runs: list[list[_Number]] = []
    for number in numbers:
        if len(runs) > 1 and len(runs[-1]) == 1 and _counts_on(runs[-2][-1], number):
            runs.pop()  # a year in the verse
        if runs and _counts_on(runs[-1][-1], number):
            runs[-1].append(number)
        else:
            runs.append([number])
    sure = [run for run in runs if len(run) > 2 or (len(run) == 2 and _is_clear_pair(*run))]
    found = {number.line for run in sure for number in run}
    if not sure:  # a poem too short for a second number
        fifth = range(_USUAL_STEP - 1, _USUAL_STEP + _MOST_TITLE_LINES)
        return {
            n.line
            for n in numbers
            if len(numbers) == 1 and n.stands_clear and n.value == _USUAL_STEP and n.line in fifth
        }
    # The count begins again with each poem, and editions skip lines.
    step = sure[0][1].value - sure[0][0].value
    all_clear = all(number.stands_clear for number in sure[0])
    others = (n for n in numbers if n.value % step == 0 or n.value == 1)
    return found | {
        n.line for n in others if n.stands_clear or (not all_clear and n.value in (step, 2 * step))
    }


def _counts_on(number: _Number, following: _Number) -> bool:
    """Titles, speakers and lines that two speakers share are not counted."""
    step, lines = following.value - number.value, following.line - number.line
    slack = 2 * step if number.stands_clear and following.stands_clear else 0
    # By fives, some editions number the first line and the sixth.
    is_round = step in _STEPS and number.value % step <= (step == _USUAL_STEP)
    return is_round and step <= lines <= step + slack


def _is_clear_pair(first: _Number, second: _Number) -> bool:
    is_from_the_top = (
        first.value == second.value - first.value and first.line < first.value + _MOST_TITLE_LINES
    )
    return (first.stands_clear and second.stands_clear) or is_from_the_top


def _without_number(line: Line, margin: re.Pattern[str], left_out: LeftOut) -> Line:
    text = margin.sub("", line.text, 1)
    left_out.add(
        Omission.MARGINS, line.text.removesuffix(text) if margin is _LEFT else line.text[len(text) :]
    )
    if line.size != 1:  # measured in points
        return replace(line, text=text)
    left = line.right - len(text) if margin is _LEFT else line.left
    return replace(
        line, text=text, left=left, right=left + len(text), first_word=len(text.partition(" ")[0]) + 1
    )


def _interrupts(before: Line, line: Line, after: Line) -> bool:
    is_apart = before.paragraph != line.paragraph != after.paragraph
    if not is_apart or len(line.text) > 12 or not _PAGE_NUMBER.fullmatch(line.text):
        return False
    return not ends_sentence(before.text) and after.text[0].islower()
