"""Truth and answers, as JSON Lines (PAN 2020-23) or as plain lines (PAN 2013-15)."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.fields import field, identifier
from pan_common.io.inputs import LONE_RETURNS, NOT_UTF8, Fault, FaultError, listing, some_of
from pan_common.io.records import Line, read_lines, shown
from pan_verify.data.pair_lines import ProblemId
from pan_verify.data.problems import texts_in
from pan_verify.results import NO_ANSWER

log = logging.getLogger(__name__)

_MAX_PLAIN_BYTES = 4096
_DECISIONS = {"Y": 1.0, "N": 0.0, "-": NO_ANSWER}


@dataclass(frozen=True, slots=True)
class Label:
    same: bool
    authors: tuple[str, str] | None = None


def is_plain(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def read_truth(path: Path) -> dict[ProblemId, Label]:
    """Any fault is an error, since every figure and every trained model rests on the truth."""
    truth: dict[ProblemId, Label] = {}
    try:
        for line in read_lines(path):
            name, label = _plain_label(line) if is_plain(path) else _json_label(line)
            if truth.setdefault(name, label).same != label.same:
                raise FaultError(line.where, f"the id {shown(name)} came before with the opposite truth")
    except FaultError as error:
        raise UsageError(str(error)) from error
    if not truth:
        raise UsageError(f"{path} is empty")
    return _with_folders(truth, path) if is_plain(path) else truth


def _with_folders(truth: dict[ProblemId, Label], path: Path) -> dict[ProblemId, Label]:
    """A one-language copy of a corpus keeps the truth of all languages."""
    folders = {
        name for name in listing(path.parent)[0] if name in truth and any(texts_in(path.parent / name))
    }
    absent = [name for name in truth if name not in folders]
    if not folders or not absent:
        return truth
    log.warning("%s: leaving out the ids that have no folder beside it: %s", path, some_of(absent))
    return {name: label for name, label in truth.items() if name in folders}


def read_answers(path: Path) -> Iterator[tuple[Line, ProblemId, float] | Fault]:
    for line in read_lines(path):
        try:
            yield line, *(_plain_answer(line) if is_plain(path) else _json_answer(line))
        except FaultError as error:
            yield error.fault


def _json_label(line: Line) -> tuple[ProblemId, Label]:
    record = line.record()
    name, same, authors = identifier(record, line), field(record, "same", line), record.get("authors")
    if same not in (True, False):
        raise FaultError(line.where, f'"same" must be true or false, found {shown(same)}')
    if isinstance(authors, list) and len(authors) == 2 and "" not in authors and None not in authors:
        return name, Label(bool(same), (str(authors[0]), str(authors[1])))
    return name, Label(bool(same))


def _json_answer(line: Line) -> tuple[ProblemId, float]:
    record = line.record()
    name, value = identifier(record, line), field(record, "value", line)
    if isinstance(value, list) and len(value) == 1:  # as one PAN 2020 system wrote them
        value = value[0]
    return name, _probability(value, line)


def _probability(value: object, line: Line) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise FaultError(line.where, f"the value must be a number from 0 to 1, found {shown(value)}")
    return float(value)


def _words(line: Line) -> list[str]:
    content = (line.content or b"").strip()
    if b"\r" in content:
        raise FaultError(line.where, LONE_RETURNS)
    if not 0 < len(content) <= _MAX_PLAIN_BYTES:
        raise FaultError(line.where, "too long for an id and its answer")
    try:
        return content.decode("utf-8-sig").split()
    except UnicodeDecodeError as error:
        raise FaultError(line.where, NOT_UTF8) from error


def _plain_label(line: Line) -> tuple[ProblemId, Label]:
    words = _words(line)
    if len(words) < 2 or words[-1].upper() not in ("Y", "N"):
        raise FaultError(line.where, f"expected an id and Y or N, found {shown(' '.join(words))}")
    return " ".join(words[:-1]), Label(words[-1].upper() == "Y")


def _plain_answer(line: Line) -> tuple[ProblemId, float]:
    """`ID score`, or PAN 2013's `ID Y|N|- [score]`, whose decision outranks its score."""
    words = _words(line)
    if len(words) < 2:
        raise FaultError(line.where, f"expected an id and a score, found {shown(' '.join(words))}")
    last = words.pop()
    if last.upper() in _DECISIONS:
        return " ".join(words), _DECISIONS[last.upper()]
    try:
        score = _probability(float(last), line)
    except ValueError:
        score = _probability(last, line)
    if len(words) > 1 and words[-1].upper() in _DECISIONS:
        decision = _DECISIONS[words.pop().upper()]
        if (score - NO_ANSWER) * (decision - NO_ANSWER) <= 0:
            score = math.nextafter(NO_ANSWER, decision)
    return " ".join(words), score
