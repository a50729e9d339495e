"""JSON objects, one a file or one a line, read in bounded memory."""

import codecs
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pan_common.io import limits
from pan_common.io.errors import LimitError, PanError, UsageError
from pan_common.io.inputs import LONE_RETURNS, NOT_UTF8, FaultError, read_text


@dataclass(frozen=True, slots=True)
class Line:
    path: Path
    number: int
    offset: int
    content: bytes | None
    """None if the line is past the limit."""

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.number}"

    def record(self, errors: str = "strict") -> dict[str, Any]:
        if self.content is None:
            raise FaultError(self.where, f"the line is past the limit of {limits.MAX_LINE_BYTES:,} bytes")
        try:
            return parse_object(self.content.decode("utf-8-sig", errors).rstrip(), self.where)
        except UnicodeDecodeError as error:
            raise FaultError(self.where, NOT_UTF8) from error
        except FaultError as error:
            if b"}\r{" in self.content:
                raise FaultError(self.where, LONE_RETURNS) from error
            if self.content.removeprefix(codecs.BOM_UTF8).strip() in (b"[", b"{"):
                cause = "JSON that spans lines; write one whole object on each line, with no list around them"
                raise FaultError(self.where, cause) from error
            raise


def read_lines(path: Path, offset: int = 0, number: int = 1) -> Iterator[Line]:
    """The lines that are not blank, from the one at a byte offset on."""
    try:
        with path.open("rb", buffering=1 << 16) as file:
            file.seek(offset)
            while content := file.readline(limits.MAX_LINE_BYTES + 1):
                if len(content) > limits.MAX_LINE_BYTES:
                    yield Line(path, number, offset, None)
                    while content and not content.endswith(b"\n"):
                        content = file.readline(1 << 20)
                elif content.removeprefix(codecs.BOM_UTF8).strip():
                    yield Line(path, number, offset, content)
                number, offset = number + 1, file.tell()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def read_object(path: Path) -> dict[str, Any]:
    return parse_object(read_text(path), path)


def parse_object(text: str, where: object) -> dict[str, Any]:
    value = parse_json(text, where)
    if not isinstance(value, dict):
        raise FaultError(where, f"expected a JSON object, found {shown(value)}")
    return value


def parse_json(text: str, where: object) -> object:
    try:
        limits.check_json(text)
        return json.loads(text, strict=False)  # a tab typed into a string is not ambiguous
    except LimitError as error:
        raise FaultError(where, str(error)) from error
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
        if excerpt := text[error.pos : error.pos + 20].strip():
            cause += f", where it says {excerpt!r}"
        raise FaultError(where, f"not valid JSON ({cause})") from error
    except ValueError as error:
        raise FaultError(where, "a number has too many digits") from error


def shown(value: object) -> str:
    """A JSON value, short enough for a message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:57]}..."


def line_at(path: Path, offset: int, number: int) -> Line:
    for line in read_lines(path, offset, number):
        return line
    raise PanError(f"{path} changed while it was in use")
