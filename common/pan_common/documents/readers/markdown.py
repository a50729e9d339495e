"""Markdown, as in CommonMark, except that an indent alone does not make prose into code."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from pan_common.documents import sizes
from pan_common.documents.document import Omission
from pan_common.documents.lines import Line, Paragraph, Role, Styling, lines_of
from pan_common.documents.readers.html import html_paragraphs
from pan_common.documents.readers.markup import prose_of_cell
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.text import decoded
from pan_common.documents.shapes import is_code, is_heading

_FRONT_MATTER = re.compile(
    r"\s*+(---[ \t]*\n(?=#.*\n[\w-]+:|[\w-]+:)(.*\n)*?(---|\.\.\.)"  # YAML
    r"|\+\+\+[ \t]*\n(?=(\s|#.*)*+([\w.\"'-]+[ \t]*=|\[+[\w.\"'-]+\]+\s|\+\+\+))(.*\n)*?\+\+\+)"  # TOML
    r"[ \t]*(\n|\Z)"
)
# A typist's tab after a line that ends a sentence begins a paragraph.
_TYPED_PARAGRAPH = re.compile(r"(?m)^((?:[^\s>*+\d-].*|\t.{100,})[.!?][\"'”’]?)[ ]*\n(?=\t[^\s*+-])")
_ROLES = {"heading_open": Role.HEADING, "blockquote_open": Role.QUOTATION, "list_item_open": Role.LIST_ITEM}


def read(source: Source) -> list[Line]:
    text = re.sub(r"\r\n?", "\n", decoded(source))
    source.check_marks(sum(map(text.count, "<>[*_`|&\\~")))
    if front_matter := _FRONT_MATTER.match(text):
        source.left_out.add(Omission.BOILERPLATE, front_matter[0])
        text = text[front_matter.end() :]
    return lines_of(_paragraphs(source, _TYPED_PARAGRAPH.sub(r"\1\n\n", text)), 1)


def _paragraphs(source: Source, text: str) -> Iterator[Paragraph]:
    parser = MarkdownIt("commonmark", {"maxNesting": sizes.MAX_DEPTH // 2}).disable("code")
    rows, opened = text.split("\n"), list[str]()
    for token in parser.enable(["table", "strikethrough"]).use(footnote_plugin).parse(text):
        if token.nesting:
            opened = [*opened, token.type] if token.nesting > 0 else opened[:-1]
            if len(opened) >= parser.options["maxNesting"]:  # the parser drops what lies deeper
                raise source.too_deep()
        elif token.type == "fence":
            source.left_out.add(Omission.CODE, token.content)
        elif token.type == "html_block":
            yield from html_paragraphs(source, token.content)
        elif token.type == "inline":
            words = "".join(map(_words, token.children or ()))
            role = next((role for kind, role in _ROLES.items() if kind in opened), Role.TEXT)
            is_indented = (
                len(opened) == 1 and token.map and rows[token.map[0]].expandtabs(4).startswith("    ")
            )
            if "footnote_block_open" in opened:
                source.left_out.add(Omission.NOTES, words)
            elif "table_open" in opened:
                yield from prose_of_cell([Paragraph(words)], source.left_out)
            elif is_indented and is_code(words):
                source.left_out.add(Omission.CODE, words)
            else:
                styling = Styling(indented=bool(is_indented))
                yield Paragraph(words if _is_stanza(words) else words.replace("\n", " "), role, styling)


def _is_stanza(words: str) -> bool:
    """Or a signature, or a mail's header: lines that were broken on purpose."""
    return is_heading(words) or all(len(line) < 60 and not line[:1].islower() for line in words.split("\n"))


def _words(token: Token) -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    return "\n" if token.type in ("softbreak", "hardbreak") or token.content.startswith("<br") else ""
