"""The zip inside a .docx, .odt or .epub file. Nothing is unpacked to disk, and no link is followed."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from pan_common.documents import sizes
from pan_common.documents.readers.markup import Element, elements_in, parse_xml
from pan_common.documents.readers.source import Source
from pan_common.io import limits

_MARKUP = (".xml", ".rels", ".opf", ".xhtml", ".html", ".htm")


class Package:
    def __init__(self, source: Source) -> None:
        self._source, self._bytes_read, self._elements_read = source, 0, 0
        self._archive = zipfile.ZipFile(io.BytesIO(source.content(sizes.MAX_BYTES)))
        entries = self._archive.infolist()
        self._entries = {entry.filename.replace("\\", "/").lstrip("/").lower(): entry for entry in entries}
        limits.check(
            sum(entry.file_size for entry in entries), sizes.MAX_BYTES, "unpacked bytes", source.path
        )
        self._check(sum(entry.file_size for name, entry in self._entries.items() if name.endswith(_MARKUP)))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        if name not in self:
            raise self._source.damaged(f"it lacks {name}")
        entry = self._entries[name.lower()]
        # zipfile's other decompressors have no bound on the memory that one block may take.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._source.damaged("its compression is not Deflate")
        self._bytes_read += entry.file_size
        self._check(self._bytes_read)
        content = self._archive.read(entry)
        self._elements_read += elements_in(content)
        self._source.check_elements(self._elements_read)
        return content

    def xml(self, name: str) -> Element:
        return parse_xml(self._source, self.read(name))

    def _check(self, size: int) -> None:
        limits.check(size, sizes.MAX_MARKUP_BYTES, "bytes of text and formatting", self._source.path)


def linked_name(part: str, link: str) -> str:
    """The name in the zip that a link in `part` leads to."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(link))).lstrip("/")
