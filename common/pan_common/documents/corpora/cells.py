"""A table's cell, read as a .txt file with the same text would be."""

from dataclasses import dataclass, replace
from pathlib import Path

from pan_common.documents.document import Document
from pan_common.documents.formats import document_of
from pan_common.documents.readers import text as plain_text
from pan_common.documents.readers.source import Source
from pan_common.documents.reading import as_usage_errors


@dataclass
class _Cell(Source):
    text: str = ""

    def content(self, most_bytes: int) -> bytes:
        return self.text.replace("\0", "").encode(errors="replace")  # JSON can hold half an emoji


def read_cell(name: str, text: str, with_structure: bool) -> Document:
    cell = _Cell(Path(name), "utf-8", text=text)
    with as_usage_errors(cell.path):
        return replace(document_of(plain_text.read(cell), cell, with_structure), name=name)
