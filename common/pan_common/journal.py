"""The answers of an unfinished run, one line per chunk, so that the same command can go on from there.

Each line carries a digest of the model and the problems that it answers. A line is only ever used for exactly
those, and the first line that is torn or belongs to another run ends the usable part.
"""

import fcntl
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

# A killed process loses nothing that it has written. Syncing is for a machine that goes down.
SECONDS_BETWEEN_SYNCS = 10.0


class Journal:
    """Call `recall` for chunk after chunk until it returns None, then `record` each of the others."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b")
        self._file.seek(0)
        self._usable_bytes = 0
        self._synced = time.monotonic()

    def lock(self) -> bool:
        """False if another run holds the journal. The lock ends with the process."""
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # some network file systems have no locks at all
            return not isinstance(error, BlockingIOError)
        return True

    def is_empty(self) -> bool:
        return os.fstat(self._file.fileno()).st_size == 0

    def recall(self, digest: str) -> Any | None:
        line = self._file.readline()
        prefix = f"{digest} ".encode()
        if not (line.startswith(prefix) and line.endswith(b"\n")):
            return None
        try:
            entry = json.loads(line.removeprefix(prefix))
        except ValueError:
            return None
        self._usable_bytes += len(line)
        return entry

    def record(self, digest: str, entry: Any) -> None:
        self._file.seek(self._usable_bytes)
        self._file.truncate()
        self._usable_bytes += self._file.write(f"{digest} {json.dumps(entry)}\n".encode())
        self._file.flush()
        if time.monotonic() - self._synced > SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing repeats the error that `record` has raised
            self._file.close()
