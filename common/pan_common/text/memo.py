"""What was found of the texts that were met last, since one text is often in many pairs."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(Generic[T]):
    """It holds digests and no texts. Threads may share it."""

    def __init__(self, most: int) -> None:
        self._most, self._found, self._lock = most, OrderedDict[bytes, T](), threading.Lock()

    def of_each(self, texts: Sequence[str], find: Callable[[list[str]], Iterable[T]]) -> list[T]:
        """`find` is given those that are new. Its result for one must not depend on the others."""
        digests = [hashlib.sha256(text.encode(errors="surrogatepass")).digest() for text in texts]
        with self._lock:
            found = {digest: self._found[digest] for digest in digests if digest in self._found}
        new = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in found}
        found.update(zip(new, find(list(new.values())), strict=True))
        with self._lock:
            for digest, result in found.items():
                self._found[digest] = result
                self._found.move_to_end(digest)
            while len(self._found) > self._most:
                self._found.popitem(last=False)
        return [found[digest] for digest in digests]
