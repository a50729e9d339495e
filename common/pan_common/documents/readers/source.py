"""The file that a reader is given."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path

from pan_common.documents import sizes
from pan_common.documents.document import LeftOut
from pan_common.io import limits
from pan_common.io.errors import LimitError, UsageError


@dataclass
class Source:
    path: Path
    encoding: str
    """For text whose file does not name its own."""

    left_out: LeftOut = field(default_factory=LeftOut)

    def content(self, most_bytes: int) -> bytes:
        limits.check(self.path.stat().st_size, most_bytes, "bytes", self.path)
        return self.path.read_bytes()

    def decode(self, content: bytes, declared: str | None = None) -> str:
        encoding = _as_programs_mean_it(declared) or self.encoding
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            text = "\0"
        if "\0" not in text:  # UTF-16 without a mark decodes as most encodings
            return text
        if _as_programs_mean_it(declared):
            raise UsageError(f"{self.path} says that it is {declared} text, but it is not. Save it again.")
        raise UsageError(
            f"{self.path} is not {encoding.upper()} text. Name its encoding with --encoding, "
            "such as cp1252 for Western Windows or utf-16 for its Unicode, or save it as UTF-8."
        )

    def damaged(self, cause: object) -> UsageError:
        return UsageError(
            f"{self.path} cannot be read as a {self.path.suffix.lower()} file: it is damaged, protected by a "
            f"password, or in another format ({cause}). Open it and save an unprotected copy."
        )

    def too_deep(self) -> LimitError:
        return LimitError(f"{self.path}: its parts are nested past the limit of {sizes.MAX_DEPTH} levels")


def _as_programs_mean_it(declared: str | None) -> str | None:
    """Browsers and mail programs write Windows-1252 under these names. An unknown name counts for nothing."""
    try:
        "a".encode(declared or "unknown")
        name = codecs.lookup(declared or "unknown").name
    except (LookupError, ValueError):
        return None
    return "cp1252" if name in ("ascii", "iso8859-1") else name
