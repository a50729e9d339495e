"""Keeps only a play's speeches. The names and directions would make any two plays look alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pan_common.documents.cleaning.speakers import Label, speakers_of
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Role
from pan_common.documents.shapes import LONGEST_HEADING, ends_sentence, in_capitals

_PART = (
    r"(act|scene|akt|aufzug|auftritt|szene|acte|scène|acto|escena|jornada|atto|scena|ato|cena|bedrijf|toneel"
    r"|действие|явление|сцена|картина|акт)"
)
_NUMBER = (
    r"(\d+|[ivxl]+|one|two|three|four|five|(the )?(first|second|third|fourth|fifth|last)|premi[eè]re?|prim\w+"
    r"|se[cg][ou]nd[oa]|ter[cz]\w+|(erst|zweit|dritt|viert|fünft|letzt)e[rs]?|(перв|втор|трет|четв[её]рт|пят)\w+)"
)
_SCENE = re.compile(
    rf"_?(({_PART} {_NUMBER}|(the )?{_NUMBER}\.? {_PART})_?([.:,].*| ?[—–-].*| {_PART} .*| [(\[].*)?"
    r"|(scene|setting|time|place|at rise) ?[:.—].*|第.{1,3}[幕场場]\b.*)",
    re.IGNORECASE,
)
_CAST = re.compile(
    r"(dramatis person(ae|æ)|(the |cast of |list of )?(characters|persons)( (of|in) the play)?|cast|personen"
    r"|personnages|acteurs|personajes|personaggi|osoby|действующие лица|登場人物|人物)[.:：]?",
    re.IGNORECASE,
)
_BARE_DIRECTION = re.compile(
    r"_[^_]+_\.?$|(Enter|Re-enter|Exit) (?!not\b|into\b|in\b|my\b|your\b|it\b)|(Exeunt|Входит|Входят)\b"
    r"|(?i:exit|(the )?curtain( falls)?|blackout|the end|finis|vorhang|rideau|telón|sipario|занавес)\.?$"
)
# Editions leave the bracket open where a direction ends its line.
_BRACKETS = re.compile(
    r"_?(?:\[[^\[\]]{0,3000}+\]|[〔【［][^〔【［〕】］]{0,3000}+[〕】］]|[\[〔][^\[〔\n]*+"
    r"|(?P<round>[(（](?:[^()（）]|\([^()]{0,100}+\)){0,3000}+[)）]))_?"
)
_STRAY_STOP = re.compile(r"(?:^|(?<=[.!?…。！？]))((?: ?\0)++) ?[.:,](?!\.)")
_GAP_BEFORE_STOP = re.compile(r" ?\0(?=[.,])")
_LONGEST_SETTING = 3000  # characters; more is a preface
_TURNS_OF_NO_WORKSHEET = 30


def without_speakers(lines: Sequence[Line], left_out: LeftOut) -> list[Line]:
    labels = speakers_of(lines)
    if not labels:
        return list(lines)
    scenes = {index for index, line in enumerate(lines) if _is_scene(line.text)}
    labels = _after_the_cast(lines, {i: label for i, label in labels.items() if i not in scenes}, scenes)
    starts = sorted({0, *labels, *scenes})
    parts = [(labels.get(start), lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    directions = _directions_by_shape(parts)
    is_staged = bool(scenes or directions.total()) or len(labels) >= _TURNS_OF_NO_WORKSHEET
    if not is_staged and not any(label.form[0] or lines[i].text[0] == "_" for i, label in labels.items()):
        return list(lines)  # the labels of an interview or a worksheet take turns too
    round_within_sentences = directions[True] > directions[False]  # or they hold a speaker's own words
    names = {label.name for label in labels.values() if in_capitals(label.name)}
    kept: list[Line] = []
    for start, (label, own) in zip(starts, parts, strict=True):
        if label:
            own = list(_speech(own, label, names, round_within_sentences, left_out))
        elif is_staged:
            own = list(_setting(own, start in scenes, left_out))
        # Each speech becomes a paragraph of its own.
        kept += (replace(line, paragraph=line.paragraph + start) for line in own)
    return kept


def _is_scene(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and not text[0].islower() and _SCENE.fullmatch(text) is not None


def _after_the_cast(lines: Sequence[Line], labels: dict[int, Label], scenes: set[int]) -> dict[int, Label]:
    """The list of persons looks like speeches. It ends with the first scene, or where a name comes again."""
    listed, in_list = set[str](), False
    kept: dict[int, Label] = {}
    for index, line in enumerate(lines):
        label = labels.get(index)
        if len(line.text) < 40 and _CAST.fullmatch(line.text) and not kept:
            in_list = True
        elif index in scenes or line.text[0] in "[(" or (label and label.name.lower() in listed):
            in_list = False
        elif in_list:
            listed.add(label.name.lower() if label else re.split("[,(—–]| - ", line.text)[0].strip().lower())
        if label and not in_list:
            kept[index] = label
    return kept


def _setting(lines: Sequence[Line], has_heading: bool, left_out: LeftOut) -> Iterator[Line]:
    """What stands before a scene's first speech."""
    if has_heading:
        yield replace(lines[0], role=Role.HEADING)
    is_preface = sum(len(line.text) for line in lines) > _LONGEST_SETTING
    for line in lines[has_heading:]:
        if is_preface or line.role is Role.HEADING:
            yield line
        else:
            left_out.add(Omission.SPEAKERS, line.text)


def _directions_by_shape(parts: Sequence[tuple[Label | None, Sequence[Line]]]) -> Counter[bool]:
    """Those that stand outside any sentence, by whether their brackets are round."""
    shapes: Counter[bool] = Counter()
    for label, lines in parts:
        text = "\n".join(line.text for line in lines)
        for found in _BRACKETS.finditer(text):
            shapes[bool(found["round"])] += bool(label and found.start() <= label.end) or _stands_apart(found)
    return shapes


def _stands_apart(brackets: re.Match[str]) -> bool:
    text, (start, end) = brackets.string, brackets.span()
    before = text[max(start - 10, 0) : start].rstrip()
    has_own_line = text[start - 1] == "\n" and text[end : end + 1] in "\n"
    return not before or has_own_line or ends_sentence(before) or before[-1] in "])）—–"


def _speech(
    lines: Sequence[Line], label: Label, names: set[str], round_within_sentences: bool, left_out: LeftOut
) -> Iterator[Line]:
    def taken_out(brackets: re.Match[str]) -> str:
        if brackets["round"] and not (round_within_sentences or _stands_apart(brackets)):
            return brackets[0]
        left_out.add(Omission.SPEAKERS, brackets[0])
        return "\0" + "\n\0" * brackets[0].count("\n")

    left_out.add(Omission.SPEAKERS, lines[0].text[: label.end])
    whole = "\n".join(line.text for line in lines)[label.end :]
    texts = map(_closed_up, _BRACKETS.sub(taken_out, whole).split("\n"))
    spoken = [replace(line, text=text) for line, text in zip(lines, texts, strict=True) if text]
    in_direction = False
    for before, line in zip([None, *spoken], spoken, strict=False):
        if before and not (in_direction and _goes_on(before, line)):
            in_direction = _is_bare_direction(line, before, names)
        if in_direction:
            left_out.add(Omission.SPEAKERS, line.text)
        else:
            is_heading = before and (line.role is Role.HEADING or _is_title_line(line, before))
            yield line if is_heading else replace(line, role=Role.SPEECH)


def _closed_up(text: str) -> str:
    """A null character marks where a direction stood."""
    if "\0" not in text:
        return text
    text = _GAP_BEFORE_STOP.sub("", _STRAY_STOP.sub(r"\1", text))
    return " ".join(text.replace("\0", "").split())


def _goes_on(before: Line, line: Line) -> bool:
    return line.paragraph == before.paragraph and not ends_sentence(before.text)


def _is_bare_direction(line: Line, before: Line, names: set[str]) -> bool:
    """Without brackets it begins with a stock word, or is set apart and names a speaker in capitals."""
    if _goes_on(before, line):
        return False
    if _BARE_DIRECTION.match(line.text):
        return True
    return line.paragraph != before.paragraph and not names.isdisjoint(re.findall(r"\w+", line.text))


def _is_title_line(line: Line, before: Line) -> bool:
    return in_capitals(line.text) and line.text[-1] not in "!?" and not _goes_on(before, line)
