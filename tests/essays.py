"""The example essays, and ways to save them as people do."""

import textwrap
from pathlib import Path
from xml.sax.saxutils import escape

import docx
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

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


def save_pdf(path, paragraphs, encrypt=None, head="Collected essays", **style):
    def furnish(canvas, document):
        canvas.setFont("Times-Roman", 12)
        canvas.drawString(78, 800, head)
        canvas.drawCentredString(300, 40, f"Page {document.page}")

    body = ParagraphStyle("body", **{"fontName": "Times-Roman", "fontSize": 12, "leading": 18} | style)
    large = ParagraphStyle("heading", fontSize=16, leading=22, spaceBefore=12, spaceAfter=6)
    story = [
        Paragraph(escape(text), large if heading else body) for text, heading in with_headings(paragraphs)
    ]
    SimpleDocTemplate(str(path), encrypt=encrypt).build(story, onFirstPage=furnish, onLaterPages=furnish)
