"""What attribute and group share."""

from collections.abc import Mapping, Sequence

from pan_common.documents.collection import TextCollection
from pan_common.io.display import CAUTION, NOT_PROOF, printable, wrapped
from pan_common.io.errors import UsageError

CLOSING_LINES = "\n" + wrapped(f"{NOT_PROOF} {CAUTION}")

_WIDEST_COLUMN = 60  # one long name must not push every row across the screen


def check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise UsageError(f"{count:,} {what} are past the limit of {most:,}. Name fewer.")


def exit_status(collection: TextCollection) -> int:
    return 1 if collection.unreadable else 0


def joined_limits(*limits: Mapping[str, str]) -> dict[str, str]:
    """Where two have one name, both sentences stay."""
    joined: dict[str, str] = {}
    for name, words in (item for some in limits for item in some.items()):
        joined[name] = f"{joined[name]} {words}" if name in joined else words
    return joined


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return [printable("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
