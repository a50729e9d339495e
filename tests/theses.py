"""A model-written thesis with every kind of aside, saved as each format would mark them."""

import textwrap
from xml.sax.saxutils import escape

import docx
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from essays import essay, odt_with, page

WALKING, LETTERS, BREAD = essay("formal-walking"), essay("formal-letters"), essay("chatty-bread")
THANKS = [
    "Huge thanks to my supervisor, who put up with me for four whole years! I honestly couldn't have done "
    "any of it without you, and I'm so, so sorry about the thing with the printer.",
    "And Mum, Dad, Biscuit the dog: you're the best. I love you all to bits. Drinks are on me, okay? Well, "
    "not for Biscuit, obviously.",
]
EPIGRAPH = "Nobody ever got lost on a road that he was in no hurry to leave, or so my grandfather said."
QUOTATION = (
    "So we get to the gate, right, and it's locked! Dave goes, I'm not climbing that. And I go, well I'm not "
    "walking all the way back, am I? So over we went, and that's when we met the bull. Never ran so fast in "
    "my life, I'm telling you."
)
POEM = [
    "The lane goes down by Harker's mill,",
    "And all the crows are calling;",
    "I left my heart upon the hill",
    "Before the leaves were falling.",
]
CAPTION = "Figure 3: The footpaths of the parish in 1840, with those since lost shown in grey."
FORMULA = "speed = (distance - rest) / time, rest > 0."
FIRST, SECOND = "1 Upon Walking", "2 Upon Letters"


def thesis(second_chapter=LETTERS):
    """Pairs of a kind and a text."""
    return [
        ("heading", "Acknowledgements"),
        *(("acknowledgements", text) for text in THANKS),
        ("heading", FIRST),
        ("epigraph", EPIGRAPH),
        *((None, text) for text in WALKING[:2]),
        (None, WALKING[2][:-1] + ":"),
        ("quotation", QUOTATION),
        (None, WALKING[3]),
        ("verse", "\n".join(POEM)),
        (None, WALKING[4]),
        ("caption", CAPTION),
        (None, WALKING[5]),
        ("formula", FORMULA),
        ("heading", SECOND),
        *((None, text) for text in second_chapter),
    ]


def save_txt(path, parts, width=72):
    def block(kind, text):
        if kind == "epigraph":
            return f"{textwrap.fill(text, width)}\n\n-- Old saying"
        indent = "    " * (kind == "quotation")
        lines = text.split("\n")
        return "\n".join(
            textwrap.fill(t, width, initial_indent=indent, subsequent_indent=indent) for t in lines
        )

    path.write_text("\n\n".join(block(*part) for part in parts), encoding="utf-8")


def save_md(path, parts):
    marks = {"heading": "# ", "quotation": "> ", "epigraph": "> "}
    path.write_text("\n\n".join(marks.get(kind, "") + text for kind, text in parts), encoding="utf-8")


def save_html(path, parts):
    tags = {"heading": "h1", "quotation": "blockquote", "epigraph": "blockquote"}
    blocks = ((tags.get(kind, "p"), escape(text).replace("\n", "<br>")) for kind, text in parts)
    path.write_text(page("".join(f"<{tag}>{text}</{tag}>" for tag, text in blocks)), encoding="utf-8")


def save_docx(path, parts):
    document, styles = docx.Document(), {"heading": "Heading 1", "quotation": "Quote", "epigraph": "Quote"}
    for kind, text in parts:
        for line in text.split("\n"):
            document.add_paragraph(line, styles.get(kind))
    document.save(path)


def save_odt(path, parts):
    def block(kind, text):
        text = escape(text).replace("\n", "<text:line-break/>")
        style = ' text:style-name="P1"' * (kind in ("quotation", "epigraph"))
        return f"<text:h>{text}</text:h>" if kind == "heading" else f"<text:p{style}>{text}</text:p>"

    styles = '<style:style style:name="Quotations"/>'
    styles += '<style:style style:name="P1" style:parent-style-name="Quotations"/>'
    odt_with(path, "".join(block(*part) for part in parts), styles)


def save_pdf(path, parts, head=True):
    """Each chapter opens a page."""

    def furnish(canvas, document):
        canvas.setFont("Times-Roman", 10)
        canvas.drawString(78, 800, "A thesis" * head)
        canvas.drawCentredString(300, 40, str(document.page))

    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=12, leading=18, spaceAfter=10)
    inset = ParagraphStyle("inset", body, leftIndent=36, rightIndent=36)
    large = ParagraphStyle("large", fontSize=18, leading=22, spaceAfter=24)
    styles = {"heading": large, "quotation": inset, "verse": inset, "epigraph": inset}
    story = []
    for kind, text in parts:
        story += [PageBreak()] * (kind == "heading" and bool(story))
        story.append(Paragraph(escape(text).replace("\n", "<br/>"), styles.get(kind, body)))
    SimpleDocTemplate(str(path)).build(story, onFirstPage=furnish, onLaterPages=furnish)


def saved(path, parts, **options):
    savers = {"txt": save_txt, "md": save_md, "html": save_html, "docx": save_docx, "odt": save_odt}
    (savers | {"pdf": save_pdf})[path.suffix[1:]](path, parts, **options)
    return path
