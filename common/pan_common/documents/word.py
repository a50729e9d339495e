"""Word documents."""

import re
import zipfile
from pathlib import Path

import docx

from pan_common.documents import sizes
from pan_common.documents.plain import text_blocks
from pan_common.documents.prose import names_references
from pan_common.io import limits
from pan_common.io.errors import PanError, UsageError

_NOT_PROSE = ("heading", "title", "subtitle", "caption", "toc", "bibliography", "source code")
_ATTACHMENT = re.compile("/(media|embeddings|fonts)/")
# python-docx's own `paragraphs` and `text` skip content controls and tracked insertions.
_PARAGRAPHS = ".//w:p[not(ancestor::w:tbl or ancestor::w:txbxContent)]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"


def word_blocks(path: Path) -> list[str]:
    """The body as it reads with all changes accepted, without headings, tables, text boxes or notes."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
        xml = sum(entry.file_size for entry in entries if not _ATTACHMENT.search(entry.filename))
        limits.check(sum(entry.file_size for entry in entries), sizes.MAX_BYTES, "unpacked bytes", path)
        limits.check(xml, sizes.MAX_XML_BYTES, "bytes of text and formatting", path)
        document = docx.Document(str(path))
        skipped = {s.style_id for s in document.styles if (s.name or "").lower().startswith(_NOT_PROSE)}
        paragraphs = [
            (paragraph.style, "".join(run.text for run in paragraph.xpath(_RUNS)))
            for paragraph in document.element.body.xpath(_PARAGRAPHS)
        ]
    except (PanError, OSError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in zipfile, zlib, lxml or python-docx
        raise UsageError(
            f"{path} cannot be read as a .docx file: it is damaged, protected by a password, or in "
            f"another format ({error}). Open it and save an unprotected copy as .docx."
        ) from error
    text = "\n".join(
        words if style not in skipped or names_references(words) else "" for style, words in paragraphs
    )
    limits.check_text(text, path)
    return text_blocks(text)  # pasted text may still be wrapped
