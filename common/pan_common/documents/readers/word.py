"""Word documents, transitional or strict, as Word shows them with all changes accepted.

python-docx refuses strict files and some with odd links, and its text ignores tracked changes and what is
hidden. So the XML is read directly, by the elements' local names.
"""

import posixpath
from dataclasses import dataclass, field
from functools import partial

from lxml import etree

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Role, Styling, lines_of
from pan_common.documents.readers.markup import Element, Meaning, Special, Walker, attribute, local_name
from pan_common.documents.readers.package import Package, linked_name
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.styles import Style, Styles, is_bibliography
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
_FACES = {"F04A": "☺", "F04B": "😐", "F04C": "☹"}  # of Wingdings, which AutoCorrect puts for ":)"
_CLEAR_INDENT = 400  # twentieths of a point


def read(source: Source) -> list[Line]:
    package = Package(source)
    main = next((name for kind, name in _links(package, "") if kind == "officeDocument"), "word/document.xml")
    document, links = package.xml(main), _links(package, main)
    if local_name(document) != "document":
        raise source.damaged("it holds no Word document")
    styles = _styles([package.xml(name) for kind, name in links if kind == "styles"])
    meaning = partial(_meaning, styles, _in_fields(document, source.left_out))
    walker = Walker(meaning, partial(_styling, styles), source.left_out, mixed_content=False)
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


@dataclass
class _Field:
    instruction: list[str] = field(default_factory=list)
    unseen: list[Element] = field(default_factory=list)
    result: list[Element] | None = None
    """None until the instruction has ended."""

    @property
    def open_part(self) -> list[Element]:
        return self.unseen if self.result is None else self.result


def _in_fields(document: Element, left_out: LeftOut) -> dict[Element, Meaning]:
    """Leaves out instructions, with the fields inside them, and bibliographies. A field is no element: marks
    begin and end it, across runs and paragraphs. One that never ends takes nothing with it."""
    meanings: dict[Element, Meaning] = {}
    opened: list[_Field] = []
    names = ("fldChar", "instrText", "t", "tab", "br", "p")
    for _, element in etree.iterwalk(document, tag=[f"{{*}}{name}" for name in names]):
        name, mark = local_name(element), attribute(element, "fldCharType")
        if mark == "begin":
            opened.append(_Field())
        elif not opened:
            continue
        elif mark == "separate":
            opened[-1].result = []
        elif mark == "end":
            ended = opened.pop()
            result = ended.result or []
            meanings |= {piece: Special.INLINE if local_name(piece) == "p" else "" for piece in ended.unseen}
            if is_bibliography("".join(ended.instruction)):
                left_out.add(Omission.REFERENCES, "".join(piece.text or " " for piece in result))
                meanings |= {piece: "" for piece in result if local_name(piece) != "p"}
            elif opened:
                opened[-1].open_part.extend(result)
        elif name == "instrText":
            opened[-1].instruction.append(element.text or "")
        else:
            opened[-1].open_part.append(element)
    return meanings


def _meaning(styles: Styles, in_fields: dict[Element, Meaning], element: Element) -> Meaning:
    if element in in_fields:
        return in_fields[element]
    name = local_name(element)
    if name == "symEx":
        return chr(int(attribute(element, "char") or "20", 16))
    if name == "sym" and attribute(element, "font") == "Wingdings":
        return _FACES.get((attribute(element, "char") or "").upper(), "")
    if name in ("sdt", "fldSimple") and _holds_bibliography(element):
        return Omission.REFERENCES
    if name in ("t", "delText"):
        return (element.text or "").replace("\n", " ")
    if name == "br":
        return " " if attribute(element, "type") in ("page", "column") else "\n"
    if name == "sdt" and _switch(element, "{*}sdtPr/{*}showingPlcHdr"):
        return Omission.BOILERPLATE
    if name == "r" and len(element):
        return _run_meaning(styles, element)
    if name == "p":
        return _paragraph_meaning(styles, element)
    return _MEANINGS.get(name, Special.INLINE)


def _holds_bibliography(element: Element) -> bool:
    label = attribute(element, "instr") or _value(element, "{*}sdtPr/{*}tag") or ""
    return is_bibliography(label) or element.find("{*}sdtPr/{*}bibliography") is not None


def _run_meaning(styles: Styles, run: Element) -> Meaning:
    style = _value(run, "{*}rPr/{*}rStyle")
    properties = next(run.iterancestors("{*}p"), run)[0]  # they come first, and a search would pass every run
    paragraph_style = _value(properties, "{*}pStyle") if local_name(properties) == "pPr" else None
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
