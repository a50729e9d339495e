"""Each format, as people save it."""

import textwrap
from functools import partial
from itertools import pairwise

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from essays import (
    docx_with,
    epub_with,
    essay,
    mail,
    odt_with,
    page,
    read,
    rtf_with,
    save_docx,
    save_eml,
    save_epub,
    save_html,
    save_markdown,
    save_odt,
    save_pdf,
    save_rtf,
    save_text,
    tagged,
)
from pan_common.documents import read_document
from pan_common.documents.layout import join_lines
from pan_common.documents.lines import Paragraph, lines_of

ESSAY = essay("formal-walking") + essay("chatty-bread") + essay("formal-letters")


def stamp(angle, size, text):
    def draw(canvas):
        canvas.translate(200, 303)
        canvas.rotate(angle)
        canvas.setFont("Helvetica", size)
        canvas.drawString(0, 0, text)

    return draw


def text_blocks(text):
    return [block.text for block in join_lines(lines_of([Paragraph(text)], 0))]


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
    "no suffix": save_text,
    "J. Smith essay": save_text,
    "draft.v2": save_text,
    "a.odt": save_odt,
    "word.rtf": save_rtf,
    "textedit.rtf": partial(save_rtf, end="\\\n"),
    "a.HTM": save_html,
    "a.epub": save_epub,
    "plain.eml": partial(save_eml, cte="quoted-printable"),
    "html.eml": partial(save_eml, subtype="html", cte="base64"),
    "diagonal stamp.pdf": partial(
        save_pdf, firstLineIndent=24, stamp=stamp(40, 12, "Review copy, not for sale")
    ),
    "large stamp.pdf": partial(save_pdf, firstLineIndent=24, stamp=stamp(0, 60, "DRAFT")),
    "small stamp.pdf": partial(save_pdf, firstLineIndent=24, stamp=stamp(0, 12, "Downloaded on Monday.")),
    "side stamp.pdf": partial(save_pdf, firstLineIndent=24, stamp=stamp(90, 20, "Preprint of 3 March")),
    "double spaced.pdf": partial(save_pdf, firstLineIndent=36, leading=28),
}


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_every_format_gives_the_same_paragraphs(tmp_path, name):
    WAYS_TO_SAVE[name](tmp_path / name, ESSAY)
    assert read(tmp_path / name).paragraphs == ESSAY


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
    assert read(tmp_path / "a.txt", text).paragraphs == ESSAY


def test_verse_is_not_dropped_as_headings(tmp_path):
    lines = ["The lane goes down", "The river bends", "The rain sets in.", "And nobody is home"]
    assert read(tmp_path / "a.txt", "\n".join(lines)).paragraphs == lines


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
    assert read(tmp_path / "a.txt", "\n\n".join(blocks)).paragraphs == [*ESSAY[:2], dated]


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
    assert read(tmp_path / "a.md", textwrap.dedent(text)).paragraphs == [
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
    assert read(tmp_path / "a.docx").paragraphs == ["It was fine."]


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
    assert read(tmp_path / "a.pdf").paragraphs == [
        "The well-known lane is remarkable, and I am sure that every walker has found it remarkable in its "
        "way, however common and well-known it is."
    ]


def typeset(path, turn=0, shown_turned=True, every=0, numbers_at=40, numbers_last=False):
    """Four paragraphs, with a line number in the margin of `every` so many lines."""
    canvas, numbers = Canvas(str(path), pagesize=(800, 800)), []
    canvas.setPageRotation(turn * shown_turned)
    canvas.translate(400, 400), canvas.rotate(turn), canvas.translate(-400, -400)
    lines = [line for text in NUMERIC for line in (*textwrap.wrap(text, 80, break_on_hyphens=False), "")]
    for number, line in enumerate(lines, 1):
        numbers += [(numbers_at, 760 - 16 * number, str(number))] if every and number % every == 0 else []
        while numbers and not numbers_last and numbers_at < 80:
            canvas.drawRightString(*numbers.pop())
        canvas.drawString(80, 760 - 16 * number, line)
        while numbers and not numbers_last:
            canvas.drawRightString(*numbers.pop())
    for number in numbers:
        canvas.drawRightString(*number)
    canvas.save()
    return path


NUMERIC = [*ESSAY[:3], "40 walkers set out, and 12 came back, " * 5 + "in 1974."]


@pytest.mark.parametrize("shown_turned", [True, False])
@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page(tmp_path, turn, shown_turned):
    assert read(typeset(tmp_path / "a.pdf", turn, shown_turned)).paragraphs == NUMERIC


@pytest.mark.parametrize("last", [True, False], ids=["drawn last", "drawn with each line"])
@pytest.mark.parametrize(("every", "at"), [(1, 60), (5, 60), (1, 640), (5, 640)])
def test_line_numbers_go_and_the_texts_own_numbers_stay(tmp_path, every, at, last):
    document = read(typeset(tmp_path / "a.pdf", every=every, numbers_at=at, numbers_last=last))
    assert document.paragraphs == NUMERIC and list(document.left_out.characters) == ["margins"]


def test_a_thesis_of_300_pages(tmp_path):
    paragraphs = ESSAY * 92
    save_pdf(tmp_path / "thesis.pdf", paragraphs, firstLineIndent=24, leading=24)
    assert (tmp_path / "thesis.pdf").read_bytes().count(b"/Type /Page\n") >= 300
    assert read_document(tmp_path / "thesis.pdf").paragraphs == paragraphs


ONE, TWO, THREE = ESSAY[:3]
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def p(*runs, settings=""):
    return f"<p><pPr>{settings}</pPr>{''.join(r if r[0] == '<' else run(r) for r in runs)}</p>"


def table(*cells):
    return "<tbl><tr>" + "".join(f"<tc>{cell}</tc>" for cell in cells) + "</tr></tbl>"


WORD_STYLES = """
<style styleId="Secret"><name val="Secret"/><rPr><vanish/></rPr></style>
<style styleId="Aside"><name val="Aside"/><basedOn val="Secret"/></style>
<style styleId="Kop1"><name val="heading 1"/></style>
<style styleId="Loop"><name val="Loop"/><basedOn val="Loop"/></style>
"""


@pytest.mark.parametrize(
    ("body", "left_out"),
    [
        (p(ONE, run(" Check this.", "<vanish/>")) + p(TWO), {"hidden_text": 11}),
        (p(ONE, run(" Check this.", '<rStyle val="Aside"/>')) + p(TWO), {"hidden_text": 11}),
        (p(ONE) + p("Check this.", settings='<pStyle val="Aside"/>') + p(TWO), {"hidden_text": 11}),
        (p(run(ONE, '<rStyle val="Aside"/><vanish val="0"/>')) + p(TWO, settings='<pStyle val="Loop"/>'), {}),
        (
            p(ONE) + f"<sdt><sdtPr><showingPlcHdr/></sdtPr>{p('Type here.')}</sdt><sdt>{p(TWO)}</sdt>",
            {"boilerplate": 10},
        ),
        (p(ONE[0], settings='<framePr dropCap="drop"/>') + p(ONE[1:]) + p(TWO), {}),
        (p(ONE[:99], settings="<rPr><del/></rPr>") + p(ONE[99:]) + p(TWO), {}),
        (p(ONE) + p(f"<moveFrom>{run(TWO)}</moveFrom>") + p(f"<moveTo>{run(TWO)}</moveTo>"), {}),
        (p(ONE[:2], '<r><br type="page"/></r>', ONE[3:]) + p(TWO), {}),
        (p(ONE[:2], "<r><br/></r>", ONE[3:]) + p(TWO), {}),
        (table(p("Your essay:"), p(ONE) + p(TWO)) + table(p("Rain"), p("12.5")), {"tables": 19}),
        (table(table(p(ONE)), p(TWO)), {}),
        (
            p("Why walk?", settings='<pStyle val="Kop1"/>')
            + p(ONE, settings='<pStyle val="Kop1"/>')
            + p(TWO),
            {"headings": 9},
        ),
        (
            p(ONE, f"<r><txbxContent>{p('A box.')}</txbxContent><Fallback>{p('A box.')}</Fallback></r>")
            + p(TWO),
            {"notes": 6},
        ),
    ],
    ids=lambda value: "" if isinstance(value, str) else ",".join(value) or "whole",
)
def test_word_files_read_as_word_shows_them(tmp_path, body, left_out):
    document = read(docx_with(tmp_path / "a.docx", body, WORD_STYLES))
    assert (document.paragraphs, document.left_out.characters) == ([ONE, TWO], left_out)


def test_a_strict_word_file_with_links_that_lead_nowhere(tmp_path):
    links = "".join(
        f'<Relationship Type="a/footer" Target="{target}"/>' for target in ("NULL", "#_top", "../..")
    )
    assert read(docx_with(tmp_path / "a.docx", p(ONE), namespace=STRICT, links=links)).paragraphs == [ONE]


def test_odt_notes_changes_hidden_text_and_tables(tmp_path):
    hidden = '<style:style style:name="T1"><style:text-properties text:display="none"/></style:style>'
    body = f"""
        <text:deletion><text:p>Struck out.</text:p></text:deletion>
        <text:p>It<text:s/>was <text:span>fi</text:span>ne.<text:note><text:p>A note.</text:p></text:note>
        <text:span text:style-name="T1">Unseen.</text:span></text:p>
        <table:table><table:table-cell><text:p>12</text:p></table:table-cell>
        <table:table-cell><text:p>{ONE}</text:p></table:table-cell></table:table>"""
    document = read(odt_with(tmp_path / "a.odt", body, hidden))
    assert document.paragraphs == ["It was fine.", ONE]
    assert document.left_out.characters == {"hidden_text": 18, "notes": 7, "tables": 2}


def test_rtf_notes_hidden_text_links_tables_and_code_pages(tmp_path):
    body = (
        r"{\header\pard A head.\par}\pard\outlinelevel0 Why walk?\par\pard Caf\'e9 or café {\v unseen }"
        r"\v so \v0 a|b{\*\footnote\pard A note.\par} \u-10179?\u-8704? {\deleted gone }"
        r'{\field{\*\fldinst{HYPERLINK "lane.html"}}{\fldrslt{\ul here}}} on\page paper.\par'
        rf"\trowd\pard\intbl 12\cell {ONE}\par {TWO}\cell\row\pard {{\pict {'ab' * 500}}}The end."
    )
    document = read(rtf_with(tmp_path / "a.rtf", body))
    assert document.paragraphs == ["Café or café a|b 😀 here on paper.", ONE, TWO, "The end."]
    counts = {"margins": 7, "headings": 9, "hidden_text": 12, "notes": 7, "tables": 2}
    assert document.left_out.characters == counts


def test_a_web_page_gives_its_article(tmp_path):
    body = f"""<nav><a href="/">Go home.</a></nav><div>Buy our boots, they are good.</div>
        <article><h1>Why walk?</h1><script>write("<p>No.</p>")</script><!-- Nor this. -->
        <p>It is <b>very</b>\n plea<i>sant</i>&nbsp;&amp; cheap.<sup><a href="#n">1</a></sup>
        <span class="x secret">Unseen.</span><span hidden>Too.</span><span style="display: none">Also.</span>
        <p class="wide">{ONE}<br><br>{TWO}<pre><code>walk(far).</code></pre><pre>{textwrap.fill(THREE)}</pre>
        <blockquote><p>So they say.</blockquote><section id="comments"><p>Well said.</section></article>"""
    sheet = "<style>.secret, #y { display:none } @media print { .wide { display: none } }</style>"
    document = read(tmp_path / "a.html", page(body, sheet))
    assert document.paragraphs == ["It is very pleasant & cheap.", ONE, TWO, THREE, "So they say."]
    counts = {"boilerplate": 47, "notes": 1, "hidden_text": 16, "code": 10, "headings": 9}
    assert document.left_out.characters == counts


def test_a_files_own_word_on_its_encoding_holds(tmp_path):
    text = "It’s a café."
    (tmp_path / "a.html").write_bytes(page(text, '<meta charset="ISO-8859-1">').encode("cp1252"))
    (tmp_path / "a.eml").write_bytes(bytes(mail(text, charset="cp1252")))
    (tmp_path / "undeclared.html").write_bytes(page(text).encode("utf-16"))
    for name in ("a.html", "a.eml", "undeclared.html"):
        assert read(tmp_path / name, encoding="utf-16").paragraphs == [text]


def test_a_books_front_matter_and_notes(tmp_path):
    chapters = [
        '<section epub:type="copyright-page"><p>All rights kept.</p></section>',
        tagged([ONE]) + "<a id='x'/>",
    ]
    chapters += [f'<p>{TWO}<a epub:type="noteref">2</a></p><aside epub:type="footnote">A note.</aside>']
    fonts = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.otf"/></e>'}
    assert read(epub_with(tmp_path / "a.epub", chapters, fonts)).paragraphs == [ONE, TWO]


def test_mail_in_two_forms_with_an_attachment(tmp_path):
    message = mail(ONE)
    message.add_alternative(page(ONE), "html")
    message.add_attachment("Words by someone else.", filename="theirs.txt")
    message.add_attachment(mail(TWO))
    (tmp_path / "a.eml").write_bytes(bytes(message))
    document = read_document(tmp_path / "a.eml")
    assert (document.paragraphs, document.account) == ([ONE], "Left out of a.eml: 2 attachments.")


def test_flowed_mail(tmp_path):
    head = b"Content-Type: text/plain; format=flowed; delsp=yes\r\n\r\n"
    (tmp_path / "a.eml").write_bytes(
        head + b"> You said \r\nIt is re \r\nmarkable, as  \r\nI said.\r\n-- \r\nMe.\r\n"
    )
    assert read(tmp_path / "a.eml").paragraphs == ["It is remarkable, as I said."]


@pytest.mark.parametrize(
    "text",
    [
        f"<p>{ONE}</p>\n\n<div align='center'>\n{TWO}\n</div>\n\n<!-- A comment. -->",
        f"\t{ONE}\n\n    {TWO}\n\n    total = walk(far)\n    print(total)\n\n\tpip install boots",
        f"\t{ONE}\n\t{TWO}",
        f"\t{textwrap.fill(ONE)}\n\t{textwrap.fill(TWO)}",
        f"---\n\n{ONE}\n\n---\n\n{TWO}",
        f"---\n{ONE}\n---\n{TWO}",
        f"---\r\n# mine\r\ntitle: A walk.\r\n---\r\n{ONE}\r\n\r\n| Essay |\r\n| - |\r\n| {TWO} |",
    ],
    ids=["tags", "indents", "typed", "typed and wrapped", "rules", "close rules", "front matter and a form"],
)
def test_prose_that_markdown_would_take_for_something_else(tmp_path, text):
    assert read(tmp_path / "a.md", text).paragraphs == [ONE, TWO]


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.html", "a.rtf"])
@settings(derandomize=True, max_examples=25, deadline=None)
@given(cuts=st.sets(st.integers(0, len(ONE)), max_size=12), unseen=st.sets(st.integers(0, 12)))
def test_formatting_and_hidden_text_anywhere_change_no_word(name, cuts, unseen, tmp_path_factory):
    shown, hidden = {
        "a.docx": (run("{}", "<b/>"), run("xy", "<vanish/>")),
        "a.odt": ("<text:span>{}</text:span>", "<text:hidden-text>xy</text:hidden-text>"),
        "a.html": ("<b>{}</b>", "<i hidden>xy</i>"),
        "a.rtf": (r"{{\b {}}}", r"{\v xy}"),
    }[name]
    pieces = [ONE[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    body = "".join(shown.format(piece) + hidden * (number in unseen) for number, piece in enumerate(pieces))
    path = tmp_path_factory.getbasetemp() / name
    {
        "a.docx": lambda: docx_with(path, p(body)),
        "a.odt": lambda: odt_with(path, f"<text:p>{body}</text:p>"),
        "a.html": lambda: path.write_text(page(body)),
        "a.rtf": lambda: rtf_with(path, body),
    }[name]()
    document = read(path)
    assert document.paragraphs == [ONE]
    assert sum(document.left_out.characters.values()) == 2 * len(unseen & set(range(len(pieces))))
