"""Plain text."""

import re

from pan_common.documents import sizes
from pan_common.documents.lines import Line, Paragraph, lines_of
from pan_common.documents.readers.pages import body_lines
from pan_common.documents.readers.source import Source
from pan_common.io import limits
from pan_common.io.errors import UsageError

_OTHER_FORMATS = {
    ".rtf": r"\{\\rtf1",
    ".pdf": r"%PDF-\d",
    ".html": r"\s*(?i:<!doctype html|<html[\s>])",
    ".srt": r"\s*\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    ".vtt": r"WEBVTT\s",
}


def read(source: Source) -> list[Line]:
    text = decoded(source)
    for suffix, opening in _OTHER_FORMATS.items():
        if re.match(opening, text):
            raise UsageError(f"{source.path} is no plain text. Give it a name that ends in {suffix}.")
    pages = [lines_of([Paragraph(page)], 0) for page in text.split("\f")]
    return pages[0] if len(pages) == 1 else body_lines(pages, source.left_out)


def decoded(source: Source) -> str:
    text = source.decode(source.content(limits.MAX_TEXT_BYTES))
    limits.check_text(text, source.path)
    limits.check(len(text.splitlines()), sizes.MAX_LINES, "lines", source.path)
    return text
