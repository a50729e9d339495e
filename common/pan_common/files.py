"""Files that appear complete or not at all."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pan_common.errors import PanError


def write_atomically(path: Path, text: str | Iterable[str]) -> None:
    """Write text, or a stream of pieces, as UTF-8. Missing folders are made."""
    target = Path(os.path.realpath(path))
    # A fixed name, so that the next run replaces what a killed one left.
    partial = target.with_name(f".{target.name}.part")
    try:
        if target.exists() and not target.is_file():
            raise PanError(f"cannot write {path}: it exists and is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines([text] if isinstance(text, str) else text)
        partial.replace(target)
    except OSError as error:
        raise PanError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            partial.unlink()
