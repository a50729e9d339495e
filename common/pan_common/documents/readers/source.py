"""The file that a reader is given."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path

from pan_common.documents import sizes
from pan_common.documents.document import LeftOut
from pan_common.io import limits
from pan_common.io.errors import LimitError, UsageError

# What browsers and mail programs mean by these names: mostly a wider set of characters.
_AS_PROGRAMS_MEAN_IT = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso8859-8",
    "x-mac-cyrillic": "mac-cyrillic",
}
_SEVEN_BIT = ("iso2022", "hz", "utf-7")
# Latin-1 as the last candidate shows that the others failed, before anything is guessed.
_FITS_ANY_BYTES = "l1"


@dataclass
class Source:
    path: Path
    encoding: str
    """For text whose file does not name its own, and that is not UTF-8."""

    left_out: LeftOut = field(default_factory=LeftOut)

    def content(self, most_bytes: int) -> bytes:
        limits.check(self.path.stat().st_size, most_bytes, "bytes", self.path)
        return self.path.read_bytes()

    def decode(self, content: bytes, declared: str | None = None) -> str:
        """By the byte-order mark, else as the file declares, else as UTF-8 or in the named encoding."""
        from bs4.dammit import UnicodeDammit  # slow to import, and most commands read no document

        if content in (b"", codecs.BOM_UTF8):
            return ""
        own, named = _codec(declared), codecs.lookup(self.encoding).name
        passes_for_utf_8 = b"\0" in content or named.startswith(_SEVEN_BIT)
        candidates = [own] if own else [named, "utf-8"] if passes_for_utf_8 else ["utf-8", named]
        result = UnicodeDammit(content, user_encodings=[*candidates, _FITS_ANY_BYTES])
        text = result.unicode_markup or ""
        if result.original_encoding != _FITS_ANY_BYTES and "\0" not in text:
            return text
        if own:
            raise UsageError(f"{self.path} says that it is {own} text, but it is not. Save it again.")
        raise UsageError(
            f"{self.path} is not {self.encoding.upper()} text. Name its encoding with --encoding, "
            "such as cp1252 for Western Windows or utf-16 for its Unicode, or save it as UTF-8."
        )

    def damaged(self, cause: object) -> UsageError:
        return UsageError(
            f"{self.path} cannot be read as a {self.path.suffix.lower()} file: it is damaged, protected by a "
            f"password, or in another format ({cause}). Open it and save an unprotected copy."
        )

    def check_elements(self, count: int) -> None:
        limits.check(count, sizes.MAX_ELEMENTS, "elements of markup", self.path)

    def check_marks(self, count: int) -> None:
        limits.check(count, sizes.MAX_MARKS, "commands and marks", self.path)

    def too_deep(self) -> LimitError:
        return LimitError(f"{self.path}: its parts are nested past the limit of {sizes.MAX_DEPTH} levels")


def _codec(declared: str | None) -> str | None:
    """An unknown name counts for nothing."""
    name = (declared or "unknown").lower()
    try:
        "a".encode(name := _AS_PROGRAMS_MEAN_IT.get(name, name))
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(name).name
    return _AS_PROGRAMS_MEAN_IT.get(name, name)
