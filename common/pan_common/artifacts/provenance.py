"""What a model was made from: its data's hashes, the code's commit and the libraries' versions."""

import hashlib
import os
import platform
import subprocess
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from pan_common import DISTRIBUTION
from pan_common.io.errors import UsageError
from pan_common.io.files import file_checksum
from pan_common.io.inputs import listing

CARRIED_ON_FROM = "carried_on_from"  # the record of the model that training started from
CALIBRATIONS = "calibrations"  # a record for each, in order

_PACKAGE = Path(__file__).resolve().parents[1]
_CODE_FOLDERS = ("common", "verify", "style")
_LIBRARIES = (
    *("keras", "keras-nlp", "numpy", "openvino", "py3langid", "safetensors", "scikit-learn", "scipy"),
    *("sentencex", "tensorflow", "tokenizers"),
)


def provenance_of(data: Sequence[Path]) -> dict[str, Any]:
    """Of work on `data` that begins now. It holds names, and never paths."""
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return {
        "data": data_record(data),
        "code": {"version": version(DISTRIBUTION), **checkout_state(_PACKAGE)},
        "versions": versions,
    }


def data_record(data: Sequence[Path]) -> list[dict[str, str]]:
    paths = (path.resolve() if path.name in ("", "..") else path for path in data)
    found = (file for path in paths for file in (path, *_truth_beside(path)))
    return [{"name": path.name, "sha256": _digest(path)} for path in found]


def _truth_beside(path: Path) -> list[Path]:
    """A file of pairs is only half of the data."""
    if path.suffix.lower() != ".jsonl" or path.is_dir():
        return []
    named = (path.with_name(f"{path.stem}-truth.jsonl"), path.with_name("truth.jsonl"))
    return [file for file in named if file.is_file()][:1]


def _digest(path: Path) -> str:
    """A file's own SHA-256. A folder's covers its files' names and contents, wherever the folder lies."""
    if not path.is_dir():
        try:
            return file_checksum(path)
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from error
    digest = hashlib.sha256()
    for file in _files_in(path, set()):
        with suppress(OSError):  # what cannot be read was not learnt from
            name = file.relative_to(path).as_posix()
            digest.update(os.fsencode(f"{file_checksum(file)}  {name}\n"))
    return digest.hexdigest()


def checkout_state(package: Path) -> dict[str, Any]:
    """Empty unless `package` lies where it does in this project's own repository."""
    root = package.parent.parent
    with suppress(OSError, ValueError, KeyError, subprocess.CalledProcessError):
        project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        if package.parent.name == "common" and project["name"] == DISTRIBUTION:
            commit = _git(root, "rev-parse", "--verify", "HEAD")
            changes = _git(root, "status", "--porcelain", "--untracked-files=normal", "--", *_CODE_FOLDERS)
            return {"commit": commit, "dirty": bool(changes)}
    return {}


def _git(root: Path, *arguments: str) -> str:
    """Naming the repository keeps git from looking for one further up."""
    command = ["git", "--no-optional-locks", "--git-dir=.git", "--work-tree=.", *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, check=True)
    return done.stdout.decode(errors="replace").strip()


def _files_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) not in seen:  # a link may lead back
        seen.add(real)
        folders, files = listing(folder)
        yield from (folder / name for name in files if os.path.isfile(folder / name))  # noqa: PTH113
        for name in folders:
            yield from _files_in(folder / name, seen)
