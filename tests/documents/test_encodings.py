"""A byte-order mark, what the file declares, UTF-8, the named encoding, and nothing else."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pan_verify.cli
from essays import epub_with, page, read
from pan_common.documents.readers.source import Source
from pan_common.io.errors import UsageError

FRENCH, RUSSIAN, JAPANESE = "It’s a café, déjà vu.", "Мы шли по дороге домой.", "私たちは歩いて帰った。"


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "tex"])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        (FRENCH, "utf-8"),
        (FRENCH, "cp1252"),
        (FRENCH, "mac-roman"),
        (RUSSIAN, "koi8-r"),
        (RUSSIAN, "utf-16"),
        (RUSSIAN, "utf-16-le"),
        ("A plain walk.", "utf-16-be"),
        (JAPANESE, "cp932"),
        (JAPANESE, "iso-2022-jp"),
    ],
)
def test_naming_an_encoding_spoils_no_unicode_file(tmp_path, text, named, suffix):
    path = tmp_path / f"a.{suffix}"
    for saved_as in (named, "utf-8", "utf-8-sig", "utf-16"):
        path.write_bytes(text.encode(saved_as))
        assert read(path, encoding=named).paragraphs == [text], saved_as


def test_one_command_reads_files_in_two_encodings(tmp_path, capsys):
    paths = [tmp_path / "utf-8.txt", tmp_path / "cp1252.txt"]
    for path in paths:
        path.write_text(FRENCH, path.stem)
    assert pan_verify.cli.main(["compare", *paths, "--encoding", "cp1252", "--show-text", "--json"]) == 0
    documents = json.loads(capsys.readouterr().out)["documents"]
    assert [document["paragraphs"] for document in documents] == [[FRENCH], [FRENCH]]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=40), st.sampled_from(["utf-8", "cp1252", "latin-1", "cp932"]))
def test_nothing_is_guessed_or_replaced(content, named):
    content = b"<?xml encoding='koi8-r'?>" + content.replace(b"\0", b"")
    readings = [content.decode(name, "replace") for name in ("utf-8", named)]
    fitting = [text for text in readings if "\ufffd" not in text]
    if fitting:
        assert Source(Path("a.txt"), named).decode(content) == fitting[0]
    else:
        with pytest.raises(UsageError, match="--encoding"):
            Source(Path("a.txt"), named).decode(content)


def test_empty_and_undecodable_files_leave_no_warning(caplog):
    source = Source(Path("a.txt"), "utf-8")
    assert source.decode(b"") == source.decode(b"\xef\xbb\xbf") == ""
    with pytest.raises(UsageError):
        source.decode(bytes(range(1, 256)))
    assert not caplog.records


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("declared", ["iso-8859-1", "utf-8", "koi8-r"])
def test_a_pages_byte_order_mark_decides(tmp_path, declared, saved_as):
    markup = "\ufeff" + page(FRENCH, f'<meta charset="{declared}">')
    (tmp_path / "a.html").write_bytes(markup.encode(saved_as))
    assert read(tmp_path / "a.html").paragraphs == [FRENCH]


@pytest.mark.parametrize(
    ("head", "text", "saved_as"),
    [
        ('<meta charset="utf-16">', FRENCH, "utf-8"),
        ('<!-- <meta charset="koi8-r"> --><meta charset="cp1251">', RUSSIAN, "cp1251"),
        (f"<style>{' ' * 9000}</style><meta charset=koi8-r>", RUSSIAN, "koi8-r"),
        ('<meta http-equiv=Content-Type content="text/html; charset=Shift_JIS">', "①" + JAPANESE, "cp932"),
        ('<meta charset="gb2312">', "我們走回家了。", "gbk"),
        ('<meta charset="x-mac-cyrillic">', RUSSIAN, "mac-cyrillic"),
        ('<?xml version="1.0" encoding="windows-1251"?>', RUSSIAN, "cp1251"),
    ],
    ids=lambda value: value[:20],
)
def test_a_pages_declaration_is_found_as_a_browser_finds_it(tmp_path, head, text, saved_as):
    (tmp_path / "a.html").write_bytes(f"{head}<p>{text}".encode(saved_as))
    assert read(tmp_path / "a.html").paragraphs == [text]


def test_a_chapter_in_utf_16(tmp_path):
    chapter = f"<html><head><title/></head><body><p>{RUSSIAN}</p></body></html>".encode("utf-16")
    book = epub_with(tmp_path / "a.epub", [""], {"book/text/part 1.xhtml": chapter})
    assert read(book).paragraphs == [RUSSIAN]
