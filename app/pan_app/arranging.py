"""Lays the chosen texts out in folders, and words the command that answers a question about them."""

import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from pan_app.drops import KEPT, Text, listing_of
from pan_app.files import new_file, plain_name, unused
from pan_app.questions import OPTIONS, QUESTIONS, Box
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of

REPORT, TABLE, FIGURES = "report.html", "table.csv", "figures"


class Choice(msgspec.Struct):
    drop: str
    number: int
    writer: str


class Request(msgspec.Struct):
    question: str
    boxes: dict[str, list[Choice]]
    options: dict[str, bool | int] = {}


class _Chosen(NamedTuple):
    text: Text
    writer: str
    kept: Path
    encoding: str


def arrange(request: Request, folder: Path, folder_of_drop: Callable[[str], Path]) -> list[str]:
    """The command is to be run in `folder`, and holds no path outside it."""
    question, listing, chosen = QUESTIONS[request.question], cache(listing_of), defaultdict(list)
    for box in question.boxes:
        for choice in request.boxes.get(box.folder, []):
            read = listing(drop := folder_of_drop(choice.drop))
            text, writer = read.texts[choice.number], unicodedata.normalize("NFC", choice.writer).strip()
            # A file that a command is given by name must be readable; in a folder it need not be.
            if not text.fault or (text.is_kept and not box.most and (writer or not box.needs_writers)):
                kept = drop / KEPT / str(choice.number)
                chosen[box.folder].append(_Chosen(text, writer, kept, read.settings.encoding))
        _check(box, [own for own in chosen[box.folder] if not own.text.fault])
    everything = [own for some in chosen.values() for own in some]
    encodings = sorted({own.encoding for own in everything if not own.text.is_part} - {"utf-8"})
    if len(encodings) > 1:
        raise UsageError(f"One question takes one encoding beside UTF-8, and not {' and '.join(encodings)}.")
    if encodings:  # a text in yet another one, which was shown as unreadable, would now be misread
        for some in chosen.values():
            some[:] = [own for own in some if "--encoding" not in own.text.fault]
    writers = _writers_folders([own.writer for own in everything], list(chosen))
    files = {box.folder: _copy(folder, box, chosen[box.folder], writers) for box in question.boxes}
    command = [question.program, request.question]
    if request.question == "compare":
        (first, *more), (questioned,) = files.pop("known"), files.pop("questioned")
        command += [first, questioned, *["--known"] * bool(more), *more]
    for box in question.boxes:
        if own := files.get(box.folder):
            is_one_file = len(own) == 1 and not box.needs_writers
            command += filter(None, [box.flag, own[0] if is_one_file else box.folder])
    for name in question.options:
        if (value := request.options.get(name, False)) is not False:
            command.append(f"--{name}={value}" if OPTIONS[name].is_number else f"--{name}")
    command += [f"--encoding={encoding}" for encoding in encodings]
    return [*command, "--report", REPORT, *["--csv", TABLE] * question.has_table, "--figures", FIGURES]


def _check(box: Box, readable: list[_Chosen]) -> None:
    has = f"has {len(readable) or 'none'}"
    if len(readable) < box.fewest:
        raise UsageError(f"“{box.title}” needs {counted(box.fewest, 'readable text')}, and {has}.")
    if box.most and len(readable) > box.most:
        raise UsageError(f"“{box.title}” takes {counted(box.most, 'text')} at most, and {has}.")
    if box.needs_writers and (unsigned := [own.text.name for own in readable if not own.writer]):
        raise UsageError(f"Say who wrote {some_of(unsigned, 3)}.")
    if box.most and len(named := sorted({own.text.writer for own in readable} - {""})) > 1:
        raise UsageError(f"“{box.title}” takes one person’s texts, and has those of {some_of(named)}.")


def _writers_folders(writers: list[str], boxes: list[str]) -> dict[str, str]:
    """By the writer in lower case. Two names never share one, and none has a box's, as a wrapper would."""
    folders, taken = dict[str, str](), set(boxes)
    for writer in writers:
        if writer.casefold() not in folders:
            folders[writer.casefold()] = unused(plain_name(writer), lambda name: name.casefold() in taken)
            taken.add(folders[writer.casefold()].casefold())
    return folders


def _copy(folder: Path, box: Box, chosen: list[_Chosen], writers: dict[str, str]) -> list[str]:
    """The files' paths. A lone writer's folder gets no subfolders, which would pass for writers."""
    paths, has_several = [], len({own.writer.casefold() for own in chosen}) > 1
    tops = {own.text.name.partition("/")[0] for own in chosen}
    for text, writer, kept, _ in chosen:
        *above, name = f"{text.name}{'.txt' * text.is_part}".split("/")
        if box.needs_writers:
            above = [
                writers[writer.casefold()],
                *[text.work] * (has_several and text.work not in ("", writer)),
            ]
        else:  # a top folder that all share tells none apart, and the commands search only so deep
            above = above[len(tops) == 1 :][-3:]
        paths.append(shutil.copyfile(kept, new_file(folder / box.folder, *above, name)))
    return [path.relative_to(folder).as_posix() for path in paths]
