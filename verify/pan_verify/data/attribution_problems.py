"""PAN 2018's and 2019's attribution folders, and their answers."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pan_common.io import limits
from pan_common.io.errors import LimitError, UsageError
from pan_common.io.inputs import Fault, FaultError, listing, read_bytes, read_text
from pan_common.io.records import parse_json, read_object, shown
from pan_verify.data.discovery import named, nearest

NONE_OF_THEM = "<UNK>"

_COLLECTION, _PROBLEM = "collection-info.json", "problem-info.json"
_WANTED = f"{_COLLECTION}, or problem folders with {_PROBLEM}"


@dataclass(frozen=True, slots=True)
class AttributionProblem:
    name: str
    folder: Path
    encoding: str

    @property
    def answers_name(self) -> str:
        return f"answers-{self.name}.json"

    def files(self) -> tuple[list[Path], dict[str, list[Path]]]:
        """The questioned texts, and each candidate's."""
        where = _entry(self.folder, _PROBLEM)
        info = read_object(where)
        unknown = _entry(self.folder, _plain_name(info, "unknown-folder", where))
        listed = info.get("candidate-authors")
        if not isinstance(listed, list) or not listed:
            raise FaultError(
                where, f'"candidate-authors" must be a list of candidates, found {shown(listed)}'
            )
        authors = [_plain_name(candidate, "author-name", where) for candidate in listed]
        if not (questioned := _texts_in(unknown)):
            raise FaultError(unknown, "there is no .txt file to attribute")
        return questioned, {author: _texts_in(_entry(self.folder, author)) for author in authors}

    def read(self, path: Path) -> str:
        try:
            text = read_bytes(path).decode(self.encoding).removeprefix("\ufeff")
            limits.check_text(text)
        except UnicodeError as error:
            raise FaultError(path, f"not {self.encoding} text, which is its problem's encoding") from error
        except LimitError as error:
            raise FaultError(path, str(error)) from error
        return text.replace("\r\n", "\n").strip("\n")


def find_attribution_problems(path: Path, encoding: str) -> tuple[list[AttributionProblem], list[Fault]]:
    """With the faults of the list's unusable entries. `encoding` is for a problem that states none."""
    source = nearest(path, _sources, _WANTED)
    if source.is_file() and source.name.lower() == _PROBLEM:
        source = source.parent
    try:
        if source.is_file():
            return _listed(source, encoding)
        folders = _problem_folders(source) or [source.resolve()]
        # One problem of a collection keeps the encoding that the collection states.
        beside = named(folders[0].parent, _COLLECTION)
        stated = {p.name: p.encoding for p in _listed(beside[0], encoding)[0]} if beside else {}
    except FaultError as error:
        raise UsageError(str(error)) from error
    return [AttributionProblem(f.name, f, stated.get(f.name, encoding)) for f in folders], []


def answers_as_json(authors: Mapping[str, str]) -> str:
    """`authors` are by the names of the questioned files."""
    answers = [{"unknown-text": name, "predicted-author": author} for name, author in authors.items()]
    return json.dumps(answers, indent=4) + "\n"


def _sources(folder: Path) -> list[Path]:
    if found := named(folder, _COLLECTION):
        return found
    return [folder] if named(folder, _PROBLEM) or _problem_folders(folder) else []


def _problem_folders(folder: Path) -> list[Path]:
    return [folder / name for name in listing(folder)[0] if named(folder / name, _PROBLEM)]


def _listed(file: Path, encoding: str) -> tuple[list[AttributionProblem], list[Fault]]:
    entries = parse_json(read_text(file), file)
    if not isinstance(entries, list) or not entries:
        raise FaultError(file, f"expected a list of problems, found {shown(entries)}")
    problems: dict[str, AttributionProblem] = {}
    faults = []
    for number, entry in enumerate(entries, 1):
        where = f"{file}, entry {number}"
        try:
            name = _plain_name(entry, "problem-name", where)
            if name in problems:
                raise FaultError(where, f"{name} is listed twice")
            stated = _checked_encoding(entry.get("encoding") or encoding, where)
            problems[name] = AttributionProblem(name, _entry(file.parent, name), stated)
        except FaultError as error:
            faults.append(error.fault)
    return list(problems.values()), faults


def _checked_encoding(name: object, where: str) -> str:
    try:
        "a".encode(str(name))
    except (LookupError, ValueError) as error:
        raise FaultError(where, f"{shown(name)} is no encoding") from error
    return str(name)


def _plain_name(record: object, key: str, where: object) -> str:
    """Never a path: it names a folder to read, and a file to write."""
    name = record.get(key) if isinstance(record, dict) else None
    if not isinstance(name, str) or not name.strip(". ") or not name.isprintable() or set(name) & set("/\\:"):
        raise FaultError(where, f'"{key}" must be the name of a folder, found {shown(name)}')
    return name


def _entry(folder: Path, name: str) -> Path:
    """In any letter case."""
    if (folder / name).exists() or not folder.is_dir():
        return folder / name
    return folder / next((n for names in listing(folder) for n in names if n.lower() == name.lower()), name)


def _texts_in(folder: Path) -> list[Path]:
    names = listing(folder)[1] if folder.is_dir() else []
    return [folder / name for name in names if name.lower().endswith(".txt")]
