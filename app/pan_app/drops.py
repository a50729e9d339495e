"""What was dropped at one time, as it was read."""

from pathlib import Path

import msgspec

DROPPED, KEPT, LISTING = Path("dropped"), Path("kept"), Path("listing.json")
"""In its job's folder: the files as they came, each text as a file of its own, and the Listing."""


class Settings(msgspec.Struct):
    needs_writers: bool = False
    encoding: str = "utf-8"
    author_column: str = "author"
    text_column: str = "text"


class Text(msgspec.Struct):
    name: str
    writer: str = ""
    work: str = ""  # empty unless it is one of several pieces
    kept: str = ""  # named by its hash; an unreadable document has one too, so that the report names it
    is_part: bool = False  # of a table, a chat or a mailbox
    encoding: str | None = "utf-8"  # None if it has yet to be chosen
    fault: str = ""
    length: str = ""
    left_out: str = ""
    opening: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        return Path(self.name).name, Path(self.kept).name


class Listing(msgspec.Struct):
    settings: Settings
    texts: list[Text] = []
    columns: list[str] = []  # the headings of its tables


def listing_of(folder: Path) -> Listing:
    return msgspec.json.decode((folder / LISTING).read_bytes(), type=Listing)
