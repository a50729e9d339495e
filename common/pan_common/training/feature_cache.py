"""Features computed once and read from disk, so that training streams and resumes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from pan_common.io.files import drafting
from pan_common.io.progress import progress

T = TypeVar("T")


class CachedRows:
    """For each item an array; the arrays may differ in their first dimension."""

    def __init__(self, shards: list[Path], shard_size: int) -> None:
        self._rows = [np.load(shard, mmap_mode="r").view(np.ndarray) for shard in shards]
        self._starts = [np.load(shard.with_suffix(".starts.npy")) for shard in shards]
        self._shard_size = shard_size
        self.lengths = np.concatenate([np.diff(starts) for starts in self._starts])

    def __getitem__(self, index: int) -> np.ndarray:
        shard, item = divmod(index, self._shard_size)
        starts = self._starts[shard]
        return self._rows[shard][starts[item] : starts[item + 1]]


def cache_rows(
    folder: Path, items: Sequence[T], compute: Callable[[list[T]], list[np.ndarray]], shard_size: int
) -> CachedRows:
    """Computes only the shards that `folder` lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    shard_size = max(shard_size, len(items) // 200 + 1)  # each mapped shard holds a file open
    shards = {start: folder / f"{start}.npy" for start in range(0, len(items), shard_size)}
    missing = [start for start, shard in shards.items() if not shard.exists()]
    for start in progress(missing, len(shards), folder.name, "parts", done=len(shards) - len(missing)):
        arrays = compute([items[index] for index in range(start, min(start + shard_size, len(items)))])
        np.save(shards[start].with_suffix(".starts.npy"), np.cumsum([0, *map(len, arrays)]))
        with drafting(shards[start]) as draft:
            np.save(draft, np.concatenate(arrays))
    return CachedRows(list(shards.values()), shard_size)
