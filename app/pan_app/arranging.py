"""Lays the chosen texts out in folders, and words the command that answers a question about them."""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec

from pan_app.drops import Text, listing_of
from pan_app.files import new_file, plain_name, unused
from pan_app.questions import QUESTIONS, Box
from pan_common.documents.corpora.writer_folders import composed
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


def arrange(request: Request, folder: Path, folder_of_drop: Callable[[str], Path]) -> list[str]:
    """The command is to be run in `folder`, and holds no path outside it."""
    question, listing = QUESTIONS[request.question], cache(listing_of)

    def text_of(choice: Choice) -> Text:
        text = listing(drop := folder_of_drop(choice.drop)).texts[choice.number]
        writer = composed(choice.writer).strip()
        return msgspec.structs.replace(text, writer=writer, kept=text.kept and str(drop / text.kept))

    chosen = {box.folder: list(map(text_of, request.boxes.get(box.folder, []))) for box in question.boxes}
    doubted = {text.identity for text in chosen.get("questioned", []) if not text.is_part}
    for name in chosen.keys() - {"questioned"}:  # the commands tell this by the path, which is lost here
        chosen[name] = [text for text in chosen[name] if text.identity not in doubted] or chosen[name]
    everything = [text for texts in chosen.values() for text in texts]
    encodings = sorted({text.encoding or "utf-8" for text in everything if not text.fault} - {"utf-8"})
    if len(encodings) > 1:
        raise UsageError(f"One question takes one encoding beside UTF-8, and not {' and '.join(encodings)}.")
    writers, files = _writers_folders([text.writer for text in everything], list(chosen)), {}
    for box in question.boxes:
        # A text that was shown as unreadable would be misread in another's encoding.
        texts = [text for text in chosen[box.folder] if text.kept and (text.encoding or not encodings)]
        files[box.folder] = _copy(folder, box, _usable(box, texts), writers)
    command, first = [question.program, request.question], question.boxes[0]
    own = files.pop(first.folder)
    if request.question == "compare":
        command += [own[0], *files.pop("questioned"), *["--known"] * (len(own) > 1), *own[1:]]
    else:
        command += own if len(own) == 1 and not first.needs_writers else [first.folder]
    command += [word for name, paths in files.items() if paths for word in (f"--{name}", name)]
    for name, value in request.options.items():
        if value and name in question.options:
            command.append(f"--{name}" if value is True else f"--{name}={value}")
    command += [f"--encoding={encoding}" for encoding in encodings]
    return [*command, "--report", REPORT, *["--csv", TABLE] * question.has_table, "--figures", FIGURES]


def _usable(box: Box, texts: list[Text]) -> list[Text]:
    readable = [text for text in texts if not text.fault]
    has = f"has {len(readable) or 'none'}"
    if len(readable) < box.fewest:
        raise UsageError(f"“{box.title}” needs {counted(box.fewest, 'readable text')}, and {has}.")
    if box.most and len(readable) > box.most:
        raise UsageError(f"“{box.title}” takes {counted(box.most, 'text')} at most, and {has}.")
    if box.needs_writers and (unsigned := [text.name for text in readable if not text.writer]):
        raise UsageError(f"Say who wrote {some_of(unsigned, 3)}.")
    if box.most and len(named := sorted({text.writer for text in readable} - {""})) > 1:
        raise UsageError(f"“{box.title}” takes one person’s texts, and has those of {some_of(named)}.")
    # A file that a command is given by name must be readable; in a folder it need not be.
    return readable if box.most else [text for text in texts if text.writer or not box.needs_writers]


def _writers_folders(writers: list[str], boxes: list[str]) -> dict[str, str]:
    """By the writer in lower case. Two names never share one, and none has a box's, as a wrapper would."""
    folders, taken = dict[str, str](), set(boxes)
    for writer in writers:
        if writer.casefold() not in folders:
            folders[writer.casefold()] = unused(plain_name(writer), lambda name: name.casefold() in taken)
            taken.add(folders[writer.casefold()].casefold())
    return folders


def _copy(folder: Path, box: Box, texts: list[Text], writers: dict[str, str]) -> list[str]:
    """The files' paths. A lone writer's folder gets no subfolders, which would pass for writers."""
    paths, has_several = [], len({text.writer.casefold() for text in texts}) > 1
    tops = {text.name.partition("/")[0] for text in texts}
    for text in texts:
        *above, name = f"{text.name}{'.txt' * text.is_part}".split("/")
        if box.needs_writers:
            is_piece = has_several and text.work not in ("", text.writer)
            above = [writers[text.writer.casefold()], *[text.work] * is_piece]
        else:  # a top folder that all share tells none apart, and the commands search only so deep
            above = above[len(tops) == 1 :][-3:]
        paths.append(shutil.copyfile(text.kept, new_file(folder / box.folder, *above, name)))
    return [path.relative_to(folder).as_posix() for path in paths]
