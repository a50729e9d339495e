"""What may be dropped, and the names that it gets on disk."""

from collections.abc import Callable
from itertools import count
from pathlib import Path, PureWindowsPath

from pathvalidate import sanitize_filename

from pan_common.io.errors import UsageError
from pan_common.io.inputs import is_litter

MOST_FILE_BYTES = 200_000_000
MOST_DROP_BYTES = 1_000_000_000
MOST_DROP_TEXTS = 5_000  # each is a row of the page
_LONGEST_NAME = 200  # in bytes, with room for a number


def plain_name(name: str) -> str:
    """One step of a path, whatever it holds, and none that a command would pass over as hidden."""
    plain = sanitize_filename(name.replace("\\", "-"), "-", platform="auto", max_len=_LONGEST_NAME) or "-"
    return f"-{plain}" if plain.startswith(".") or is_litter(plain) else plain


def unused(name: str, is_taken: Callable[[str], bool]) -> str:
    numbered = (f"{Path(name).stem} ({number}){Path(name).suffix}" for number in count(2))
    return next(own for own in numbered if not is_taken(own)) if is_taken(name) else name


def new_file(folder: Path, *steps: str) -> Path:
    """A free place below the folder."""
    parent, name = folder.joinpath(*map(plain_name, steps[:-1])), Path(steps[-1].replace("/", "-"))
    parent.mkdir(parents=True, exist_ok=True)
    whole = plain_name(name.stem) + name.suffix  # a long name keeps its suffix
    is_plain = name.suffix[1:].isalnum() and len(name.suffix) < 10
    return parent / unused(whole if is_plain else plain_name(steps[-1]), lambda own: (parent / own).exists())


def steps_of(name: str) -> tuple[str, ...]:
    """Those of a dropped file's path inside what was dropped."""
    steps = tuple(name.split("/"))
    if {"", ".", ".."} & {*steps, *PureWindowsPath(name).parts}:
        raise UsageError(f"The name {name!r} points outside the folder that was dropped.")
    return steps
