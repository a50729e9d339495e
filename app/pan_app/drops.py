"""What was dropped at one time, as it was read."""

from pathlib import Path

import msgspec

DROPPED, KEPT, LISTING = Path("dropped"), Path("kept"), Path("listing.json")
"""In its job's folder: the files as they came, each text as a file named by its number, and the Listing."""


class Settings(msgspec.Struct):
    needs_writers: bool = False
    encoding: str = "utf-8"
    author_column: str = "author"
    text_column: str = "text"


class Text(msgspec.Struct):
    name: str
    writer: str = ""
    work: str = ""
    """Empty unless it is one of several pieces."""

    is_kept: bool = False
    """An unreadable document is kept too, so that the report names it."""

    is_part: bool = False
    """Of a table, a chat or a mailbox."""

    fault: str = ""
    length: str = ""
    left_out: str = ""
    opening: str = ""


class Listing(msgspec.Struct):
    settings: Settings
    texts: list[Text] = []
    columns: list[str] = []
    """The headings of its tables."""


def listing_of(folder: Path) -> Listing:
    return msgspec.json.decode((folder / LISTING).read_bytes(), type=Listing)
