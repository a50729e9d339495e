"""Style change problems to answer or to train on, in the layouts of PAN 2021 to 2026."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from pan_common import limits
from pan_common.errors import UsageError
from pan_common.inputs import LONE_RETURNS, FaultError, listing, nothing_found, read_bytes, read_text, some_of
from pan_common.records import read_object
from pan_style import layouts
from pan_style.labels import labels_of
from pan_style.results import Analysis

log = logging.getLogger(__name__)

_PROBLEMS = "problem-*.txt files, directly or in dataset1/ to dataset3/ or in easy/, medium/ and hard/"
_ANY_TEXT = re.compile(r"(?:problem-)?(.+)\.txt", re.IGNORECASE)
_LINE_WITH_TEXT = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE)


def split_units(text: str) -> list[str]:
    """Only a line feed ends a unit, and blank lines are none. Spaces stay: they are evidence."""
    lines = islice(_LINE_WITH_TEXT.finditer(text), limits.MAX_UNITS + 1)
    units = [line[0].rstrip("\r") for line in lines]
    if len(units) > limits.MAX_UNITS:
        raise limits.LimitError(f"past the limit of {limits.MAX_UNITS:,} paragraphs or sentences")
    return units


def read_units(path: Path) -> list[str]:
    try:
        units = split_units(read_text(path))
    except limits.LimitError as error:
        raise FaultError(path, str(error)) from error
    if len(units) == 1 and "\r" in units[0]:  # in PAN's files a lone one is no boundary
        log.warning("%s counts as one unit: %s", path, LONE_RETURNS)
    return units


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
        except (FaultError, limits.LimitError):
            units = 1
        return self.solution(Analysis.one_author(units))


def find_problems(path: Path, edition: int | None = None) -> list[Problem]:
    path = Path(path)
    folders = layouts.find_folders(path, _ANY_TEXT if path.suffix and path.is_file() else layouts.PROBLEM)
    if not folders:
        raise nothing_found(path, _PROBLEMS)
    problems = []
    for folder in layouts.one_folder_per_subset(folders, path):
        year = layouts.edition_of(folder, edition)
        first_files: dict[str, Path] = {}
        for name, file_name in folder.files:
            file, solution = folder.path / file_name, folder.output / f"solution-problem-{name}.json"
            problems.append(Problem(file, solution, year, folder.subset, first_files.get(name)))
            first_files.setdefault(name, file)
    return problems


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    subset: str
    """Such as "dataset1" or "easy", or "" in a flat layout."""

    id: str
    units: list[str]
    changes: list[int]
    authors: list[int] | None
    author_count: int | None


def labelled_documents(path: Path, split: str = "train") -> list[LabelledDocument]:
    """The documents of one split. Those in no split folder count as training data."""
    path = Path(path)
    folders = layouts.find_folders(path, layouts.PROBLEM)
    if not folders:
        raise nothing_found(path, _PROBLEMS)
    takes_unsplit = split in ("train", layouts.split_named_by(path.absolute().name))
    chosen = [folder for folder in folders if folder.split == split or (takes_unsplit and not folder.split)]
    if not chosen:
        raise UsageError(
            f"{path} has no {split}/ folder; problems lie in {some_of([f.path for f in folders])}"
        )
    documents = [document for folder in chosen for document in _labelled_in(folder)]
    if not documents:
        raise UsageError(f"no problem in {path} has a usable truth-problem-*.json beside it")
    return documents


def _labelled_in(folder: layouts.Folder) -> Iterator[LabelledDocument]:
    matches = map(layouts.TRUTH.fullmatch, reversed(listing(folder.path)[1]))
    truths = {match[1]: match[0] for match in matches if match}
    unlabelled = []
    for name, file_name in folder.files:
        try:
            if name in truths:
                yield _labelled(folder.subset, name, folder.path / file_name, folder.path / truths.pop(name))
            else:
                unlabelled.append(file_name)
        except FaultError as error:
            log.warning("%s; left out", error)
    if unlabelled:
        log.warning("%s: leaving out the problems that have no truth: %s", folder.path, some_of(unlabelled))


def _labelled(subset: str, name: str, problem: Path, truth: Path) -> LabelledDocument:
    units, record = read_units(problem), read_object(truth)
    authors = labels_of(record, "paragraph-authors", truth) if "paragraph-authors" in record else None
    if authors is not None and "changes" not in record:
        changes = [int(before != after) for before, after in pairwise(authors)]
    else:
        changes = labels_of(record, "changes", truth)
    for described in [len(changes) + 1] + ([] if authors is None else [len(authors)]):
        if described != len(units):
            raise FaultError(truth, f"describes {described} units, but {problem.name} has {len(units)}")
    count = len(set(authors)) if authors else record.get("authors")
    return LabelledDocument(subset, name, units, changes, authors, count if type(count) is int else None)
