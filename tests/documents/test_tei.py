"""TEI editions."""

import socket

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay, read
from pan_common.io.errors import PanError

ONE, TWO = essay("formal-walking")[:2]
HEADER = "<teiHeader><p>Keyed by us.</p></teiHeader>"


def edition(body):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{body}</body></text></TEI>'


def text(body):
    return f"<text><front><p>A preface.</p></front><body><p>{body}</p></body><back>An index.</back></text>"


@pytest.mark.parametrize(
    "markup",
    [
        edition(f'<div><head>One.</head><p xml:id="a">{ONE}</p><ab xml:id="a">{TWO}</ab></div>'),
        f"<TEI.2>{HEADER}<text><group>{text(ONE)}{text(TWO)}</group></text></TEI.2>",
        f"<teiCorpus>{HEADER}<TEI>{HEADER}{text(ONE)}</TEI><TEI>{text(TWO)}</TEI></teiCorpus>",
        f'<t:TEI xmlns:t="http://www.tei-c.org/ns/1.0"><t:body><t:p>{ONE}</t:p><t:p>{TWO}</t:p></t:body></t:TEI>',
        edition(
            f'<p>{ONE}</p><figure><p>A lane.</p></figure><p>{TWO}</p><div type="notes"><p>See.</p></div>'
        ),
    ],
    ids=["P5", "P4", "corpus", "prefix", "figure and notes"],
)
def test_the_body_of_each_text_is_read(tmp_path, markup):
    assert read(tmp_path / "a.xml", markup).paragraphs == [ONE, TWO]


@pytest.mark.parametrize(
    "word",
    [
        "<choice>\n <corr>walked</corr>\n <sic>wlaked</sic>\n</choice>",
        "<choice><abbr>wd</abbr><expan>w<ex>alke</ex>d</expan></choice>",
        "wal<choice>\n<orig>c</orig>\n<reg><choice><sic>x</sic><corr>k</corr></choice></reg>\n</choice>ed",
        "<choice><unclear>walked</unclear><unclear>talked</unclear></choice>",
        "<app><rdg>ran</rdg><lem>walked</lem></app>",
        "<subst> <del>ran</del> <add>walked</add> </subst>",
        '<sic corr="walked">wlaked</sic>',
        "<sic>walked</sic><note>So <hi>all</hi> copies.</note><gap><desc>A blot.</desc></gap>",
        'wal\n   <lb break="no"/>ked',
        'wal-\n<lb break="no"/>\nked',
        'wal<pc>-</pc><fw type="catch">ked</fw>\n<pb break="no"/>\n<fw>12</fw>\n<lb/>ked',
        "wal¬<lb/>\nked",
        "<lb/>walked<lb/>",
    ],
)
def test_the_editors_reading(tmp_path, word):
    assert read(tmp_path / "a.xml", edition(f"<p>We {word} home.</p>")).paragraphs == ["We walked home."]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(cuts=st.sets(st.integers(1, len(ONE) - 2), max_size=20))
def test_line_breaks_anywhere_change_no_word(cuts, tmp_path_factory):
    letters = list(ONE)
    for cut in cuts:
        if ONE[cut] == " ":
            letters[cut] = "<lb/>"
        elif ONE[cut : cut + 2].isalpha():
            letters[cut] += '\n  <lb break="no"/>'
    path = tmp_path_factory.getbasetemp() / "a.xml"
    assert read(path, edition(f"<p>{''.join(letters)}</p>")).paragraphs == [ONE]


def test_a_play_gives_its_speeches(tmp_path):
    body = """<stage>A lane.</stage>
        <sp><speaker>Ann.</speaker><p>Come along,<stage>She waves.</stage>it is late.</p></sp>
        <sp><speaker>Tom.</speaker>
          <l n="1">The lane goes down</l>
          <l>To where the river bends.</l></sp>
        <sp><speaker>Ann.</speaker><l>And then we shall</l></sp>
        <sp><speaker>Tom.</speaker><p>NO!</p></sp>"""
    document = read(tmp_path / "a.xml", edition(body))
    assert document.paragraphs == [
        "Come along, it is late.",
        "The lane goes down",
        "To where the river bends.",
        "And then we shall",
        "NO!",
    ]
    assert document.left_out.characters == {"boilerplate": 12, "speakers": 33}


def test_entities_are_spelt_out_and_nothing_is_fetched(tmp_path):
    (tmp_path / "private.txt").write_text("Private words.")
    private = (tmp_path / "private.txt").as_uri()
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        markup = f"""<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE TEI.2 SYSTEM "{url}" [
            <!ENTITY % more SYSTEM "{url}"> <!ENTITY we "Ann &amp; I"> <!ENTITY b SYSTEM "{private}"> %more;]>
            <TEI.2><body><p>&we; left the caf&eacute; à pied.&b;&notes;</p>
            <include xmlns="http://www.w3.org/2001/XInclude" href="{private}" parse="text"/></body></TEI.2>"""
        (tmp_path / "a.xml").write_bytes(markup.encode("latin-1"))
        document = read(tmp_path / "a.xml")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert document.paragraphs == ["Ann & I left the café à pied."]
    assert document.left_out.unread == ["2 entity references to other files", "1 included file"]


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<rss><item>A walk.</item></rss>", "no TEI edition: it begins with <rss>"),
        (edition("<p>A walk.</p>")[:-9], "in line 1"),
        (edition("<p>Ann & I.</p>"), "in line 1"),
        ("A walk.", "cannot be read as a .xml"),
        ("", "cannot be read as a .xml"),
        (edition("<div>" * 300 + "A walk." + "</div>" * 300), "nested past the limit"),
    ],
    ids=range(6),
)
def test_other_xml_is_refused_with_its_cause(tmp_path, markup, cause):
    with pytest.raises(PanError, match=cause):
        read(tmp_path / "a.xml", markup)
