"""Web pages, and the HTML inside books, mail and Markdown. No script is run and no link followed."""

import re
from functools import partial

from lxml import etree

from pan_common.documents import sizes
from pan_common.documents.document import Aside, Omission
from pan_common.documents.lines import Line, Paragraph, Role, Styling, lines_of
from pan_common.documents.readers.markup import Element, Meaning, Special, Walker, local_name
from pan_common.documents.readers.source import Source

_BLOCKS = """p div section article main body form fieldset center address details summary hr table tr ul ol dl
dt dd figure"""
_MEANINGS: dict[str, Meaning] = {
    "br": "\n",
    "li": Role.LIST_ITEM,
    "blockquote": Role.QUOTATION,
    "pre": Special.PREFORMATTED,
    "math": Omission.CODE,
    "del": Omission.HIDDEN,
    **dict.fromkeys(_BLOCKS.split(), Role.TEXT),
    **dict.fromkeys(("td", "th"), Special.CELL),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), Role.HEADING),
    **dict.fromkeys(("aside", "figcaption", "caption"), Omission.NOTES),
    **dict.fromkeys(("nav", "header", "footer", "button", "select", "label", "dialog"), Omission.BOILERPLATE),
    **dict.fromkeys(("head", "title", "script", "style", "noscript", "template", "svg", "iframe", "rt"), ""),
}
# By an element's class, id, ARIA role or EPUB type, among them those that Word and LibreOffice write.
_BY_LABEL = {
    label: reason
    for reason, labels in {
        Omission.BOILERPLATE: "navigation banner contentinfo comments copyright-page colophon imprint "
        "titlepage pg-boilerplate",
        Omission.NOTES: "footnote footnotes endnote endnotes rearnotes noteref footnote-ref caption "
        "sdfootnote sdfootnoteanc msofootnotetext msofootnotereference msocaption",
        Omission.HEADINGS: "toc msotoc",
        Omission.REFERENCES: "bibliography references",
        Omission.MARGINS: "pagebreak pagenum",
        Omission.HIDDEN: "sr-only visually-hidden",
        Omission.SIGNATURES: "gmail_signature moz-signature",
    }.items()
    for label in labels.split()
}
_ASIDES_BY_LABEL = {
    label: kind
    for kind, labels in {
        Aside.QUOTATION: "quote quotation blockquote blockquot pullquote msoquote msointensequote",
        Aside.VERSE: "poem poetry verse stanza z3998:poem z3998:verse",
        Aside.EPIGRAPH: "epigraph",
        Aside.ACKNOWLEDGEMENTS: "acknowledgments acknowledgements",
        Aside.DEDICATION: "dedication",
        Aside.FORMULA: "equation formula",
    }.items()
    for label in labels.split()
}
_CHARSET = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_SELF_CLOSED = re.compile(
    r"<(?!br\b)(\w+)(\s[^<>]*)?/>", re.IGNORECASE
)  # XHTML's <title/> would swallow the page
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\s*\[\w{1,3}\]\s*")


def read(source: Source) -> list[Line]:
    return lines_of(page_paragraphs(source, source.content(sizes.MAX_MARKUP_BYTES)), 1)


def page_paragraphs(source: Source, content: bytes) -> list[Paragraph]:
    declared = _CHARSET.search(content[:4096])
    return html_paragraphs(source, source.decode(content, declared[1].decode() if declared else None))


def html_paragraphs(source: Source, text: str) -> list[Paragraph]:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(_SELF_CLOSED.sub(r"<\1\2></\1>", text).encode(errors="replace") or b" ", parser)
    for error in parser.error_log:  # the parser gives back what it had when it stopped
        if error.type_name == "ERR_RESOURCE_LIMIT" or "depth" in error.message:
            raise source.too_deep() if "depth" in error.message else source.damaged(error.message.strip())
    if root is None:
        return []
    meaning = partial(_meaning, _around_main(root), _hidden_labels(root))
    return Walker(meaning, _styling, source.left_out).paragraphs(root)


def _around_main(root: Element) -> set[Element]:
    """What stands beside a page's one main part, if it marks one."""
    mains = root.findall(".//main") or root.findall(".//*[@role='main']") or root.findall(".//article")
    inwards = [mains[0], *mains[0].iterancestors()] if len(mains) == 1 else []
    return {
        other
        for element in inwards
        for back in (False, True)
        for other in element.itersiblings(preceding=back)
    }


def _hidden_labels(root: Element) -> set[str]:
    """Classes and ids that the page's own style sheet hides outright, for every medium."""
    sheet = re.sub(
        r"(?s)/\*.*?\*/|@[^{};]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}",
        "",
        " ".join(s.text or "" for s in root.iter("style")),
    )
    rules = (rule.partition("{") for rule in sheet.split("}"))
    selectors = (s.strip() for names, _, body in rules if _INVISIBLE.search(body) for s in names.split(","))
    return {selector[1:] for selector in selectors if re.fullmatch(r"[.#][\w-]+", selector)}


def _meaning(around_main: set[Element], hidden: set[str], element: Element) -> Meaning:
    name = local_name(element)
    meaning = _MEANINGS.get(name, Special.INLINE)
    if meaning == "" or name == "body":
        return meaning
    labels = _labels(element)
    if (
        element.get("hidden") is not None
        or _INVISIBLE.search(element.get("style", ""))
        or hidden & set(labels)
    ):
        return Omission.HIDDEN
    if element in around_main:
        return Omission.BOILERPLATE
    if name == "sup" and (element.find(".//a") is not None or _NOTE_MARK.fullmatch(element.text or "")):
        return Omission.NOTES
    reasons = (_BY_LABEL.get(_kind(label)) for label in labels if meaning is not Role.HEADING)
    return next(filter(None, reasons), meaning)


def _styling(element: Element) -> Styling:
    kinds = (_ASIDES_BY_LABEL.get(_kind(label)) for label in _labels(element))
    return Styling(next(filter(None, kinds), None))


def _labels(element: Element) -> list[str]:
    return " ".join(element.get(key, "") for key in ("class", "id", "role", "epub:type")).split()


def _kind(label: str) -> str:
    return label.lower().removeprefix("doc-").rstrip("0123456789")
