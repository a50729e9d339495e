import zipfile

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from essays import essay, save_docx, save_pdf
from pan_common.documents import read_document, sizes
from pan_common.io import limits
from pan_common.io.errors import UsageError

ESSAY = essay("formal-walking")


def refusal(path):
    with pytest.raises(UsageError) as caught:
        read_document(path)
    assert path.name in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "no prose"),
        ("code.md", b"# Title\n```\nx = 1\n```", "no prose"),
        ("latin.txt", "Un café.".encode("cp1252"), "save it as UTF-8"),
        ("wide.txt", "A walk.".encode("utf-16"), "save it as UTF-8"),
        ("unmarked.txt", "A walk.".encode("utf-16-le"), "save it as UTF-8"),
        ("old.doc", b"A walk.", "not a .txt, .md, .docx or .pdf"),
        ("renamed.docx", b"A walk.", "cannot be read as a .docx"),
        ("renamed.pdf", b"A walk.", "cannot be read as a PDF"),
        ("empty.pdf", b"", "cannot be read as a PDF"),
    ],
)
def test_an_unusable_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_missing_file_and_folder(tmp_path):
    assert "does not exist" in refusal(tmp_path / "missing.pdf")
    assert "not a .txt" in refusal(tmp_path)


def test_truncated_word_file(tmp_path):
    path = tmp_path / "a.docx"
    save_docx(path, ESSAY)
    path.write_bytes(path.read_bytes()[:5000])
    assert "damaged" in refusal(path)


def test_encrypted_pdf(tmp_path):
    save_pdf(tmp_path / "a.pdf", ESSAY, encrypt="a password")
    assert "is encrypted" in refusal(tmp_path / "a.pdf")


def scan(path, typed_page=None):
    canvas = Canvas(str(path))
    canvas.drawInlineImage(Image.new("L", (60, 80), 200), 0, 0, 595, 842)
    canvas.drawString(20, 20, "Scanned on Monday.")
    canvas.showPage()
    if typed_page:
        canvas.drawString(72, 700, typed_page)
    canvas.save()


def test_scanned_pdf(tmp_path):
    scan(tmp_path / "a.pdf")
    assert "no text layer" in refusal(tmp_path / "a.pdf")


def test_partly_scanned_pdf_gives_a_warning(tmp_path, caplog):
    scan(tmp_path / "a.pdf", "This page was typed.")
    assert "This page was typed." in read_document(tmp_path / "a.pdf").paragraphs
    assert "1 of 2 pages are pictures" in caplog.text


def test_word_file_that_unpacks_past_the_limit(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * (sizes.MAX_XML_BYTES + 1))
    assert "past the limit" in refusal(tmp_path / "a.docx")


@pytest.mark.parametrize(("piece", "limit"), [("a", limits.MAX_TEXT_CHARACTERS), ("a\n", sizes.MAX_LINES)])
def test_text_past_the_limit(tmp_path, piece, limit):
    (tmp_path / "a.txt").write_text(piece * (limit + 1))
    assert f"past the limit of {limit:,}" in refusal(tmp_path / "a.txt")
