"""People's own documents, as paragraphs of prose."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pan_common.documents import sizes
from pan_common.documents.plain import markdown_blocks, text_blocks
from pan_common.documents.prose import prose
from pan_common.io import limits
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import NOT_UTF8, existing, read_text


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    paragraphs: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.paragraphs)


def read_document(path: Path) -> Document:
    try:
        paragraphs = prose(_blocks(existing(path)))
    except PanError as error:  # with one document, any fault leaves no usable input
        raise UsageError(str(error)) from error
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if not paragraphs:
        raise UsageError(f"{path} has no prose (headings, tables and code do not count)")
    return Document(path.name, paragraphs)


def _blocks(path: Path) -> Iterable[str]:
    kind = path.suffix.lower() if path.is_file() else "folder"
    if kind in (".txt", ".text", ""):
        return text_blocks(_text(path))
    if kind in (".md", ".markdown"):
        return markdown_blocks(_text(path))
    limits.check(path.stat().st_size, sizes.MAX_BYTES, "bytes", path)
    if kind == ".docx":
        from pan_common.documents.word import word_blocks

        return word_blocks(path)
    if kind == ".pdf":
        from pan_common.documents.pdf import pdf_blocks

        return pdf_blocks(path)
    raise UsageError(f"{path} is not a .txt, .md, .docx or .pdf file; save the text as one of those")


def _text(path: Path) -> str:
    text = read_text(path)
    if "\0" in text:  # UTF-16 without a mark decodes as UTF-8
        raise UsageError(f"{path}: {NOT_UTF8}")
    limits.check(len(text.splitlines()), sizes.MAX_LINES, "lines", path)
    return text
