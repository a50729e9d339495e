"""PAN's problems with their truth."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.inputs import FaultError, listing, nothing_found, some_of
from pan_common.io.records import read_object
from pan_style.data import layouts
from pan_style.data.labels import is_later_than_2022, labels_of
from pan_style.data.problems import PROBLEM_LAYOUTS, read_units

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    subset: str
    """Such as "dataset1" or "easy", or "" in a flat layout. PAN 2023's datasets go by their levels."""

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
        raise nothing_found(path, PROBLEM_LAYOUTS)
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
    subset = _task_of(folder, [folder.path / name for name in truths.values()])
    unlabelled = []
    for name, file_name in folder.files:
        try:
            if name in truths:
                yield _labelled(subset, name, folder.path / file_name, folder.path / truths.pop(name))
            else:
                unlabelled.append(file_name)
        except FaultError as error:
            log.warning("%s; left out", error)
    if unlabelled:
        log.warning("%s: leaving out the problems that have no truth: %s", folder.path, some_of(unlabelled))


def _task_of(folder: layouts.Folder, truths: list[Path]) -> str:
    if folder.subset not in layouts.DATASETS:
        return folder.subset
    level = layouts.task_of(2023, folder.subset) or ""
    if folder.named_2023:
        return level
    if truths and all(map(is_later_than_2022, truths)):
        log.info("%s has the truth files of PAN 2023, so it is the level %s", folder.path, level)
        return level
    return folder.subset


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
