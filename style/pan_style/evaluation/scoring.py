"""Pairs truth files with solution files, and gives each edition's figures."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.inputs import Fault, FaultError, nothing_found, open_input, some_of
from pan_common.io.records import read_object
from pan_style.data import layouts
from pan_style.data.labels import is_later_than_2022, labels_of
from pan_style.data.macro_f1 import macro_f1
from pan_style.evaluation import measures

log = logging.getLogger(__name__)

CORRECTED_JER = "task2_jer_corrected"


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    truth: list[int]
    predicted: list[int]


@dataclass
class Task:
    """One key of one subset's files, which gives one F1."""

    figure: str
    edition: int
    subset: str
    key: str
    documents: list[Document] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def joined(self) -> tuple[list[int], list[int]]:
        return (
            [value for document in self.documents for value in document.truth],
            [value for document in self.documents for value in document.predicted],
        )

    def f1(self) -> float | None:
        """None after any fault: a figure over the remaining documents would reward leaving hard ones out."""
        authors = range(1, 5 if self.edition == 2021 else 6)
        labels = {"multi-author": None, "changes": range(2), "paragraph-authors": authors}[self.key]
        return None if self.faults else macro_f1(*self.joined(), labels)


def figures_of(tasks: list[Task]) -> dict[str, float | None]:
    """The official keys in the official order, then the corrected JER."""
    figures = {task.figure: task.f1() for task in tasks}
    for task in tasks:
        if (task.edition, task.key) == (2022, "paragraph-authors"):
            truth, predicted = [d.truth for d in task.documents], [d.predicted for d in task.documents]
            values = (None, None, None) if task.faults else measures.diarization(truth, predicted)
            figures.update(zip(("task2_der", "task2_jer", CORRECTED_JER), values, strict=True))
    return figures


def read_tasks(truth: Path, solutions: Path, edition: int | None = None) -> list[Task]:
    with open_input(truth) as truth, open_input(solutions) as solutions:
        true_folders = layouts.one_folder_per_subset(layouts.find_folders(truth, layouts.TRUTH), truth)
        if not true_folders:
            raise nothing_found(truth, "truth-problem-*.json files")
        solved = layouts.one_folder_per_subset(layouts.find_folders(solutions, layouts.SOLUTION), solutions)
        if not solved:
            raise nothing_found(solutions, "solution-problem-*.json files")
        alone = len(true_folders) == 1
        tasks = []
        for folder in true_folders:
            own = _tasks_of(folder, edition, alone)
            if partner := _partner(folder, solved, alone):
                _fill(own, folder, partner)
            else:
                found = some_of([other.path for other in solved])
                for task in own:
                    task.faults.append(Fault(str(folder.path), f"has no solutions; they lie only in {found}"))
            tasks += own
    if len({task.figure for task in tasks}) < len(tasks):
        names = some_of([folder.path for folder in true_folders])
        raise UsageError(f"these truth folders do not form one edition: {names}. Name one of them")
    return sorted(tasks, key=lambda task: task.figure)


def _tasks_of(folder: layouts.Folder, edition: int | None, alone: bool) -> list[Task]:
    if edition is None and not folder.subset:  # 2021 and 2023 are both flat, but only 2021 has this key
        edition = 2021 if "multi-author" in _read_truth(folder.path / folder.files[0][1]) else 2023
    elif edition is None and folder.subset == layouts.NUMBERING_TASK:  # the other two score alike in both
        edition = 2023 if all(is_later_than_2022(folder.path / name) for _, name in folder.files) else None
    edition = layouts.edition_of(folder, edition)
    keys = layouts.solution_keys(edition, folder.subset)
    if edition == 2021:
        names = ["task1_score", "task2_score", "task3_score"]
    elif not folder.subset or (alone and (edition == 2023 or folder.named_2023)):
        names = ["f1_score"]
    else:
        names = [f"task{(layouts.DATASETS + layouts.LEVELS).index(folder.subset) % 3 + 1}_f1_score"]
    return [Task(name, edition, folder.subset, key) for name, key in zip(names, keys, strict=True)]


def _partner(folder: layouts.Folder, solved: list[layouts.Folder], alone: bool) -> layouts.Folder | None:
    """The subset's own folder. Where one subset is scored alone, a flat one will do."""
    matches = [other for other in solved if other.subset == folder.subset]
    matches += [other for other in solved if _same_level_of_2023(folder, other)]
    if alone and not matches and len(solved) == 1 and not (folder.subset and solved[0].subset):
        matches = solved
    return matches[0] if matches else None


def _same_level_of_2023(one: layouts.Folder, other: layouts.Folder) -> bool:
    levels = {layouts.task_of(2023, folder.subset) for folder in (one, other)}
    return (one.named_2023 or other.named_2023) and len(levels) == 1


def _read_truth(path: Path) -> dict[str, object]:
    try:
        return read_object(path)
    except FaultError as error:
        raise UsageError(str(error)) from error


def _fill(tasks: list[Task], truth: layouts.Folder, solved: layouts.Folder) -> None:
    truth_files, solution_files = dict(reversed(truth.files)), dict(reversed(solved.files))
    for name in reversed(truth_files):
        truth_path = truth.path / truth_files[name]
        solution_path = solved.path / solution_files.pop(name, f"solution-problem-{name}.json")
        for task in tasks:
            try:
                task.documents.append(_document(name, task.key, truth_path, solution_path))
            except FaultError as error:
                task.faults.append(error.fault)
    if solution_files:
        extra = some_of(list(reversed(solution_files.values())))
        log.warning(f"{solved.path}: ignoring the solutions that have no truth in {truth.path}: {extra}")


def _document(name: str, key: str, truth: Path, solution: Path) -> Document:
    expected = labels_of(read_object(truth), key, truth)
    if key == "paragraph-authors" and not expected:
        raise FaultError(truth, f'"{key}" is empty')
    if not solution.exists():
        raise FaultError(solution, "is missing")
    predicted = labels_of(read_object(solution), key, solution)
    if len(predicted) != len(expected):
        raise FaultError(solution, f'"{key}" has {len(predicted)} values, but {truth} has {len(expected)}')
    return Document(name, expected, predicted)
