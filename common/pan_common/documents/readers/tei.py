"""TEI editions, P5 or P4: the body of each text, in the editor's reading."""

import html.entities
import re

from lxml import etree

from pan_common.documents import sizes
from pan_common.documents.document import Aside, LeftOut, Omission
from pan_common.documents.lines import Line, Role, Styling, lines_of
from pan_common.documents.readers.markup import (
    Element,
    Meaning,
    Special,
    Walker,
    elements_in,
    local_name,
    parse_xml,
)
from pan_common.documents.readers.source import Source
from pan_common.io.display import counted
from pan_common.io.errors import UsageError

_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_BY_NAMES: dict[str, Meaning] = {
    "p ab lg body div div1 div2 div3 div4 div5 div6 div7 epigraph opener closer salute": Role.TEXT,
    "sp u": Role.SPEECH,
    "head trailer": Role.HEADING,
    "item": Role.LIST_ITEM,
    "cell": Special.CELL,
    "teiHeader front back facsimile standOff sourceDoc": Omission.BOILERPLATE,
    "argument byline dateline docAuthor": Omission.BOILERPLATE,
    "note noteGrp figure witDetail": Omission.NOTES,
    "speaker stage castList set": Omission.SPEAKERS,
    "del surplus": Omission.HIDDEN,
    "fw": Omission.MARGINS,
    "signed": Omission.SIGNATURES,
    "listBibl": Omission.REFERENCES,
    "formula eg egXML": Omission.CODE,
    "space": " ",
    "gap desc index interp interpGrp metamark am rt binaryObject certainty": "",
}
_MEANINGS = {name: meaning for names, meaning in _BY_NAMES.items() for name in names.split()}
_DIVISIONS = {
    **dict.fromkeys(("notes", "footnotes", "endnotes", "commentary", "apparatus"), Omission.NOTES),
    **dict.fromkeys(("contents", "toc"), Omission.HEADINGS),
    "bibliography": Omission.REFERENCES,
}
_EDITORS = ("corr", "reg", "expan", "lem")
_BREAKS = ("lb", "pb", "cb", "gb")
# Marks that no text holds: a break within a word, and one that may follow a hyphen.
_WITHIN_WORD, _BREAK = "\ufdd0", "\ufdd1"
_BROKEN_WORD = re.compile(
    "[-‐¬⸗=\xad]?[ \ufdd1]{0,20}\ufdd0[ \ufdd0\ufdd1]*|[¬\xad] ?\ufdd1[ \ufdd1]*|(?<=\\w-) ?\ufdd1[ \ufdd1]*"
)


def read(source: Source) -> list[Line]:
    content = source.content(sizes.MAX_MARKUP_BYTES)
    source.check_elements(elements_in(content))
    root = parse_xml(source, content)
    if local_name(root) not in _ROOTS:
        raise UsageError(
            f"{source.path} is XML, but no TEI edition: it begins with <{local_name(root)}>, not <TEI>. "
            "Save its text as .txt, .docx or .html."
        )
    source.check_elements(elements_in(content) + sum(1 for _ in root.iter(etree.Entity)))
    _spell_out_entities(root, source.left_out)
    if included := len(root.findall(".//{*}include")):
        source.left_out.unread.append(counted(included, "included file"))
    for choice in list(root.iter("{*}choice", "{*}app", "{*}rdgGrp", "{*}subst")):
        _keep_the_editors_reading(choice)
    for verse in list(root.iter("{*}l")):
        etree.SubElement(verse, "endOfVerse")
    for direction in root.iter("{*}stage"):  # it parts the words on either side
        direction.tail = re.sub(r"^(?=\w)", " ", direction.tail or "")
    paragraphs = Walker(_meaning, _styling, source.left_out).paragraphs(root)
    return lines_of((paragraph._replace(text=_unbroken(paragraph.text)) for paragraph in paragraphs), 1)


def _spell_out_entities(root: Element, left_out: LeftOut) -> None:
    """Those that the file defines, and the usual names of characters, which older files take from a DTD."""
    definitions = root.getroottree().docinfo.internalDTD
    own = {entity.name: entity.content for entity in definitions.entities()} if definitions else {}
    unknown = set()
    for entity in list(root.iter(etree.Entity)):
        text = etree.Element("seg")
        if definition := own.get(entity.name):
            text.text = html.unescape(re.sub("<[^<>]*>", "", definition))
        elif character := html.entities.html5.get(f"{entity.name};"):
            text.text = character
        else:
            unknown.add(entity.name)
        text.tail = entity.tail
        entity.getparent().replace(entity, text)
    if unknown:
        left_out.unread.append(f"{counted(len(unknown), 'entity reference')} to other files")


def _keep_the_editors_reading(choice: Element) -> None:
    """Or the first, where the editor prefers none. Of a substitution, the walk leaves out what is deleted."""
    choice.text = None
    for child in choice:
        child.tail = None
    if local_name(choice) != "subst":
        readings = [child for child in choice if local_name(child) not in ("", "note", "wit")]
        choice[:] = ([child for child in readings if local_name(child) in _EDITORS] or readings)[:1]


def _meaning(element: Element) -> Meaning:
    name, kind = local_name(element), element.get("type", "").lower()
    if name in _BREAKS or name == "milestone":
        if element.get("break") == "no" or kind in ("inword", "worddiv"):
            return _WITHIN_WORD
        return _BREAK if name in _BREAKS else ""
    if name == "endOfVerse":
        return "\n"
    if name in ("sic", "orig", "abbr"):  # P4 has the editor's reading in an attribute
        return next(filter(None, map(element.get, _EDITORS)), Special.INLINE)
    if name.startswith("div") and kind in _DIVISIONS:
        return _DIVISIONS[kind]
    if name == "ref" and "note" in kind:
        return Omission.NOTES
    if name == "bibl" and local_name(element.getparent()) in ("cit", "epigraph"):
        return Omission.REFERENCES
    if name == "quote" and any(local_name(child) in ("p", "l", "lg") for child in element):
        return Role.QUOTATION
    return _MEANINGS.get(name, Special.INLINE)


def _styling(element: Element) -> Styling:
    return Styling(Aside.EPIGRAPH if local_name(element) == "epigraph" else None)


def _unbroken(text: str) -> str:
    lines = _BROKEN_WORD.sub("", text).replace(_BREAK, " ").split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
