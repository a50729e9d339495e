"""Where each edition keeps its files, and what it asks of a subset."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH, existing, listing, some_of

log = logging.getLogger(__name__)

EDITIONS = range(2021, 2027)
DATASETS = ("dataset1", "dataset2", "dataset3")
LEVELS = ("easy", "medium", "hard")
TASKS = DATASETS + LEVELS
NUMBERING_TASK = "dataset2"  # the one that scores author numbers and not changes
SPLITS = ("validation", "test", "train")  # in order of preference: the first can be both answered and scored
TOKENS_PER_DOCUMENT, UNITS_PER_DOCUMENT = 430, 11  # in PAN 2022, for estimates of time

PROBLEM = re.compile(r"problem-(.+)\.txt", re.IGNORECASE)
TRUTH = re.compile(r"truth-problem-(.+)\.json", re.IGNORECASE)
SOLUTION = re.compile(r"solution-problem-(.+)\.json", re.IGNORECASE)
_PAN23_FOLDER = re.compile(r"pan23-multi-author-analysis-(dataset[123])\b")  # a split or .zip may follow


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder that directly holds files of one kind."""

    path: Path
    subset: str
    """One of TASKS, or "" in a flat layout."""

    split: str
    """One of SPLITS, or "" if no folder below the named path has such a name."""

    output: Path
    """Where its solutions go. The output mirrors the subset folders that lie below the named path."""

    files: tuple[tuple[str, str], ...]
    """Each file's problem id and name."""

    named_2023: bool = False
    """It is, or lies in, a folder with one of PAN 2023's long names. The subset is then one of DATASETS."""


def find_folders(path: Path, pattern: re.Pattern[str]) -> list[Folder]:
    """Every folder at or below path with files of the pattern. A named file is a folder of one."""
    path = existing(path)
    root = path if path.is_dir() else path.parent
    own_name = _own_name(root)
    if path.is_file():
        match = pattern.fullmatch(path.name)
        return [_folder(root, own_name, (), ((match[1], path.name),))] if match else []
    return _levels_apart([_folder(root, own_name, *found) for found in _walk(root, (), pattern)])


def _folder(root: Path, own_name: str, parts: tuple[str, ...], files: tuple[tuple[str, str], ...]) -> Folder:
    below = [part.lower() for part in reversed(parts)]
    output = next((name for name in below if name in TASKS), "")
    subset = output or (own_name if own_name in TASKS else "")
    split = next(filter(None, map(split_named_by, below)), "")
    long_name = next(filter(None, map(_PAN23_FOLDER.match, [*below, own_name])), None)
    if long_name and subset not in LEVELS:
        return Folder(root.joinpath(*parts), long_name[1], split, Path(output), files, named_2023=True)
    return Folder(root.joinpath(*parts), subset, split, Path(output), files)


def _levels_apart(folders: list[Folder]) -> list[Folder]:
    """PAN 2023 ran one level at a time, into the output folder itself. Several go where its verifier looks,
    unless another edition's folders claim the output."""
    levels = {folder.subset for folder in folders if folder.named_2023}
    if len(levels) < 2 or any(folder.output.name and not folder.named_2023 for folder in folders):
        return folders
    return [replace(f, output=Path(f.subset)) if f.named_2023 and not f.output.name else f for f in folders]


def _walk(
    root: Path, parts: tuple[str, ...], pattern: re.Pattern[str]
) -> Iterator[tuple[tuple[str, ...], tuple[tuple[str, str], ...]]]:
    folders, names = listing(root.joinpath(*parts))
    files = tuple((match[1], name) for name in names if (match := pattern.fullmatch(name)))
    if files:
        yield parts, files
    for name in folders:
        if len(parts) < MAX_FOLDER_DEPTH and (not files or name.lower() in TASKS):
            yield from _walk(root, (*parts, name), pattern)


def split_named_by(name: str) -> str:
    """PAN 2023 ends long folder names with the split."""
    last_word = re.split(r"[-_]", name.lower())[-1]
    return last_word if last_word in SPLITS else ""


def _own_name(folder: Path) -> str:
    """The user may name dataset1/ or dataset1/validation/ alone."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 (resolving would lose a link's name)
    return (folder.parent if folder.name.lower() in SPLITS else folder).name.lower()


def one_folder_per_subset(folders: list[Folder], path: Path) -> list[Folder]:
    """Ids repeat between splits, so one run can take only one split of a subset."""
    order = ("", *SPLITS)
    if any(folder.output.name for folder in folders):
        for stray in [folder for folder in folders if not folder.output.name and folder.path != path]:
            what = "of another edition" if stray.named_2023 else "none of PAN's subset folders"
            log.warning("leaving out %s, which is %s", stray.path, what)
            folders = [folder for folder in folders if folder is not stray]
    chosen = []
    for output in dict.fromkeys(folder.output for folder in folders):
        rivals = sorted((f for f in folders if f.output == output), key=lambda f: order.index(f.split))
        names = [f"{folder.path.relative_to(path)}/" for folder in rivals] if len(rivals) > 1 else []
        if names and (not rivals[0].split or rivals[0].split == rivals[1].split):
            raise UsageError(f"{path} holds several sets of problems: {some_of(names)}. Name one of them")
        if names:
            log.warning(
                "taking %s and not %s; name a split's folder to choose it", names[0], some_of(names[1:])
            )
        chosen.append(rivals[0])
    return chosen


def edition_of(folder: Folder, edition: int | None) -> int:
    """Without an edition, the one whose answers serve every edition with that layout."""
    if folder.named_2023 and edition == 2022:
        raise UsageError(f"{folder.path} is a level of PAN 2023, and none of PAN 2022's tasks")
    if folder.named_2023 and edition is None:
        return 2023
    if edition is None:
        return 2022 if folder.subset in DATASETS else 2024 if folder.subset in LEVELS else 2021
    if edition not in EDITIONS:
        raise UsageError(f"the edition must be a year from {EDITIONS[0]} to {EDITIONS[-1]}, not {edition}")
    if edition == 2022 and folder.subset not in DATASETS:
        raise UsageError(
            f"PAN 2022 tells its three tasks apart by the folders {', '.join(DATASETS)}, "
            f"and {folder.path} is in none of them"
        )
    return edition


def task_of(edition: int, subset: str) -> str | None:
    """Which of TASKS a subset poses. PAN 2023 gave its three levels the folder names of 2022."""
    if subset in DATASETS and edition != 2022:
        return LEVELS[DATASETS.index(subset)] if edition > 2022 else None
    return subset or None


def solution_keys(edition: int, subset: str) -> tuple[str, ...]:
    if edition == 2021:
        return ("multi-author", "changes", "paragraph-authors")
    return ("paragraph-authors",) if (edition, subset) == (2022, NUMBERING_TASK) else ("changes",)
