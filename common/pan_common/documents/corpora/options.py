"""What the user says of how to read a corpus."""

from collections.abc import Sequence
from typing import NamedTuple

AUTHOR_TITLE, WRITER = "author_title", "writer"


class ReadingOptions(NamedTuple):
    encoding: str = "utf-8"
    author_columns: Sequence[str] = ("author",)
    text_columns: Sequence[str] = ("text",)
    """Of each, the first that a table has is read."""

    file_names: str | None = None
    """AUTHOR_TITLE or WRITER. With None, a folder's names decide."""


DEFAULT_OPTIONS = ReadingOptions()
