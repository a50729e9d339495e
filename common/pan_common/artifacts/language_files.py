"""An embedding's languages, a file each. A run reads those that it meets, and shipped models share theirs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors import safe_open

EMBEDDING = "embedding"
"""The folder of the files, and what begins the names of their weights."""

Arrays = dict[str, np.ndarray]


def by_file(weights: Mapping[str, np.ndarray], rest: str) -> dict[str, Arrays]:
    """`rest` names the file for those that belong to no language."""
    found = defaultdict[str, Arrays](dict, {rest: {}})
    for name, array in weights.items():
        folder, _, below = name.partition("/")
        found[f"{folder}/{below.partition('/')[0]}.safetensors" if folder == EMBEDDING else rest][name] = (
            array
        )
    return found


def shared_folder() -> Path:
    home = Path(str(files("pan_common")))
    return home / "models" if (home / "models").is_dir() else home.parents[1] / "models" / EMBEDDING


def shared_name(name: str, checksum: str) -> str:
    return f"{Path(name).stem}-{checksum[:12]}.safetensors"


def located(folder: Path, name: str, checksum: str) -> Path:
    shared = shared_folder() / shared_name(name, checksum)
    return shared if shared.is_file() and not (folder / name).exists() else folder / name


class LazyWeights(Mapping[str, np.ndarray]):
    """`arrays`, and those of some files, each of which is read by its function when it is first needed."""

    def __init__(self, arrays: Arrays, readers: Mapping[Path, Callable[[], Arrays]]) -> None:
        self._arrays, self._readers = dict(arrays), dict[str, Callable[[], Arrays]]()
        for file, read in readers.items():
            with safe_open(file, "numpy") as header:
                self._readers |= dict.fromkeys(header.keys(), read)
        self._names = dict.fromkeys([*arrays, *self._readers])

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._arrays |= self._readers[name]()
        return self._arrays[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __reduce__(self) -> tuple[type[Arrays], tuple[Arrays]]:
        """A copy may be opened where the files are not."""
        return dict, (dict(self),)
