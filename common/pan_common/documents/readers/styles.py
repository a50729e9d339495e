"""Named styles that inherit from each other, as word processors have them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pan_common.documents.document import Aside, Omission
from pan_common.documents.lines import Role, Styling
from pan_common.documents.shapes import is_code, names_references

_BY_NAME: dict[tuple[str, ...], Role | Omission] = {
    ("heading", "title", "subtitle", "bibliography heading"): Role.HEADING,
    ("toc", "contents"): Omission.HEADINGS,
    ("caption", "illustration", "tablecaption", "figurecaption"): Omission.NOTES,
    ("bibliography",): Omission.REFERENCES,
    ("source code", "preformatted", "html preformatted"): Omission.CODE,
    ("list bullet", "list number"): Role.LIST_ITEM,
}
_ASIDES = {
    Aside.EPIGRAPH: re.compile(r"epigraph|épigraphe|motto|эпиграф"),
    Aside.VERSE: re.compile(r"\b(verse|poem|poetry|stanza)\b|gedicht"),
    Aside.DEDICATION: re.compile(r"dedication"),
    Aside.QUOTATION: re.compile(
        r"quot(e|ation)|block text|\bextract\b|zitat|\bcita\b|citazione|cytat|цитата"
    ),
    Aside.FORMULA: re.compile(r"equation|formula"),
}
_BIBLIOGRAPHY = re.compile(
    r"\s*(ADDIN\s+)?(EN\.REFLIST|REFMGR\.REFLIST|RW\.BIB|ZOTERO_BIBL|Mendeley[ _]Bibliography"
    r"|CSL_BIBLIOGRAPHY|CitaviBibliography|(?-i:BIBLIOGRAPHY)\b)",
    re.IGNORECASE,
)


def is_bibliography(label: str) -> bool:
    """By the instruction of a field or the name of a section, in which a reference manager keeps its list."""
    return _BIBLIOGRAPHY.match(label) is not None


class Style(NamedTuple):
    name: str
    parent: str | None
    hidden: bool | None
    """None where it is inherited."""

    indented: bool | None = None


class Styles:
    def __init__(self, by_id: Mapping[str | None, Style]) -> None:
        self._by_id = by_id
        self._stylings: dict[str | None, Styling] = {}

    def is_hidden(self, style_id: str | None) -> bool | None:
        return next((style.hidden for style in self._lineage(style_id) if style.hidden is not None), None)

    def meaning(self, style_id: str | None, text: str) -> Role | Omission:
        """Of a paragraph in this style."""
        names = (style.name.lower() for style in self._lineage(style_id))
        found = next(
            (m for name in names for starts, m in _BY_NAME.items() if name.startswith(starts)), Role.TEXT
        )
        if found is Omission.REFERENCES and names_references(text):
            return Role.HEADING
        return Role.TEXT if found is Omission.CODE and not is_code(text) else found

    def styling(self, style_id: str | None) -> Styling:
        if style_id not in self._stylings:
            lineage = list(self._lineage(style_id))
            kinds = (kind for s in lineage for kind, name in _ASIDES.items() if name.search(s.name.lower()))
            indented = next((style.indented for style in lineage if style.indented is not None), False)
            self._stylings[style_id] = Styling(next(kinds, None), indented)
        return self._stylings[style_id]

    def _lineage(self, style_id: str | None) -> Iterator[Style]:
        seen = set()
        while style_id and style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield (style := self._by_id[style_id])
            style_id = style.parent
