"""Chooses a file's reader, and takes what it reads through the cleaning."""

import re
from importlib import import_module
from pathlib import Path

from pan_common.documents import sizes
from pan_common.documents.cleaning.aozora import without_aozora_matter
from pan_common.documents.cleaning.gutenberg import without_gutenberg_matter
from pan_common.documents.cleaning.line_numbers import without_line_numbers
from pan_common.documents.cleaning.lookalikes import without_lookalikes
from pan_common.documents.cleaning.mail import without_others_mail
from pan_common.documents.cleaning.plays import without_speakers
from pan_common.documents.cleaning.prose import prose
from pan_common.documents.document import Document, LeftOut
from pan_common.documents.layout import join_lines
from pan_common.documents.lines import Line
from pan_common.documents.readers.source import Source
from pan_common.documents.structure.asides import asides_of
from pan_common.documents.structure.outline import places_of, sections_of
from pan_common.io import limits
from pan_common.io.errors import PanError, UsageError

# Each names a module of readers/, which is imported only when a file needs it.
READERS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".docx": "word",
    ".odt": "odt",
    ".rtf": "rtf",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".epub": "epub",
    ".eml": "eml",
    ".xml": "tei",
    ".tei": "tei",
    ".tex": "latex",
    ".srt": "subtitles",
    ".vtt": "subtitles",
}
MAILBOX_SUFFIX = ".mbox"  # of many messages, each of which is read as an .eml file is
USUAL_SUFFIXES = ".txt, .md, .docx, .odt, .rtf, .pdf, .html, .epub, .eml, .mbox, .xml, .tex, .srt or .vtt"

_SUFFIX = re.compile(r"\.(?!v?\d+$)[a-z0-9]{1,8}")  # not what follows the dot in "J. Smith" or "draft.v2"


def suffix_of(path: Path) -> str:
    """In lower case, and empty for a name that has none."""
    return suffix if _SUFFIX.fullmatch(suffix := path.suffix.lower()) else ""


def has_known_format(path: Path) -> bool:
    return (suffix := suffix_of(path)) in READERS or suffix in ("", MAILBOX_SUFFIX)


def reader_of(path: Path) -> str:
    suffix = suffix_of(path) or ".txt"
    if suffix not in READERS or not path.is_file():
        raise UsageError(f"{path} is not a {USUAL_SUFFIXES} file; save the text as one of those")
    return READERS[suffix]


def read_here(path: Path, encoding: str, with_structure: bool = True) -> Document:
    """In this process, with no limit on time."""
    source, reader = Source(path, encoding), reader_of(path)
    read = import_module(f"pan_common.documents.readers.{reader}").read
    try:
        lines = read(source)
    except (PanError, OSError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in zipfile, zlib, lxml or a decoder
        raise source.damaged(error) from error
    return document_of(lines, source, with_structure, is_mail=reader == "eml")


def document_of(lines: list[Line], source: Source, with_structure: bool, is_mail: bool = False) -> Document:
    """The cleaning that every format shares."""
    path = source.path
    limits.check(len(lines), sizes.MAX_LINES, "lines", path)
    limits.check(sum(len(line.text) for line in lines), limits.MAX_TEXT_CHARACTERS, "characters", path)
    lines = without_gutenberg_matter(lines, source.left_out)
    lines = without_aozora_matter(lines, source.left_out)
    lines = without_others_mail(lines, source.left_out, is_eml=is_mail)
    lines = without_line_numbers(lines, source.left_out)
    lines = without_speakers(lines, source.left_out)
    blocks = join_lines(lines)
    kept = prose(blocks, source.left_out)
    paragraphs, disguised_words = without_lookalikes([block.text for block in kept])
    if not paragraphs:
        raise no_prose(path, source.left_out)
    if not with_structure:
        return Document(path.name, paragraphs, source.left_out, disguised_words)
    sections = sections_of(blocks, kept)
    asides, places = asides_of(kept, sections), places_of(kept, sections)
    return Document(path.name, paragraphs, source.left_out, disguised_words, asides, places)


def no_prose(path: Path, left_out: LeftOut) -> UsageError:
    return UsageError(f"{path} has no prose" + (f". Left out: {left_out}." if left_out else ""))
