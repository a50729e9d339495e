"""Word documents, transitional or strict, as Word shows them with all changes accepted.

python-docx refuses strict files and some with odd links, and its text ignores tracked changes and what is
hidden. So the XML is read directly, by the elements' local names.
"""

import posixpath
from functools import partial

from pan_common.documents.document import Omission
from pan_common.documents.lines import Line, Role, Styling, lines_of
from pan_common.documents.readers.markup import Element, Meaning, Special, Walker, attribute, local_name
from pan_common.documents.readers.package import Package, linked_name
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.styles import Style, Styles
from pan_common.io.display import counted

_MEANINGS: dict[str, Meaning] = {
    "tab": "\t",
    "ptab": "\t",
    "cr": "\n",
    "noBreakHyphen": "-",
    "tc": Special.CELL,
    "del": Omission.HIDDEN,
    "moveFrom": "",  # it stands again where it was moved to
    "txbxContent": Omission.NOTES,
    "oMath": Omission.CODE,
    **dict.fromkeys(("pPr", "rPr", "sdtPr", "Fallback", "rt"), ""),
}
_OTHER_PARTS = {
    **dict.fromkeys(("footnotes", "endnotes", "comments"), Omission.NOTES),
    **dict.fromkeys(("header", "footer"), Omission.MARGINS),
}
_CLEAR_INDENT = 400  # twentieths of a point


def read(source: Source) -> list[Line]:
    package = Package(source)
    main = next((name for kind, name in _links(package, "") if kind == "officeDocument"), "word/document.xml")
    document, links = package.xml(main), _links(package, main)
    if local_name(document) != "document":
        raise source.damaged("it holds no Word document")
    styles = _styles([package.xml(name) for kind, name in links if kind == "styles"])
    walker = Walker(
        partial(_meaning, styles), partial(_styling, styles), source.left_out, mixed_content=False
    )
    for kind, name in links:
        if kind in _OTHER_PARTS:
            walker.leave_out(package.xml(name), _OTHER_PARTS[kind])
    if chunks := len(document.findall(".//{*}altChunk")):
        source.left_out.unread.append(f"{counted(chunks, 'embedded file')}, which saving in Word would merge")
    return lines_of(walker.paragraphs(document), 0)  # pasted text may still be wrapped


def _links(package: Package, part: str) -> list[tuple[str, str]]:
    """The kind and name of each part that `part` links to. Word, too, passes over a link to nowhere."""
    name = posixpath.join(posixpath.dirname(part), "_rels", f"{posixpath.basename(part)}.rels")
    links = package.xml(name).findall("{*}Relationship") if name in package else []
    found = (
        (link.get("Type", "").rpartition("/")[2], linked_name(part, link.get("Target", ""))) for link in links
    )
    return [(kind, target) for kind, target in dict.fromkeys(found) if target in package]


def _styles(parts: list[Element]) -> Styles:
    return Styles(
        {
            attribute(style, "styleId"): Style(
                _value(style, "{*}name") or "",
                _value(style, "{*}basedOn"),
                _switch(style, "{*}rPr/{*}vanish"),
                _is_indented(style),
            )
            for part in parts
            for style in part.findall("{*}style")
        }
    )


def _meaning(styles: Styles, element: Element) -> Meaning:
    name = local_name(element)
    if name in ("t", "delText"):
        return (element.text or "").replace("\n", " ")
    if name == "br":
        return " " if attribute(element, "type") in ("page", "column") else "\n"
    if name == "sdt" and _switch(element, "{*}sdtPr/{*}showingPlcHdr"):
        return Omission.BOILERPLATE
    if name == "r":
        return _run_meaning(styles, element)
    if name == "p":
        return _paragraph_meaning(styles, element)
    return _MEANINGS.get(name, Special.INLINE)


def _run_meaning(styles: Styles, run: Element) -> Meaning:
    style = _value(run, "{*}rPr/{*}rStyle")
    paragraph_style = _value(next(run.iterancestors("{*}p"), run), "{*}pPr/{*}pStyle")
    settings = _switch(run, "{*}rPr/{*}vanish"), styles.is_hidden(style), styles.is_hidden(paragraph_style)
    return Omission.HIDDEN if next((s for s in settings if s is not None), False) else Special.INLINE


def _paragraph_meaning(styles: Styles, paragraph: Element) -> Meaning:
    text = "".join(piece.text or "" for piece in paragraph.iter("{*}t"))
    meaning = styles.meaning(_value(paragraph, "{*}pPr/{*}pStyle"), text)
    if meaning is not Role.TEXT:
        return meaning
    is_drop_cap = attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin")
    if is_drop_cap or any(
        _switch(paragraph, f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") for mark in ("del", "moveFrom", "vanish")
    ):
        return Special.INLINE  # it runs on into the next paragraph
    return Role.TEXT if paragraph.find("{*}pPr/{*}numPr") is None else Role.LIST_ITEM


def _styling(styles: Styles, paragraph: Element) -> Styling:
    styling, indented = styles.styling(_value(paragraph, "{*}pPr/{*}pStyle")), _is_indented(paragraph)
    return styling if indented is None else Styling(styling.aside, indented)


def _is_indented(element: Element) -> bool | None:
    """None where it is not set."""
    indents = element.find("{*}pPr/{*}ind")
    left = attribute(indents, "left") or attribute(indents, "start")
    if left is None:
        return None
    return left.isdecimal() and float(left) >= _CLEAR_INDENT and attribute(indents, "hanging") is None


def _value(element: Element, path: str) -> str | None:
    return attribute(element.find(path), "val")


def _switch(element: Element, path: str) -> bool | None:
    """None where it is not set."""
    return None if element.find(path) is None else _value(element, path) not in ("0", "false", "off")
