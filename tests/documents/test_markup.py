"""What word processors and web pages keep beside the text, and how much markup is too much."""

import pytest

from essays import docx_with, epub_with, essay, odt_with, page, read, rtf_with, tagged
from pan_common.documents import sizes
from pan_common.io.errors import LimitError

ONE, TWO, THREE = ESSAY = essay("formal-walking")[:3]
RUSSIAN, FRENCH = "Мы шли домой.", "Un café, déjà."


def escaped(text, code_page):
    return "".join(chr(byte) if byte < 128 else f"\\'{byte:02x}" for byte in text.encode(code_page))


@pytest.mark.parametrize(
    "picture",
    [
        r"{\*\shppict{\pict{\*\picprop{\sp{\sn a}{\sv 1}}}\pngblip 89}}{\nonshppict{\pict\wmetafile8 01}}",
        r"{\pict\pngblip\bin7 }}{\par}",
        r"{\pict{\*\blipuid 01}\jpegblip\bin3 \\{}",
        r"{\object\objemb{\*\objdata\bin2 {{}}",
    ],
)
def test_rich_text_goes_on_after_a_picture(tmp_path, picture):
    body = rf"\sectd\binfsxn1\binsxn1 It is in C:\\pictures\\bin2 now.\par{picture}\par That is all."
    assert read(rtf_with(tmp_path / "a.rtf", body)).paragraphs == [
        r"It is in C:\pictures\bin2 now.",
        "That is all.",
    ]


@pytest.mark.parametrize(
    ("head", "text", "code_page"),
    [
        (r"\ansi\ansicpg1252\deff1{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}", RUSSIAN, "cp1251"),
        (r"\ansi\deff1{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}\f0 \pard\plain", RUSSIAN, "cp1251"),
        (r"\ansi\deff0{\fonttbl\f0\fnil\cpg1251 A;}", RUSSIAN, "cp1251"),
        (r"\ansi\ansicpg1251\deff0{\fonttbl{\f0\fcharset0 A;}}", RUSSIAN, "cp1251"),
        (r"\ansi\ansicpg1251\deff0{\fonttbl{\f0\fcharset0 A;}}\f0", FRENCH, "cp1252"),
        (r"\ansi\deff0{\fonttbl{\f0 A;}{\f1\fcharset204 B;}}{\f1 }\f0", FRENCH, "cp1252"),
        (r"\ansi\ansicpg1251", RUSSIAN, "cp1251"),
        (r"\mac\deff0{\fonttbl{\f0 A;}}\f0", FRENCH, "mac-roman"),
        (r"\mac\deff0{\fonttbl{\f0\fcharset0 A;}}\f0", FRENCH, "mac-roman"),
        (r"\mac\ansicpg10000{\fonttbl\f0\fswiss\fcharset77 A;}\f0", FRENCH, "mac-roman"),
        (r"\mac\ansicpg10007{\fonttbl\f0\fcharset89 A;}\f0", RUSSIAN, "mac-cyrillic"),
        (r"\pc", FRENCH, "cp437"),
        (r"\pca", "Så går vi, Søren.", "cp850"),
        (r"\ansi\deff0{\fonttbl{\f0\fcharset128 A;}}", "テストです。", "cp932"),
    ],
)
def test_rich_texts_code_page(tmp_path, head, text, code_page):
    assert read(tmp_path / "a.rtf", rf"{{\rtf1{head} {escaped(text, code_page)}\par}}").paragraphs == [text]


def test_text_that_was_moved_in_rich_text(tmp_path):
    body = (
        r"{\mvf\mvauth1 First.\par}Second. \mvf Third. \v\v0 Fourth. \mvf0 Fifth.\par"
        r"{\*\mvtof a}{\mvt First. Third. Fourth.}\par"
    )
    assert read(rtf_with(tmp_path / "a.rtf", body)).paragraphs == ["Second. Fifth.", "First. Third. Fourth."]


TEASER = "<article><h3>Next week</h3><p>Our baker tells us why the oven stays cold.</p></article>"
POST = f"<h1>Why walk?</h1>{tagged(ESSAY)}"


@pytest.mark.parametrize(
    "markup",
    [
        f"<!doctype html><title>A page.</title><article>{POST}</article>",
        f"<meta charset=utf-8><link rel=icon><header>Our site.</header><section>{POST}</section>",
        "<html><head><title>A page.</title><main>" + "".join(f"<p>{text}" for text in ESSAY),
        page(f"<div>{POST}</div><div>{TEASER}</div>"),
        page(f"{TEASER}{POST}"),
        page(f"{POST}<aside>{TEASER}</aside>"),
        page(f"<main>{POST}{TEASER}{TEASER}</main>"),
        page(f"<div>{POST}</div><div id=sidebar><p>We meet on Mondays.</p>{TEASER}</div>"),
        page(f"<article>{POST}</article><aside>{TEASER}</aside><p>We meet on Mondays.</p>"),
        page(f"<div class='wide sidebar'>{tagged(ESSAY)}</div>"),
        page(
            f"<div><h2>Why walk?</h2>{tagged(ESSAY)}</div><!-- x --><div>{TEASER.replace('h3', 'h1')}</div>"
        ),
    ],
    ids=range(11),
)
def test_a_page_gives_its_post(tmp_path, markup):
    assert read(tmp_path / "a.html", markup).paragraphs == ESSAY


def test_a_short_post_is_no_teaser(tmp_path):
    body = f"<article><h1>Rain</h1><p>We stayed at home.</p></article><div>{tagged(ESSAY)}</div>"
    assert read(tmp_path / "a.html", page(body)).paragraphs == ["We stayed at home."]


def run(text):
    return f"<r><t>{text}</t></r>"


def field(instruction, result=None):
    begin, separate, end = (
        f'<r><fldChar fldCharType="{mark}"/></r>' for mark in ("begin", "separate", "end")
    )
    return begin + instruction + ("" if result is None else separate + result) + end


def code(text):
    return f"<r><instrText>{text}</instrText></r>"


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        (
            '<r><AlternateContent><Choice><symEx char="1F6B6"/></Choice>'
            "<Fallback><t>🚶</t></Fallback></AlternateContent></r>",
            "🚶",
        ),
        ('<r><sym font="Wingdings" char="F04A"/></r>', "☺"),
        (field(code("IF ") + field(code("PAGE"), run("1")) + code(' = 1 "far"'), run("far")), "far"),
        (field(code("IF ") + field(code("IF ") + field(code("A"), run("a")), run("b")), run("far")), "far"),
        (field(code("IF ") + f"</p><p>{run('a')}", run("far")), "far"),
        (field(code("HYPERLINK a"), field(code("REF b"), run("far"))), "far"),
        (field(code("SET a ") + field(code("PAGE"), run("1"))) + run("far"), "far"),
        (field(code('ADDIN ZOTERO_ITEM {"title": "Bibliography"}'), run("(Lane, 1990)")), "(Lane, 1990)"),
        ('<r><fldChar fldCharType="begin"/></r>' + run("far"), "far"),
    ],
    ids=range(9),
)
def test_words_symbols_and_fields(tmp_path, middle, shown):
    body = f"<p>{run('We walked ')}{middle}{run(' today.')}</p>"
    assert read(docx_with(tmp_path / "a.docx", body)).paragraphs == [f"We walked {shown} today."]


WORKS = ["Lane, A. (1990). Roads. A Press.", "Path, B. (1991). Ways. A Press."]
ENTRIES = f"{run(WORKS[0])}</p><p>{run(WORKS[1])}"


@pytest.mark.parametrize(
    "body",
    [
        f"<p>{field(code(' ADDIN EN.') + code('REFLIST '), ENTRIES)}</p>",
        f"<p>{field(code('ADDIN ZOTERO_BIBL {} CSL_BIBLIOGRAPHY'), field(code('HYPERLINK a'), ENTRIES))}</p>",
        f"<p>{field(code('ADDIN Mendeley Bibliography CSL_BIBLIOGRAPHY'), ENTRIES)}</p>",
        f'<sdt><sdtPr><tag val="MENDELEY_BIBLIOGRAPHY"/></sdtPr><p>{ENTRIES}</p></sdt>',
        f"<sdt><sdtPr><bibliography/></sdtPr><p>{ENTRIES}</p></sdt>",
    ],
    ids=range(5),
)
def test_a_reference_managers_list_in_word(tmp_path, body):
    document = read(docx_with(tmp_path / "a.docx", f"<p>{run(ONE)}</p>{body}<p>{run(TWO)}</p>"))
    assert document.paragraphs == [ONE, TWO]
    assert document.left_out.characters == {"references": len(" ".join(WORKS))}


def test_a_reference_managers_list_in_other_formats(tmp_path):
    rich = rf"We walked.\par{{\field{{\*\fldinst{{\fcs1 ADDIN EN.REFLIST }}}}{{\fldrslt {WORKS[0]}\par}}}}"
    section = f'<text:section text:name="ZOTERO_BIBL {{}} RND1"><text:p>{WORKS[0]}</text:p></text:section>'
    for path in rtf_with(tmp_path / "a.rtf", rich), odt_with(tmp_path / "a.odt", f"We walked.{section}"):
        document = read(path)
        assert document.paragraphs == ["We walked."]
        assert document.left_out.characters == {"references": len(WORKS[0])}


@pytest.mark.parametrize(
    ("condition", "is_hidden"),
    [
        ('text:condition="ooow:draft == 1" text:is-hidden="true"', True),
        ('text:condition="ooow:1"', True),
        ('text:condition="ooow:draft == 1" text:is-hidden="false"', False),
        ('text:condition="ooow:draft == 1"', False),
    ],
)
@pytest.mark.parametrize(
    "part",
    [
        "<text:p>Ask <text:span><text:hidden-paragraph {}/></text:span>them.</text:p>",
        '<text:section text:display="condition" {}><text:p>Ask them.</text:p></text:section>',
        "<text:p><text:hidden-text {}>Ask them.</text:hidden-text></text:p>",
    ],
)
def test_what_a_condition_hides_in_odt(tmp_path, part, condition, is_hidden):
    document = read(odt_with(tmp_path / "a.odt", f"<text:p>{ONE}</text:p>{part.format(condition)}"))
    assert document.paragraphs == ([ONE] if is_hidden else [ONE, "Ask them."])
    assert document.left_out.characters == ({"hidden_text": 9} if is_hidden else {})


@pytest.mark.parametrize(
    "front",
    [
        '+++\ntitle = "A walk."\n+++\n',
        '\ufeff+++ \r\n\r\n# Me.\r\ndraft=true\r\n\r\n[extra]\r\nlead = """\r\nA walk.\r\n"""\r\n+++\r\n\r\n',
        '\n+++\n[taxonomies]\ntags = ["A walk."]\n+++\n',
        "+++\n+++\n",
    ],
)
def test_front_matter_in_toml(tmp_path, front):
    assert read(tmp_path / "a.md", f"{front}{ONE}\n\n+++\n\n{TWO}").paragraphs == [ONE, TWO]


def test_prose_between_rules_of_plus_signs_stays(tmp_path):
    assert read(tmp_path / "a.md", f"+++\n\n{ONE}\n\n+++\n\n{TWO}").paragraphs == [ONE, TWO]


EMPTY_PARTS = {
    "a.docx": lambda path, n: docx_with(path, "<p/>" * n),
    "a.odt": lambda path, n: odt_with(path, "<text:p/>" * n),
    "a.epub": lambda path, n: epub_with(path, ["<b></b>" * (n // 4)] * 4),
    "a.html": lambda path, n: path.write_text("<p>" * n),
    "a.rtf": lambda path, n: rtf_with(path, r"\par" * n),
    "a.xml": lambda path, n: path.write_text(f"<TEI>{'<p/>' * n}</TEI>"),
    "a.tex": lambda path, n: path.write_text("{}" * n),
    "a.md": lambda path, n: path.write_text("[]" * n),
}


@pytest.mark.parametrize("name", EMPTY_PARTS)
def test_millions_of_empty_parts_are_refused(tmp_path, name):
    EMPTY_PARTS[name](tmp_path / name, sizes.MAX_ELEMENTS + 4)
    limit = sizes.MAX_MARKS if name in ("a.tex", "a.md") else sizes.MAX_ELEMENTS
    with pytest.raises(LimitError, match=f"{name}.* past the limit of {limit:,}"):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.html", "a.rtf", "a.xml"])
def test_empty_paragraphs_count_as_lines(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sizes, "MAX_LINES", 100)
    EMPTY_PARTS[name](tmp_path / name, 101)
    with pytest.raises(LimitError, match="101 paragraphs are past the limit of 100"):
        read(tmp_path / name)
