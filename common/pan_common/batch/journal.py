"""The answers of an unfinished run, one line per chunk, so that the same command can go on from there.

Each line carries a digest of the model and the problems that it answers, and is only ever used for exactly
those. The first line that is torn ends the usable part.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

# A killed process loses nothing that it has written. Syncing is for a machine that goes down.
SECONDS_BETWEEN_SYNCS = 10.0


class Journal:
    def __init__(self, path: Path) -> None:
        """Reads what an earlier run left, and cuts off a torn end."""
        self._file = path.open("a+b")
        self._offsets: dict[str, int] = {}
        self._synced = time.monotonic()
        offset = self._file.seek(0)
        with suppress(ValueError):
            while (line := self._file.readline()).endswith(b"\n"):
                self._offsets[_parse(line)[0]] = offset
                offset += len(line)
        self._file.truncate(offset)

    def is_empty(self) -> bool:
        return os.fstat(self._file.fileno()).st_size == 0

    def recall(self, digest: str) -> Any | None:
        """What an earlier run recorded."""
        if digest not in self._offsets:
            return None
        self._file.seek(self._offsets[digest])
        return _parse(self._file.readline())[1]

    def record(self, digest: str, entry: Any) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(f"{digest} {json.dumps(entry)}\n".encode())
        self._file.flush()
        if time.monotonic() - self._synced > SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing repeats the error that `record` has raised
            self._file.close()


def _parse(line: bytes) -> tuple[str, Any]:
    digest, entry = line.decode().split(" ", 1)
    return digest, json.loads(entry)
