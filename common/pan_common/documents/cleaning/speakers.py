"""Finds the names that head a play's speeches. What makes a play is that a few such names take turns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pan_common.documents.lines import Line
from pan_common.documents.shapes import LONGEST_HEADING, ends_sentence, in_capitals, is_dialogue

_WORD = r"[^\W\d_](?:[^\W\d_]|['’·\u0900-\u0963\u064b-\u0652-]){0,24}+"
_TITLE = r"(?i:mrs?|ms|dr|st|m|mme|mlle|sra?|srta|d|hr|fr|prof|capt|col|rev|sig)\. "
_LABEL = re.compile(
    rf"[_*]{{0,2}}(?P<name>(?:{_TITLE}|\d(?:\.|st|nd|rd|th)? )?+"
    rf"{_WORD}(?: (?:& |{_TITLE})?{_WORD}){{0,4}}(?: ?\d)?)"
    r"[_*]{0,2}(?:,? ?[(\[（][^()\[\]（）]{1,200}[)\]）]|(?P<manner>, [^.:]{1,100}))?"
    r"(?:[_*]{0,2} ?(?P<stop>：|:(?![\d/])|\.(?=[ _*—–(\[-]|$))[_*]{0,2}(?: ?[—–-]{1,2})? ?|$)"
)
# These head the parts of forms, diaries and notes, open a sentence, or tell who spoke in a story.
_NO_NAME = re.compile(
    r"(q|a|question|answer|response|reply|notes?|nb|ps|tip|hint|warning|example|problem|solution|pros?|cons?"
    r"|step|rule|task|goal|reason|results?|summary|conclusion|comments?|definition|theorem|lemma|proof|remark"
    r"|claim|evidence|myth|fact|objection|update|edit|source|subject|from|to|date|title|author|name|verse"
    r"|interviewer|important|caution|description|input|output|before|after|action|decision"
    r"|ingredients|method|directions|instructions"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening|night|later|first|second|third"
    r"|yes|no|well|oh|ah|ok|okay|right|good|sure|so|true|thanks|frage|antwort|beispiel|hinweis|ja|nein|réponse|oui"
    r"|non|pregunta|respuesta|sí|domanda|risposta|pytanie|odpowiedź|tak|nie|вопрос|ответ|да|нет|س|ج)( ?\d)?"
    r"|.*[说說道问問答曰云注]|[وف]?(قال|قالت|قلت|أجاب|سأل)\w*( .*)?",
    re.IGNORECASE,
)
_BEFORE_QUOTATION = "“"  # a story's form, which makes no play
_FEWEST_TURNS, _TURNS_OF_A_LONG_PLAY = 4, 100
_LONGEST_USUAL_SPEECH = 2000  # characters


class Label(NamedTuple):
    name: str
    end: int
    """Where the speech begins in its line."""

    form: tuple[bool, str]
    """Whether the name is in capitals, and the stop after it."""


def speakers_of(lines: Sequence[Line]) -> dict[int, Label]:
    """By line. Empty unless the text is a play; an essay that quotes a scene is none."""
    margin = sorted(line.right for line in lines)[len(lines) * 9 // 10] if lines else 0
    labels = {i: label for i in range(len(lines)) if (label := _label(lines, i, margin))}
    forms = Counter(label.form for label in labels.values() if label.form[1] != _BEFORE_QUOTATION)
    for form, _ in forms.most_common(3):
        turns = dict(_in_turn({i: label for i, label in labels.items() if label.form == form}, lines))
        if _is_play(turns, lines):
            names = Counter(label.name for label in turns.values())
            found = {i: label for i, label in labels.items() if _is_speaker(label, form, names)}
            return dict(_in_turn(found, lines))
    return {}


def _label(lines: Sequence[Line], index: int, margin: float) -> Label | None:
    text = lines[index].text
    found = None if text[0].islower() else _LABEL.match(text)
    if not found:
        return None
    name = found["name"]
    words, stop = name.split(), (found["stop"] or "").replace("：", ":")
    capitals = in_capitals(words[0 - name[0].isdigit()]) and not words[-1][-1].islower() and len(name) > 1
    if not capitals:
        has_case = name.lower() != name
        if found["manner"] or (
            stop != ":" and (not has_case or len(name) < 2 or _runs_into(lines, index, margin))
        ):
            return None
        if text.startswith(("“", "「", "«"), found.end()):
            stop = _BEFORE_QUOTATION
    return None if _NO_NAME.fullmatch(name) else Label(name, found.end(), (capitals, stop))


def _runs_into(lines: Sequence[Line], index: int, margin: float) -> bool:
    """A wrapped sentence may end with a name."""
    line, before = lines[index], lines[index - 1]
    is_adjacent = (
        index > 0 and 0 < line.top - before.top < 1.5 * line.size and line.paragraph == before.paragraph
    )
    is_full = before.right + line.first_word > 0.9 * margin
    return is_adjacent and is_full and (before.text[-1].islower() or before.text[-1] == ",")


def _in_turn(labels: dict[int, Label], lines: Sequence[Line]) -> Iterator[tuple[int, Label]]:
    """The line below a name is its speech, though it be one word."""
    waiting = -1
    for index, label in labels.items():
        is_alone = label.end == len(lines[index].text)
        if index != waiting or label.form[0]:
            yield index, label
            waiting = index + 1 if is_alone else -1


def _is_name(name: str) -> bool:
    return not name.split()[-1][0].islower()


def _is_play(turns: dict[int, Label], lines: Sequence[Line]) -> bool:
    names = Counter(label.name for label in turns.values())
    regular = {i: label for i, label in turns.items() if names[label.name] > 1 and _is_name(label.name)}
    changes = sum(a.name != b.name for a, b in pairwise(regular.values()))
    if len(regular) < max(_FEWEST_TURNS, len(turns) / 2) or changes < 0.7 * (len(regular) - 1):
        return False
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[line.paragraph] += len(line.text)
    spans = pairwise([*turns, min(max(turns) + 2, len(lines))])
    speeches = [list(_speech(lines[start:end], turns[start], sizes)) for start, end in spans]
    finished = sum(any(map(_is_finished, speech[-3:])) for speech in speeches)
    spoken = sum(len(text) for speech in speeches for text in speech)
    within = lines[min(turns) : max(turns)] if len(regular) >= _TURNS_OF_A_LONG_PLAY else lines
    return finished >= 0.7 * len(speeches) and spoken > sum(len(line.text) for line in within) / 2


def _speech(lines: Sequence[Line], label: Label, paragraph_sizes: Counter[int]) -> Iterator[str]:
    """As much of what follows a name as is no paragraph of ordinary prose."""
    own = lines[label.end == len(lines[0].text) :]
    size = 0
    for line in own:
        is_set_with_it = line.paragraph == own[0].paragraph and len(line.text) <= LONGEST_HEADING
        is_short = paragraph_sizes[line.paragraph] <= LONGEST_HEADING
        if size > _LONGEST_USUAL_SPEECH or not (
            line is own[0] or is_set_with_it or is_short or line.text[0] in "[("
        ):
            return
        size += len(line.text)
        yield line.text


def _is_finished(text: str) -> bool:
    return ends_sentence(text) or is_dialogue(text) or text[-1] in ")]）—–"


def _is_speaker(label: Label, form: tuple[bool, str], names: Counter[str]) -> bool:
    """One who speaks but once is known by the form alone."""
    if names[label.name] > 1:
        return label.form == form or label.form[0] or bool(label.form[1])
    return label.form == form and _is_name(label.name)
