"""OpenDocument text, with all changes accepted."""

import re
from functools import partial

from pan_common.documents.document import Omission
from pan_common.documents.lines import Line, Role, lines_of
from pan_common.documents.readers.markup import Element, Meaning, Special, Walker, attribute, local_name
from pan_common.documents.readers.package import Package
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.styles import Style, Styles, is_bibliography
from pan_common.io.errors import UsageError

_MEANINGS: dict[str, Meaning] = {
    "s": " ",
    "tab": "\t",
    "line-break": "\n",
    "h": Role.HEADING,
    "list-item": Role.LIST_ITEM,
    "table-cell": Special.CELL,
    "bibliography": Omission.REFERENCES,
    "placeholder": Omission.BOILERPLATE,
    "deletion": Omission.HIDDEN,
    **dict.fromkeys(("note", "annotation", "frame", "custom-shape"), Omission.NOTES),
    **dict.fromkeys(
        ("table-of-content", "illustration-index", "table-index", "alphabetical-index"), Omission.HEADINGS
    ),
    **dict.fromkeys(
        ("change-info", "creator", "date", "title", "desc", "binary-data", "ruby-text", "forms"), ""
    ),
}
_ALWAYS = re.compile(r"(\w+:)?\s*(1|true)\s*", re.IGNORECASE)
_MANIFEST = "META-INF/manifest.xml"
_CLEAR_INDENT = {"pt": 20, "mm": 7, "cm": 0.7, "in": 0.28}
_LENGTH = re.compile(rf"(\d*\.?\d+)({'|'.join(_CLEAR_INDENT)})")


def read(source: Source) -> list[Line]:
    package = Package(source)
    if _MANIFEST in package and package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
        raise UsageError(
            f"{source.path} is encrypted. Open it with its password and save an unprotected copy."
        )
    parts = [package.xml("styles.xml")] if "styles.xml" in package else []
    parts.append(package.xml("content.xml"))
    body = parts[-1].find("{*}body/{*}text")
    if body is None:
        raise source.damaged("it holds no text document")
    styles = Styles(
        {attribute(style, "name"): _style(style) for part in parts for style in part.iter("{*}style")}
    )
    conditions = filter(_condition_holds, body.iter("{*}hidden-paragraph"))
    hidden = {next(field.iterancestors("{*}p", "{*}h"), field) for field in conditions}
    walker = Walker(
        partial(_meaning, styles, hidden),
        lambda paragraph: styles.styling(attribute(paragraph, "style-name")),
        source.left_out,
    )
    for margins in parts[0].iter("{*}master-styles"):
        walker.leave_out(margins, Omission.MARGINS)
    return lines_of(walker.paragraphs(body), 0)


def _style(element: Element) -> Style:
    display = attribute(element.find("{*}text-properties"), "display")
    name = (attribute(element, "name") or "").replace("_20_", " ")
    margin = _LENGTH.fullmatch(attribute(element.find("{*}paragraph-properties"), "margin-left") or "")
    return Style(
        name,
        attribute(element, "parent-style-name"),
        None if display is None else display == "none",
        float(margin[1]) >= _CLEAR_INDENT[margin[2]] if margin else None,
    )


def _condition_holds(element: Element) -> bool:
    """The file records how it last came out."""
    if outcome := attribute(element, "is-hidden"):
        return outcome == "true"
    return _ALWAYS.fullmatch(attribute(element, "condition") or "true") is not None


def _meaning(styles: Styles, hidden: set[Element], element: Element) -> Meaning:
    name, style = local_name(element), attribute(element, "style-name")
    if styles.is_hidden(style) or element in hidden or (name == "hidden-text" and _condition_holds(element)):
        return Omission.HIDDEN
    if name == "section":
        display = attribute(element, "display")
        if display == "none" or (display == "condition" and _condition_holds(element)):
            return Omission.HIDDEN
        if is_bibliography(attribute(element, "name") or ""):
            return Omission.REFERENCES
    if name == "p":
        return styles.meaning(style, "".join(map(str, element.itertext())))
    if name in ("date", "title") and ":text:" in element.tag:  # a field in the text, and not a note about it
        return Special.INLINE
    return _MEANINGS.get(name, Special.INLINE)
