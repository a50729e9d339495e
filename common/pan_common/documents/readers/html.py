"""Web pages, and the HTML inside books, mail and Markdown. No script is run and no link followed."""

import re
from collections.abc import Callable
from functools import partial

import turbohtml
from bs4.dammit import EncodingDetector
from turbohtml.etree import document_fromstring, to_lxml_html

from pan_common.documents import sizes
from pan_common.documents.document import Aside, LeftOut, Omission
from pan_common.documents.lines import Line, Paragraph, Role, Styling, lines_of
from pan_common.documents.readers.markup import (
    Element,
    Meaning,
    Special,
    Walker,
    check_paragraphs,
    elements_in,
    local_name,
)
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
_LABELLING = ("class", "id", "role", "epub:type")
_SIDEBAR = re.compile(r"sidebar(-(left|right|wrapper))?|(left|right)-sidebar|widget-area|complementary")
_LONGEST_TEASER = 1000
_SELF_CLOSED = re.compile(
    r"<(?!br\b)(\w+)(\s[^<>]*)?/>", re.IGNORECASE
)  # XHTML's <title/> would swallow the page
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\s*\[\w{1,3}\]\s*")


def read(source: Source) -> list[Line]:
    return lines_of(page_paragraphs(source, source.content(sizes.MAX_MARKUP_BYTES)), 1)


def page_paragraphs(source: Source, content: bytes) -> list[Paragraph]:
    """The parser finds the encoding, but would hide bytes that do not fit it, and guess if there is none."""
    source.check_elements(elements_in(content))
    page = turbohtml.parse(content, positions=False)
    is_named = page.encoding_confidence == "certain"
    declared = page.encoding if is_named else EncodingDetector.find_declared_encoding(content)  # XHTML's
    return html_paragraphs(source, source.decode(content, declared))


def html_paragraphs(source: Source, text: str) -> list[Paragraph]:
    source.check_elements(elements_in(text.encode(errors="replace")))
    root = to_lxml_html(document_fromstring(_SELF_CLOSED.sub(r"<\1\2></\1>", text)))
    if root.xpath("/*" * (sizes.MAX_DEPTH + 1)):
        raise source.too_deep()
    check_paragraphs(source, root)
    hidden = _hidden_labels(root)
    beside = _beside_the_text(root, partial(_meaning, set(), hidden))
    return Walker(partial(_meaning, beside, hidden), _styling, source.left_out).paragraphs(root)


def _beside_the_text(root: Element, meaning: Callable[[Element], Meaning]) -> set[Element]:
    """What stands around a page's one main part or article, and its sidebars and teasers."""
    beside: set[Element] = set()

    def shown(element: Element) -> Meaning:
        return "" if element in beside else meaning(element)

    def size(element: Element) -> int:
        paragraphs = Walker(shown, _styling, LeftOut()).paragraphs(element)
        return sum(len(paragraph.text) for paragraph in paragraphs if paragraph.role is not Role.HEADING)

    def outermost(elements: list[Element]) -> list[Element]:
        """Those that lie in no other, and in nothing that is left out."""
        among = set(elements)
        return [
            element
            for element in elements
            if among.isdisjoint(outer := list(element.iterancestors()))
            and not any(isinstance(shown(part), Omission | str) for part in (element, *outer))
        ]

    mains = root.findall(".//main") or root.findall(".//*[@role='main']")
    if len(mains) == 1:
        beside |= _around(mains[0])
    if sidebars := outermost([e for e in root.iter("*") if any(map(_SIDEBAR.fullmatch, _labels(e)))]):
        half = size(root) / 2  # a wrapper may be named for the sidebar that it has
        beside |= {bar for bar in sidebars if size(bar) < half and bar.find(".//h1") is None}
    if articles := outermost(root.findall(".//article")):
        lengths = list(map(size, articles))
        # A short post may have long comments below it. A teaser has its own h1 too, but follows the post.
        is_post = (
            any(article.find(".//h1") is not None for article in articles)
            and not root.xpath("//h1[not(ancestor::article)]")
            and sum(map(size, _around(articles[0], (True,)))) <= lengths[0]
        )
        if max(lengths) <= _LONGEST_TEASER and sum(lengths) < size(root) / 2 and not is_post:
            beside.update(articles)
        elif len(articles) == 1 and not mains:
            beside |= _around(articles[0])
    return beside


def _around(part: Element, preceding: tuple[bool, ...] = (False, True)) -> set[Element]:
    return {
        other
        for element in (part, *part.iterancestors())
        for back in preceding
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


def _meaning(beside: set[Element], hidden: set[str], element: Element) -> Meaning:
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
    if element in beside:
        return Omission.BOILERPLATE
    if name == "sup" and (element.find(".//a") is not None or _NOTE_MARK.fullmatch(element.text or "")):
        return Omission.NOTES
    reasons = (_BY_LABEL.get(_kind(label)) for label in labels if meaning is not Role.HEADING)
    return next(filter(None, reasons), meaning)


def _styling(element: Element) -> Styling:
    kinds = (_ASIDES_BY_LABEL.get(_kind(label)) for label in _labels(element))
    return Styling(next(filter(None, kinds), None))


def _labels(element: Element) -> list[str]:
    return [label for key, labels in element.items() if key in _LABELLING for label in labels.split()]


def _kind(label: str) -> str:
    return label.lower().removeprefix("doc-").rstrip("0123456789")
