"""Labelled corpora with random access. Only an index of them is held in memory."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pan_common.errors import PanError, UsageError
from pan_common.inputs import FaultError, some_of
from pan_common.records import Line, read_lines
from pan_verify.labels import Label
from pan_verify.pair_lines import ProblemId, field, identifier, text_of
from pan_verify.problems import PairsFile, Problem, ProblemSet, read_folder, read_problem

log = logging.getLogger(__name__)

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class LabelledPair:
    id: ProblemId
    known: tuple[str, ...]
    questioned: str
    same: bool
    authors: tuple[str, str] | None


@dataclass(frozen=True, slots=True)
class AuthorText:
    author: str
    work: str
    text: str


class LazySequence(Sequence[Item], Generic[Item]):
    """Reads an item from its place each time that it is asked for. A slice is lazy too."""

    def __init__(self, read: Callable[[Any], Item], places: Sequence[Any]) -> None:
        self._read, self._places = read, places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return LazySequence(self._read, self._places[index])
        return self._read(self._places[index])


def index_pairs(problems: ProblemSet, truth: dict[ProblemId, Label]) -> Sequence[LabelledPair]:
    """Unusable and unlabelled problems are named and left out."""
    if isinstance(problems, PairsFile):
        located: Any = (((line.offset, line.number), problem) for line, problem in problems.with_lines())
    else:
        located = zip(problems.folders, problems, strict=True)
    places, unlabelled = [], []
    for place, problem in located:
        if problem.fault:
            log.warning("%s; left out", problem.fault)
        elif problem.id in truth:
            places.append(place)
        else:
            unlabelled.append(problem.id)
    if unlabelled:
        log.warning("%s: leaving out the ids that have no truth: %s", problems.path, some_of(unlabelled))
    if not places:
        raise UsageError(f"{problems.path} holds no usable pair whose id is in the truth")

    def read(place: Path | tuple[int, int]) -> LabelledPair:
        problem: Problem = (
            read_folder(place) if isinstance(place, Path) else read_problem(_line_at(problems.path, *place))
        )
        if problem.fault or problem.id is None or problem.id not in truth:
            raise PanError(f"{problems.path} changed while it was in use")
        label = truth[problem.id]
        return LabelledPair(problem.id, problem.known, problem.questioned, label.same, label.authors)

    return LazySequence(read, places)


def index_texts(path: Path) -> Sequence[AuthorText]:
    places = []
    for line in read_lines(path):
        try:
            _author_text(line)
            places.append((line.offset, line.number))
        except FaultError as error:
            log.warning("%s; left out", error)
    if not places:
        raise UsageError(f'{path} holds no usable line with "author" and "text"')
    return LazySequence(lambda place: _author_text(_line_at(path, *place)), places)


def _author_text(line: Line) -> AuthorText:
    record = line.record()
    author = str(identifier(record, line, "author"))
    if not author.strip():
        raise FaultError(line.where, '"author" is empty')
    work = f"line {line.number}" if record.get("work") in (None, "") else identifier(record, line, "work")
    return AuthorText(author, str(work), text_of(field(record, "text", line), '"text"', line))


def _line_at(path: Path, offset: int, number: int) -> Line:
    for line in read_lines(path, offset, number):
        return line
    raise PanError(f"{path} changed while it was in use")
