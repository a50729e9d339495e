"""Random access to a corpus of which only an index is held in memory."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")


class LazySequence(Sequence[Item], Generic[Item]):
    """Reads an item from its place each time that it is asked for. A slice is lazy too."""

    def __init__(self, read: Callable[[Any], Item], places: Sequence[Any]) -> None:
        self._read, self._places = read, places

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return LazySequence(self._read, self._places[index])
        return self._read(self._places[index])
