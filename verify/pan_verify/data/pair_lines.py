"""One line of the JSON Lines files: pairs, truth and author-labelled texts."""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from pan_common.io.fields import Identifier, field, text_of
from pan_common.io.inputs import FaultError
from pan_common.io.records import Line, read_lines, shown

ProblemId = Identifier

_KINDS = {"pair": "pairs", "same": "truth", "value": "answers", "text": "texts"}


def kind_of(path: Path) -> str | None:
    """What a file's first lines hold: "pairs", "truth", "answers" or "texts"."""
    if path.is_file():
        for line in islice(read_lines(path), 5):
            with suppress(FaultError):
                record = line.record(errors="replace")
                if kind := next((kind for key, kind in _KINDS.items() if key in record), None):
                    return kind
    return None


def pair_of(record: dict[str, Any], line: Line) -> tuple[str, str]:
    pair = field(record, "pair", line)
    if not isinstance(pair, list) or len(pair) != 2:
        found = f"a list of {len(pair)}" if isinstance(pair, list) else shown(pair)
        raise FaultError(line.where, f'"pair" must be a list of two texts, found {found}')
    return text_of(pair[0], "the first text", line), text_of(pair[1], "the second text", line)
