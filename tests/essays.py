"""The example essays, and ways to save them as people do."""

import re
import textwrap
import zipfile
from email.message import EmailMessage
from pathlib import Path
from xml.sax.saxutils import escape

import docx
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

from pan_common.documents.formats import read_here

EXAMPLES = Path(__file__).parents[1] / "examples" / "documents"
TITLE, HEADING = "Upon Walking and Other Matters", "2. The second part"


def essay(name):
    text = (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
    return [" ".join(block.split()) for block in text.split("\n\n")]


def with_headings(paragraphs):
    """Pairs of a text and whether it is a heading."""
    blocks = [(paragraph, False) for paragraph in paragraphs]
    return [(TITLE, True), *blocks[:3], (HEADING, True), *blocks[3:]]


def save_text(path, paragraphs, width=10**6, between="\n\n", indent="", newline="\n", encoding="utf-8"):
    blocks = (textwrap.fill(text, width, initial_indent=indent) for text, _ in with_headings(paragraphs))
    path.write_text(between.join(blocks) + "\n", encoding=encoding, newline=newline)


def save_markdown(path, paragraphs, newline="\n", encoding="utf-8"):
    blocks = (f"## {text}" if heading else textwrap.fill(text) for text, heading in with_headings(paragraphs))
    path.write_text("\n\n".join(blocks), encoding=encoding, newline=newline)


def save_docx(path, paragraphs):
    document = docx.Document()
    for text, heading in with_headings(paragraphs):
        document.add_paragraph(text, "Heading 1" if heading else None)
    document.save(path)


def save_pdf(path, paragraphs, encrypt=None, head="Collected essays", stamp=None, **style):
    def furnish(canvas, document):
        canvas.setFont("Times-Roman", 12)
        canvas.drawString(78, 800, head)
        canvas.drawCentredString(300, 40, f"Page {document.page}")
        if stamp:
            canvas.saveState()
            stamp(canvas)
            canvas.restoreState()

    body = ParagraphStyle("body", **{"fontName": "Times-Roman", "fontSize": 12, "leading": 18} | style)
    large = ParagraphStyle("heading", fontSize=16, leading=22, spaceBefore=12, spaceAfter=6)
    story = [
        Paragraph(escape(text), large if heading else body) for text, heading in with_headings(paragraphs)
    ]
    SimpleDocTemplate(str(path), encrypt=encrypt).build(story, onFirstPage=furnish, onLaterPages=furnish)


def save_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tagged(paragraphs, heading="h2", plain="p"):
    blocks = (
        (heading if is_heading else plain, escape(text)) for text, is_heading in with_headings(paragraphs)
    )
    return "\n".join(f"<{tag}>{textwrap.fill(text, break_on_hyphens=False)}</{tag}>" for tag, text in blocks)


def page(body, head=""):
    return f"<!DOCTYPE html><html><head><title>A page.</title>{head}</head><body>{body}</body></html>"


def save_html(path, paragraphs):
    path.write_text(page(tagged(paragraphs)), encoding="utf-8")


def odt_with(path, body, styles="", more=None):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "style", "table")
    )
    content = (
        f"<office:document-content {names}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return save_zip(
        path, {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content} | (more or {})
    )


def save_odt(path, paragraphs):
    odt_with(path, tagged(paragraphs, "text:h", "text:p"))


def epub_with(path, chapters, more=None):
    """The chapters lie in the zip in the reverse of their order."""
    names = [f"text/part {len(chapters) - number}.xhtml" for number in range(len(chapters))]
    items = "".join(
        f'<item id="c{n}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(names)
    )
    spine = "".join(f'<itemref idref="c{number}"/>' for number in range(len(names)))
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    for name, chapter in sorted(zip(names, chapters, strict=True)):
        files[f"book/{name}"] = (
            f'<?xml version="1.0"?><html><head><title/></head><body>{chapter}</body></html>'
        )
    return save_zip(path, files | (more or {}))


def save_epub(path, paragraphs):
    epub_with(path, [tagged(paragraphs[:4]), tagged(paragraphs[4:])])


def rtf_with(path, body):
    path.write_bytes(rf"{{\rtf1\ansi\ansicpg1252{{\fonttbl{{\f0 Times;}}}}{body}}}".encode("cp1252"))
    return path


def save_rtf(path, paragraphs, end="\\par\n"):
    escaped = (re.sub(r"[^ -z]", lambda c: f"\\u{ord(c[0])}?", text) for text, _ in with_headings(paragraphs))
    rtf_with(path, "".join(f"\\pard {text}{end}" for text in escaped))


def mail(body=None, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "writer@example.org", "Upon walking."
    if body is not None:
        message.set_content(body, subtype, **options)
    return message


def save_eml(path, paragraphs, subtype="plain", **options):
    plain = "\n\n".join(textwrap.fill(text) for text in paragraphs)
    path.write_bytes(
        bytes(mail(plain if subtype == "plain" else page(tagged(paragraphs)), subtype, **options))
    )


def docx_with(
    path, body, styles="", namespace="http://schemas.openxmlformats.org/wordprocessingml/2006/main", links=""
):
    """`body` and `styles` are WordprocessingML without its prefix."""

    def part(name, content):
        return f'<{name} xmlns="{namespace}">{content}</{name}>'

    def relationships(kind, target, more=""):
        return f'<Relationships><Relationship Type="a/{kind}" Target="{target}"/>{more}</Relationships>'

    files = {
        "_rels/.rels": relationships("officeDocument", "/word/main.xml"),
        "word/_rels/main.xml.rels": relationships("styles", "styles.xml", links),
        "word/main.xml": part("document", f"<body>{body}</body>"),
        "word/styles.xml": part("styles", styles),
    }
    return save_zip(path, files)


def read(path, text=None, encoding="utf-8"):
    """Without the process that `read_document` starts for each file."""
    if text is not None:
        path.write_text(text, encoding="utf-8")
    return read_here(path, encoding)
