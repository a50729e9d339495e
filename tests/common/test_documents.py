import textwrap
from functools import partial

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from essays import essay, save_docx, save_markdown, save_pdf, save_text
from pan_common.documents import read_document
from pan_common.documents.plain import text_blocks
from pan_common.text.sentences import sentences

ESSAY = essay("formal-walking") + essay("chatty-bread") + essay("formal-letters")
WAYS_TO_SAVE = {
    "long lines.txt": save_text,
    "no blank lines.txt": partial(save_text, between="\n"),
    "wrapped.txt": partial(save_text, width=72),
    "wrapped and indented.txt": partial(save_text, width=66, between="\n", indent="    "),
    "windows.TXT": partial(save_text, width=80, newline="\r\n", encoding="utf-8-sig"),
    "old mac.txt": partial(save_text, width=80, newline="\r"),
    "plain.md": save_markdown,
    "windows.md": partial(save_markdown, newline="\r\n", encoding="utf-8-sig"),
    "été.docx": save_docx,
    "spaced.pdf": partial(save_pdf, spaceAfter=8, fontName="Helvetica"),
    "indented.pdf": partial(save_pdf, firstLineIndent=24),
    "head like a sentence.pdf": partial(save_pdf, firstLineIndent=24, head="Why walk?"),
    "justified.pdf": partial(save_pdf, firstLineIndent=18, alignment=4),
    "double spaced.pdf": partial(save_pdf, firstLineIndent=36, leading=28),
}


def read(path, text=None):
    if text is not None:
        path.write_text(text, encoding="utf-8")
    return read_document(path).paragraphs


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_every_format_gives_the_same_paragraphs(tmp_path, name):
    WAYS_TO_SAVE[name](tmp_path / name, ESSAY)
    assert read(tmp_path / name) == ESSAY


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(40, 120), st.permutations(ESSAY))
def test_wrapped_text_without_blank_lines_breaks_wherever_a_line_stops_short(width, paragraphs):
    lines = [textwrap.wrap(paragraph, width) for paragraph in paragraphs]
    blocks = text_blocks("\n".join(line for paragraph in lines for line in paragraph))
    assert " ".join(blocks) == " ".join(paragraphs)
    for block in blocks:
        assert any(block.endswith(paragraph) for paragraph in paragraphs)
    for paragraph, wrapped in zip(paragraphs, lines, strict=True):
        if len(wrapped[-1]) < width - 15:
            assert any(block.endswith(paragraph) for block in blocks)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab AB.\n\r\t", max_size=300))
def test_finding_paragraphs_loses_no_word(text):
    assert " ".join(text_blocks(text)).split() == text.split()


def test_blank_line_after_every_wrapped_line(tmp_path):
    text = "\n\n\n\n".join("\n\n".join(textwrap.wrap(paragraph)) for paragraph in ESSAY)
    assert read(tmp_path / "a.txt", text) == ESSAY


def test_verse_is_not_dropped_as_headings(tmp_path):
    lines = ["The lane goes down", "The river bends", "The rain sets in.", "And nobody is home"]
    assert read(tmp_path / "a.txt", "\n".join(lines)) == lines


def test_contents_headings_and_references_are_left_out(tmp_path):
    dated = "In 1999 the lane was paved, and I have not liked it since."
    blocks = [
        "Contents",
        "The lane . . . . . . . 3",
        "CHAPTER I.",
        ESSAY[0],
        "* * *",
        "Chapter 2. The road.",
        ESSAY[1],
    ]
    blocks += ["References", "Parish council (1999). Minutes on the lane.", "Appendix", dated]
    assert read(tmp_path / "a.txt", "\n\n".join(blocks)) == [*ESSAY[:2], dated]


def test_markdown_markup_and_code_are_not_prose(tmp_path):
    text = """\
        ---
        title: A walk.
        ---
        Why walk?
        =========
        It is *very* [pleasant](lane.md) &amp; <b>cheap</b>.[^1] ![A lane.](lane.png)

        ```
        print("This is code.")
        ```

        | A cell. | Another. |
        | --- | --- |

        - Type `walk` and go.

        [^1]: A note.
        """
    assert read(tmp_path / "a.md", textwrap.dedent(text)) == [
        "It is very pleasant & cheap.",
        "Type walk and go.",
    ]


def test_word_document_reads_as_with_all_changes_accepted(tmp_path):
    document = docx.Document()
    document.add_heading("Why walk?")
    document.add_table(1, 1).cell(0, 0).text = "This is a cell."
    paragraph = document.add_paragraph("It was ")
    for change in (
        "<w:del {}><w:r><w:delText>wet.</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>fine.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == ["It was fine."]


def test_pdf_hyphens_note_marks_and_footnotes(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    text = canvas.beginText(72, 700)
    text.setFont("Courier", 12)
    text.textLines(
        "The well-known lane is remarkable, and I am\nsure that every walker has found it remark-\n"
        "able in its way, however common and well-"
    )
    text.textOut("known it is.")
    text.setFont("Courier", 7)
    text.setRise(4)
    text.textOut("1")
    canvas.drawText(text)
    canvas.setFont("Courier", 9)
    canvas.drawString(72, 80, "1 So the parish says.")
    canvas.save()
    assert read(tmp_path / "a.pdf") == [
        "The well-known lane is remarkable, and I am sure that every walker has found it remarkable in its "
        "way, however common and well-known it is."
    ]


def test_a_thesis_of_300_pages(tmp_path):
    paragraphs = ESSAY * 92
    save_pdf(tmp_path / "thesis.pdf", paragraphs, firstLineIndent=24, leading=24)
    assert (tmp_path / "thesis.pdf").read_bytes().count(b"/Type /Page\n") >= 300
    assert read(tmp_path / "thesis.pdf") == paragraphs


def test_sentences_survive_abbreviations_and_numbers():
    expected = ["The Dr. on duty paid $3.50 for it, e.g. by card.", "Was that wise?", "It wasn’t."]
    assert sentences(" ".join(expected)) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aA é.?!\"'(”。😀", max_size=80))
def test_splitting_sentences_loses_nothing(text):
    assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")
