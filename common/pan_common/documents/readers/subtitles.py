"""SubRip and WebVTT subtitles: what is said, joined into paragraphs."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Paragraph, Role, lines_of
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.text import decoded
from pan_common.documents.shapes import ends_sentence, tidy

_USUAL_PARAGRAPH = 400  # characters
_BRACED_TAG = re.compile(r"\{(?:\\[^{}]*|[yYcC]:[^{}]*|/?[biu])\}")
_GAP = re.compile(r"\\[Nnh]|[♪♫]")
_NEW_VOICE = re.compile(r"^(?:[-–—]|>>+) ?")
_SOUND = re.compile(r"\[[^\[\]]{1,100}\]|\([^()]{1,100}\)")
_SPEAKER = re.compile(r"[^\W\d][\w .'#-]{1,25}:(?: |$)")


def read(source: Source) -> list[Line]:
    text = re.sub(r"<(?![\w/])", "&lt;", decoded(source).lstrip())  # "a < b" opens no tag
    text = text.replace("\r\r\n", "\n")  # converted for Windows twice
    try:
        lines = [line.rstrip(" ") if line.strip() else line for line in text.splitlines()]
        cues = webvtt.from_buffer(lines, "vtt" if text.startswith("WEBVTT") else "srt").captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise source.damaged(error) from error
    return lines_of(_paragraphs(filter(None, _said(cues, source.left_out))), 1)


def _paragraphs(cues: Iterable[str]) -> Iterator[Paragraph]:
    pending, length = [], 0
    for cue in cues:
        pending.append(cue)
        if (length := length + len(cue)) > _USUAL_PARAGRAPH and ends_sentence(cue):
            yield Paragraph(" ".join(pending), Role.SPEECH)
            pending, length = [], 0
    yield Paragraph(" ".join(pending), Role.SPEECH)


def _said(cues: list[webvtt.Caption], left_out: LeftOut) -> Iterator[str]:
    shown = [
        list(filter(None, map(tidy, _GAP.sub(" ", _BRACED_TAG.sub("", html.unescape(cue.text))).split("\n"))))
        for cue in cues
    ]
    repeats = [False, *(bool(cue) and cue[:1] == before[-1:] for before, cue in pairwise(shown))]
    rolls = sum(repeats) >= len(cues) / 2 > 1  # live captions show each line again as the next comes in
    for lines, is_repeat in zip(shown, repeats, strict=False):
        new = lines[1:] if rolls and is_repeat else lines
        yield tidy(" ".join(_speech(line, left_out) for line in new))


def _speech(line: str, left_out: LeftOut) -> str:
    """Without the sounds and speakers that subtitles for the deaf name."""
    line = _NEW_VOICE.sub("", line)

    def without_sound(found: re.Match[str]) -> str:
        if found[0][0] == "(" and not found[0].isupper() and found[0] != line:
            return found[0]
        left_out.add(Omission.SPEAKERS, found[0])
        return " "

    line = _SOUND.sub(without_sound, line).lstrip(": ")
    if (speaker := _SPEAKER.match(line)) and speaker[0].isupper() and not line[speaker.end() :].isupper():
        left_out.add(Omission.SPEAKERS, speaker[0])
        return line[speaker.end() :]
    return line
