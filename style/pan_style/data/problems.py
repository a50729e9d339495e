"""Style change problems to answer, in the layouts of PAN 2021 to 2026."""

import logging
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pan_common.io import limits
from pan_common.io.errors import LimitError
from pan_common.io.inputs import (
    LONE_RETURNS,
    FaultError,
    nothing_found,
    read_bytes,
    read_text,
)
from pan_style.data import layouts
from pan_style.data.margins import BOM, without_margins
from pan_style.results import Analysis

log = logging.getLogger(__name__)

PROBLEM_LAYOUTS = "problem-*.txt files, directly or in dataset1/ to dataset3/ or in easy/, medium/ and hard/"
_ANY_TEXT = re.compile(r"(?:problem-)?(.+)\.txt", re.IGNORECASE)
_LINE_WITH_TEXT = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE)


def split_units(text: str) -> list[str]:
    """Only a line feed ends a unit, and blank lines are none. Spaces stay: they are evidence."""
    lines = islice(_LINE_WITH_TEXT.finditer(text.lstrip(BOM)), limits.MAX_UNITS + 1)
    units = [line[0].rstrip("\r") for line in lines]
    if len(units) > limits.MAX_UNITS:
        raise LimitError(f"past the limit of {limits.MAX_UNITS:,} paragraphs or sentences")
    return units


def read_units(path: Path) -> list[str]:
    try:
        units = split_units(read_text(path))
    except LimitError as error:
        raise FaultError(path, str(error)) from error
    if len(units) == 1 and "\r" in units[0]:  # in PAN's files a lone one is no boundary
        log.warning("%s counts as one unit: %s", path, LONE_RETURNS)
    return without_margins(units)


@dataclass(frozen=True, slots=True)
class Problem:
    path: Path
    solution_path: Path
    """Relative to the output folder."""

    edition: int
    subset: str
    repeats: Path | None = None
    """An earlier file with the same id. That one keeps the solution, so none is owed for this one."""

    @property
    def task(self) -> str | None:
        return layouts.task_of(self.edition, self.subset)

    @property
    def max_authors(self) -> int | None:
        """None where the solution numbers no authors."""
        if "paragraph-authors" not in layouts.solution_keys(self.edition, self.subset):
            return None
        return 5 if self.edition == 2022 else 4

    def read_units(self) -> list[str]:
        if self.repeats:
            raise FaultError(self.path, f"repeats the id of {self.repeats.name}, whose solution is kept")
        return read_units(self.path)

    def solution(self, analysis: Analysis) -> dict[str, int | list[int]]:
        single = (self.edition, self.subset) == (2022, "dataset1")
        values: dict[str, int | list[int]] = {
            "multi-author": int(analysis.multi_author),
            "changes": [int(change) for change in (analysis.single_change if single else analysis.changes)],
            # PAN counts an empty file as one paragraph.
            "paragraph-authors": [min(int(n), self.max_authors or n) for n in analysis.authors] or [1],
        }
        return {key: values[key] for key in layouts.solution_keys(self.edition, self.subset)}

    def neutral_solution(self) -> dict[str, int | list[int]]:
        """For an unusable file: one author, and the right length wherever lines can still be counted."""
        try:
            units = len(split_units(read_bytes(self.path).decode("utf-8-sig", "replace")))
        except (FaultError, LimitError):
            units = 1
        return self.solution(Analysis.one_author(units))


def find_problems(path: Path, edition: int | None = None) -> list[Problem]:
    path = Path(path)
    folders = layouts.find_folders(path, _ANY_TEXT if path.suffix and path.is_file() else layouts.PROBLEM)
    if not folders:
        raise nothing_found(path, PROBLEM_LAYOUTS)
    problems = []
    for folder in layouts.one_folder_per_subset(folders, path):
        year = layouts.edition_of(folder, edition)
        first_files: dict[str, Path] = {}
        for name, file_name in folder.files:
            file, solution = folder.path / file_name, folder.output / f"solution-problem-{name}.json"
            problems.append(Problem(file, solution, year, folder.subset, first_files.get(name)))
            first_files.setdefault(name, file)
    return problems
