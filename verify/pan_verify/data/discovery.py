"""Finds verification problems, truth, answers and training texts in what the user names."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from pan_common.documents.corpora.options import DEFAULT_OPTIONS, ReadingOptions
from pan_common.documents.corpora.search import is_corpus
from pan_common.io.author_texts import AuthorText, read_author_texts
from pan_common.io.errors import UsageError
from pan_common.io.inputs import MAX_FOLDER_DEPTH, existing, listing, nothing_found, some_of
from pan_verify.data.author_folders import read_labelled
from pan_verify.data.corpora import LabelledPair, index_pairs
from pan_verify.data.labels import read_truth
from pan_verify.data.pair_lines import kind_of
from pan_verify.data.problems import PairsFile, ProblemFolders, ProblemSet, texts_in

_PROBLEMS = "pairs.jsonl, or problem folders with known01.txt and unknown.txt"
_TEXTS = 'a table with "author" and "text", Author_Title files, or a subfolder of documents for each author'


def find_problems(path: Path) -> ProblemSet:
    source = nearest(path, _problem_sources, _PROBLEMS)
    if source.is_dir():
        folders = _problem_folders(source) or [Path(os.path.abspath(source))]  # noqa: PTH100 (keeps a link's name)
        return ProblemFolders(folders)
    if (kind := kind_of(source)) not in ("pairs", None):
        raise UsageError(f'{source} holds {kind}, not lines with "id" and "pair"')
    if kind is None and source.suffix.lower() not in (".jsonl", ".json", ".ndjson"):
        raise nothing_found(source, _PROBLEMS)
    problems = PairsFile(source)
    if all(problem.id is None for problem in problems):
        first = next(iter(problems), None)
        raise UsageError(f"no line is usable; {first.fault}" if first else f"{source} is empty")
    return problems


def find_labels(path: Path, kind: str) -> Path:
    """The file of "truth" or of "answers"."""

    def candidates(folder: Path) -> list[Path]:
        return named(folder, f"{kind}.jsonl") or named(folder, f"{kind}.txt") or _holding(folder, kind)

    return nearest(path, candidates, f"{kind}.jsonl or {kind}.txt")


def truth_of(problems: ProblemSet) -> Path:
    """The truth file that lies beside the problems."""
    if isinstance(problems, ProblemFolders):
        folder, wanted = problems.path, "truth.txt"
        found = named(folder, wanted)
    else:
        folder, wanted = problems.path.parent, "truth.jsonl"
        found = (
            named(folder, f"{problems.path.stem}-truth.jsonl")
            or named(folder, wanted)
            or _holding(folder, "truth")
        )
    return _only(found, folder, wanted)


def labelled_pairs(path: Path) -> Sequence[LabelledPair]:
    problems = find_problems(path)
    return index_pairs(problems, read_truth(truth_of(problems)))


def pairs_or_texts(
    path: Path, reading: ReadingOptions = DEFAULT_OPTIONS
) -> Sequence[LabelledPair] | Sequence[AuthorText]:
    """A .jsonl file with the keys "author" and "text" is taken as it is, from disk as it is needed."""
    found = _candidates(path, lambda folder: _problem_sources(folder) + _holding(folder, "texts"))
    if (not found or _is_corpus_file(path, reading)) and (texts := read_labelled(path, reading)):
        return texts
    source = _only(found, path, f"{_PROBLEMS}, or {_TEXTS}")
    return read_author_texts(source) if kind_of(source) == "texts" else labelled_pairs(source)


def _is_corpus_file(path: Path, reading: ReadingOptions) -> bool:
    is_plain = (*reading.author_columns, *reading.text_columns) == ("author", "text")
    kinds = [None] if is_plain else [None, "texts"]
    return path.is_file() and kind_of(path) in kinds and is_corpus(path, reading)


def nearest(path: Path, candidates: Callable[[Path], list[Path]], wanted: str) -> Path:
    return _only(_candidates(path, candidates), path, wanted)


def _candidates(path: Path, candidates: Callable[[Path], list[Path]]) -> list[Path]:
    """A file that the user names, else those fewest folders down: archives wrap theirs in one."""
    path = existing(path)
    if path.is_file():
        return [path]
    level, found = [path], list[Path]()
    for _ in range(MAX_FOLDER_DEPTH + 1):
        if found := [candidate for folder in level for candidate in candidates(folder)]:
            break
        level = [folder / name for folder in level for name in listing(folder)[0]]
    return found


def _only(found: list[Path], folder: Path, wanted: str) -> Path:
    if not found:
        raise nothing_found(folder, wanted)
    if len(found) > 1:
        names = some_of([path.relative_to(folder) for path in found])
        raise UsageError(f"looked in {folder} for {wanted}, and found several: {names}. Name one of them")
    return existing(found[0])


def _problem_sources(folder: Path) -> list[Path]:
    if files := named(folder, "pairs.jsonl") or _holding(folder, "pairs"):
        return files
    return [folder] if _problem_folders(folder) or all(texts_in(folder)) else []


def _problem_folders(folder: Path) -> list[Path]:
    return [folder / name for name in listing(folder)[0] if any(texts_in(folder / name))]


def named(folder: Path, wanted: str) -> list[Path]:
    return [folder / name for name in listing(folder)[1] if name.lower() == wanted.lower()]


def _holding(folder: Path, kind: str) -> list[Path]:
    """PAN's training files have long names, so their content decides."""
    files = [folder / name for name in listing(folder)[1] if name.lower().endswith(".jsonl")]
    return [path for path in files if kind_of(path) == kind]
