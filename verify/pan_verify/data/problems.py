"""Problems to answer: a pairs file (PAN 2020-23) or one folder each (PAN 2013-15)."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pan_common.io import limits
from pan_common.io.errors import LimitError
from pan_common.io.fields import identifier
from pan_common.io.files import write_atomically
from pan_common.io.inputs import Fault, FaultError, listing, read_text
from pan_common.io.records import Line, read_lines, shown
from pan_verify.data.pair_lines import ProblemId, pair_of
from pan_verify.results import NO_ANSWER

_KNOWN = re.compile(r"known[-_ ]?\d*\.txt", re.IGNORECASE)
_UNKNOWN = re.compile(r"unknown\.txt", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Problem:
    id: ProblemId | None
    """None if no answer is owed: the line has no id, or repeats an earlier one."""

    known: tuple[str, ...] = ("",)
    questioned: str = ""
    fault: Fault | None = None


class PairsFile:
    """Streams its problems anew on every iteration."""

    answers_name = "answers.jsonl"

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files = [path]

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in read_lines(self.path))

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Problem]:
        return (problem for _, problem in self.with_lines())

    def with_lines(self) -> Iterator[tuple[Line, Problem]]:
        first_lines: dict[ProblemId, int] = {}
        for line in read_lines(self.path):
            problem = read_problem(line)
            first = line.number if problem.id is None else first_lines.setdefault(problem.id, line.number)
            if first != line.number:
                cause = f"the id {shown(problem.id)} repeats line {first}, whose answer is kept"
                problem = Problem(None, fault=Fault(line.where, cause))
            yield line, problem

    def write_answers(self, output: Path, answers: Iterable[tuple[ProblemId, float]]) -> None:
        lines = (json.dumps({"id": name, "value": float(value)}) + "\n" for name, value in answers)
        write_atomically(output / self.answers_name, lines)


def read_problem(line: Line) -> Problem:
    try:
        record = line.record()
        name = identifier(record, line)
        known, questioned = pair_of(record, line)
        return Problem(name, (known,), questioned)
    except FaultError as error:
        with suppress(FaultError):  # an answer is owed wherever the id can still be read
            return Problem(identifier(line.record(errors="replace"), line), fault=error.fault)
        return Problem(None, fault=error.fault)


class ProblemFolders:
    """Each folder holds known01.txt, known02.txt, ... and unknown.txt, and its name is the id."""

    answers_name = "answers.txt"

    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.path = folders[0].parent

    @property
    def files(self) -> list[Path]:
        texts = (path for folder in self.folders for side in texts_in(folder) for path in side)
        return [path for path in texts if path.is_file()]

    def __len__(self) -> int:
        return len(self.folders)

    def __iter__(self) -> Iterator[Problem]:
        return map(read_folder, self.folders)

    def write_answers(self, output: Path, answers: Iterable[tuple[ProblemId, float]]) -> None:
        spell = _pan13_answer if self._is_pan13() else _pan14_answer
        write_atomically(output / self.answers_name, (f"{name} {spell(value)}\n" for name, value in answers))

    def _is_pan13(self) -> bool:
        """Later editions have three digits in an id, and a contents.json."""
        short_ids = all(re.fullmatch(r"(EN|GR|SP)\d\d", folder.name) for folder in self.folders)
        return short_ids and "contents.json" not in map(str.lower, listing(self.path)[1])


def texts_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The known and the unknown texts."""
    names = listing(folder)[1]
    return (
        [folder / name for name in names if _KNOWN.fullmatch(name)],
        [folder / name for name in names if _UNKNOWN.fullmatch(name)],
    )


def read_folder(folder: Path) -> Problem:
    if not folder.name.isprintable():
        return Problem(None, fault=Fault(ascii(str(folder)), "the name cannot stand in answers.txt"))
    known_files, unknown_files = texts_in(folder)
    try:
        if not known_files or len(unknown_files) != 1:
            found = f"{len(known_files)} known and {len(unknown_files)} unknown"
            raise FaultError(folder, f"expected known01.txt, ... and one unknown.txt, found {found}")
        known: list[str] = []
        for path in known_files:
            known.append(_read_document(path))
            limits.check(sum(map(len, known)), limits.MAX_TEXT_CHARACTERS, "characters of known text")
        return Problem(folder.name, tuple(known), _read_document(unknown_files[0]))
    except FaultError as error:
        return Problem(folder.name, fault=error.fault)
    except LimitError as error:
        return Problem(folder.name, fault=Fault(str(folder), str(error)))


def _read_document(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n").strip("\n")


def _rounded(value: float, decimals: int) -> str:
    """Rounding must not turn an answer into 0.5, which means none."""
    if value != NO_ANSWER and round(value, decimals) == NO_ANSWER:
        value = NO_ANSWER + (1 if value > NO_ANSWER else -1) / 10**decimals
    return f"{value:.{decimals}f}"


def _pan14_answer(value: float) -> str:
    return _rounded(value, 3)


def _pan13_answer(value: float) -> str:
    return f"{'-' if value == NO_ANSWER else 'Y' if value > NO_ANSWER else 'N'} {_rounded(value, 2)}"


ProblemSet = PairsFile | ProblemFolders
