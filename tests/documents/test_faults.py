import socket
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from essays import (
    docx_with,
    epub_with,
    essay,
    odt_with,
    page,
    read,
    rtf_with,
    save_docx,
    save_eml,
    save_epub,
    save_html,
    save_odt,
    save_pdf,
    save_rtf,
    save_zip,
)
from pan_common.documents import read_document, sizes
from pan_common.io import limits
from pan_common.io.errors import PanError, UsageError

ESSAY = essay("formal-walking")


def refusal(path, reader=read):
    with pytest.raises(PanError) as caught:
        reader(path)
    assert path.name in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "no prose"),
        ("code.md", b"# Title\n```\nx = 1\n```", "no prose"),
        ("latin.txt", "Un café.".encode("cp1252"), "with --encoding"),
        ("unmarked.txt", "A walk.".encode("utf-16-le"), "with --encoding"),
        ("old.doc", b"A walk.", "not a .txt, .md, .docx, .odt"),
        ("renamed.docx", b"A walk.", "cannot be read as a .docx"),
        ("renamed.pdf", b"A walk.", "cannot be read as a PDF"),
        ("renamed.odt", b"A walk.", "cannot be read as a .odt"),
        ("renamed.epub", b"A walk.", "cannot be read as a .epub"),
        ("renamed.rtf", b"A walk.", "cannot be read as a .rtf"),
        ("cut.rtf", rb"{\rtf1 A walk.", "cut short"),
        ("rich text", rb"{\rtf1 A walk.}", "ends in .rtf"),
        ("empty.html", b"", "no prose"),
        ("latin.html", "<p>Un café.".encode("cp1252"), "with --encoding"),
        ("lying.html", "<meta charset=utf-8><p>Un café.".encode("cp1252"), "says that it is utf-8"),
        ("cut.eml", b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nA walk.", "cut short"),
        ("secret.eml", b"Content-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
        ("quotes.eml", b"Subject: Re\n\n> Only your words.", "Left out: quoted mail (18 characters)"),
        ("empty.pdf", b"", "cannot be read as a PDF"),
    ],
)
def test_an_unusable_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_missing_file_and_folder(tmp_path):
    assert "does not exist" in refusal(tmp_path / "missing.pdf", read_document)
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


def test_partly_scanned_pdf_says_so(tmp_path):
    scan(tmp_path / "a.pdf", "This page was typed.")
    document = read(tmp_path / "a.pdf")
    assert "This page was typed." in document.paragraphs
    assert "1 of 2 pages, which are pictures" in document.account


def test_word_file_that_unpacks_past_the_limit(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * (sizes.MAX_MARKUP_BYTES + 1))
    assert "past the limit" in refusal(tmp_path / "a.docx")


@pytest.mark.parametrize(("piece", "limit"), [("a", limits.MAX_TEXT_CHARACTERS), ("a\n", sizes.MAX_LINES)])
def test_text_past_the_limit(tmp_path, piece, limit):
    (tmp_path / "a.txt").write_text(piece * (limit + 1))
    assert f"past the limit of {limit:,}" in refusal(tmp_path / "a.txt")


def test_a_refusal_in_the_readers_own_process_is_the_same_message(tmp_path):
    (tmp_path / "a.odt").write_text("A walk.")
    with pytest.raises(UsageError) as caught:
        read_document(tmp_path / "a.odt")
    assert str(caught.value) == refusal(tmp_path / "a.odt")


def test_reading_that_takes_too_long_is_stopped(tmp_path, monkeypatch):
    save_html(tmp_path / "a.html", ESSAY)
    monkeypatch.setattr(sizes, "MAX_SECONDS", 0)
    assert "more than the limit of 0 seconds" in refusal(tmp_path / "a.html", read_document)


def test_encrypted_books_and_documents(tmp_path):
    locks = {"META-INF/encryption.xml": '<e><CipherReference URI="book/text/part%201.xhtml"/></e>'}
    assert "DRM" in refusal(epub_with(tmp_path / "a.epub", ["<p>A walk.</p>"], locks))
    manifest = {"META-INF/manifest.xml": "<manifest><entry><encryption-data/></entry></manifest>"}
    assert "is encrypted" in refusal(odt_with(tmp_path / "a.odt", "", more=manifest))


def nested_mail(depth):
    heads = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(depth))
    return heads + "\nA walk.\n" + "".join(f"--b{n}x--\n" for n in reversed(range(depth)))


NESTED = {
    "a.html": lambda path, n: path.write_text("<div>" * n + "A walk."),
    "a.md": lambda path, n: path.write_text(">" * n + " A walk."),
    "a.epub": lambda path, n: epub_with(path, ["<div>" * n + "A walk." + "</div>" * n]),
    "a.odt": lambda path, n: odt_with(path, "<text:section>" * n + "A walk." + "</text:section>" * n),
    "a.docx": lambda path, n: docx_with(path, "<sdt>" * n + "<p><r><t>A walk.</t></r></p>" + "</sdt>" * n),
    "a.rtf": lambda path, n: rtf_with(path, "{" * n + "A walk." + "}" * n),
    "a.eml": lambda path, n: path.write_text(nested_mail(n)),
}


@pytest.mark.parametrize("name", NESTED)
def test_deep_nesting_is_read_or_refused_and_never_cut(tmp_path, name):
    NESTED[name](tmp_path / name, 100)
    assert read(tmp_path / name).paragraphs == ["A walk."]
    for depth in (sizes.MAX_DEPTH + 10, 3000):
        NESTED[name](tmp_path / name, depth)
        assert "nested past the limit" in refusal(tmp_path / name)


def test_nothing_that_a_file_links_to_is_fetched(tmp_path):
    (tmp_path / "private.txt").write_text("Private words.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        entities = f'<!ENTITY a SYSTEM "{url}"><!ENTITY b SYSTEM "{(tmp_path / "private.txt").as_uri()}">'
        content = (
            f'<!DOCTYPE d SYSTEM "{url}" [{entities}]><d><body><text><p>A walk.&a;&b;</p></text></body></d>'
        )
        assert read(save_zip(tmp_path / "a.odt", {"content.xml": content})).paragraphs == ["A walk."]
        links = f'<link rel="stylesheet" href="{url}"><img src="{url}"><iframe src="private.txt"></iframe>'
        assert read(tmp_path / "a.html", page(f"A walk.{links}")).paragraphs == ["A walk."]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


SAVERS = {
    "docx": save_docx,
    "odt": save_odt,
    "epub": save_epub,
    "rtf": save_rtf,
    "html": save_html,
    "eml": save_eml,
}


@pytest.mark.parametrize("suffix", SAVERS)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    SAVERS[suffix](path, ESSAY[:2])
    whole = path.read_bytes()

    @settings(derandomize=True, max_examples=40, deadline=None)
    @given(st.integers(0, len(whole)), st.binary(max_size=4), st.sampled_from([1, 50, len(whole)]))
    def check(at, noise, lost):
        path.write_bytes(whole[:at] + noise + whole[at + lost :])
        try:
            assert read(path).paragraphs
        except PanError as error:
            assert path.name in str(error)

    check()
