"""EPUB books: the chapters in reading order."""

from pan_common.documents.document import Omission
from pan_common.documents.lines import Line, Paragraph, lines_of
from pan_common.documents.readers.html import page_paragraphs
from pan_common.documents.readers.markup import attribute
from pan_common.documents.readers.package import Package, linked_name
from pan_common.documents.readers.source import Source
from pan_common.io.errors import UsageError

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Source) -> list[Line]:
    package = Package(source)
    contents = (
        attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path") or "a rootfile"
    )
    book = package.xml(contents)
    items = {item.get("id"): item for item in book.iter("{*}item")}
    ciphers = package.xml(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in package else ()
    encrypted = {linked_name("", cipher.get("URI", "")) for cipher in ciphers}  # fonts are, in free books too
    chapters = {}  # all are unpacked first, so that a book past the limits is refused at once
    for place in book.iter("{*}itemref"):
        item = items.get(place.get("idref"))
        if item is None:
            raise source.damaged(f"its chapter {place.get('idref')} is missing")
        name = linked_name(contents, item.get("href", ""))
        if name in encrypted:
            raise UsageError(f"{source.path} is encrypted by its seller (DRM). Use a copy without that.")
        if "html" in item.get("media-type", "html"):
            chapters[name] = item, place, package.read(name)
    paragraphs: list[Paragraph] = []
    for item, place, content in chapters.values():
        chapter = page_paragraphs(source, content)
        if "nav" in item.get("properties", "").split():
            source.left_out.add(Omission.HEADINGS, " ".join(paragraph.text for paragraph in chapter))
        elif place.get("linear") == "no":
            source.left_out.add(Omission.NOTES, " ".join(paragraph.text for paragraph in chapter))
        else:
            paragraphs += chapter
    return lines_of(paragraphs, 1)
