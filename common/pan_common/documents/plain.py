"""Plain text and Markdown."""

from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from pan_common.documents.layout import Line, join_lines
from pan_common.documents.pages import body_lines
from pan_common.documents.prose import names_references, tidy


def text_blocks(text: str) -> list[str]:
    pages = [list(_lines(page)) for page in text.split("\f")]
    return join_lines(pages[0] if len(pages) == 1 else body_lines(pages))


def _lines(page: str) -> Iterator[Line]:
    for row, raw in enumerate(page.splitlines()):
        if text := tidy(raw):
            raw = raw.expandtabs(4).rstrip()
            yield Line(text, len(raw) - len(raw.lstrip()), len(raw), len(text.partition(" ")[0]) + 1, row)


def markdown_blocks(text: str) -> Iterator[str]:
    """Paragraphs without their markup. Headings, code blocks, tables and footnotes are left out."""
    parser = MarkdownIt().enable(["table", "strikethrough"]).use(front_matter_plugin).use(footnote_plugin)
    for opening, token in pairwise(parser.parse(text)):
        if opening.type == "footnote_block_open":
            return
        words = "".join(map(_words, token.children or ()))
        if opening.type == "paragraph_open" or names_references(words):
            yield words


def _words(token: Token) -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    return " " if token.type in ("softbreak", "hardbreak") or token.content.startswith("<br") else ""
