"""What is not the author's own prose is left out and counted, in any format. What only resembles it stays."""

import textwrap
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import docx_with, essay, mail, page, read, save_pdf

ONE, TWO, THREE = essay("formal-walking")[:3]
THEIRS = essay("chatty-bread")[0]
QUOTED = textwrap.fill(THEIRS, initial_indent="> ", subsequent_indent="> ")
WROTE = "On Mon, 3 Mar 2025 at 09:14, Editor <editor@example.org> wrote:"
HEADER = "From: Editor\nSent: 3 March 2025\nTo: Writer\nSubject: Your page"


def saved(folder, suffix, blocks):
    """A block that begins with # is a heading. Its lines are the file's own."""
    path = folder / f"a{suffix}"
    if suffix == ".docx":
        body = (
            f'<p><pPr><pStyle val="{"H" * (block[0] == "#")}"/></pPr><r><t>'
            + escape(block.lstrip("# ")).replace("\n", "</t><br/><t>")
            + "</t></r></p>"
            for block in blocks
        )
        return docx_with(path, "".join(body), '<style styleId="H"><name val="heading 1"/></style>')
    if suffix == ".html":
        tags = (("h2" if block[0] == "#" else "p", escape(block.lstrip("# "))) for block in blocks)
        path.write_text(
            page("".join(f"<{t}>{text}</{t}>".replace("\n", "<br>") for t, text in tags)), "utf-8"
        )
    else:
        path.write_text("\n\n".join(b if suffix == ".md" else b.lstrip("# ") for b in blocks), "utf-8")
    return path


in_any_format = pytest.mark.parametrize("suffix", [".txt", ".docx", ".html"])


@in_any_format
@pytest.mark.parametrize(
    "blocks",
    [
        [ONE, TWO, f"{WROTE}\n{QUOTED}", "-- \nA. Writer\nPlease think before you print."],
        [WROTE, QUOTED, ONE, "> And then?", TWO],
        [ONE, TWO, WROTE.replace("<", "<\n"), QUOTED],
        [ONE, TWO, "Am 03.03.2025 um 09:14 schrieb Editor:", QUOTED],
        [ONE, TWO, WROTE, THEIRS],
        [ONE, TWO, HEADER, THEIRS],
        [ONE, TWO, "-----Original Message-----", THEIRS],
        [
            ONE,
            TWO,
            "Kind regards,\nthe one who walks\nand keeps the gate",
            "Sent from my phone",
            HEADER,
            THEIRS,
        ],
        [HEADER, ONE, TWO, "This e-mail and its attachments are confidential. Delete it.", HEADER, THEIRS],
    ],
    ids=[
        "on top",
        "between",
        "wrapped",
        "German",
        "unmarked",
        "header",
        "separator",
        "Outlook",
        "with its own header",
    ],
)
def test_a_reply_is_its_senders_own_words(tmp_path, suffix, blocks):
    document = read(saved(tmp_path, suffix, blocks))
    assert document.paragraphs == [ONE, TWO]
    assert document.left_out.characters["quoted_mail"] >= len(THEIRS) - 10


def test_a_block_quotation_is_mail_only_in_mail(tmp_path):
    body = f"<p>{ONE}</p><p>As a baker wrote:</p><blockquote>{THEIRS}</blockquote>"
    assert read(tmp_path / "a.html", page(body)).paragraphs == [ONE, "As a baker wrote:", THEIRS]
    assert read(tmp_path / "a.md", f"{ONE}\n\nAs a baker wrote:\n{QUOTED}").paragraphs[-1] == THEIRS
    assert read(tmp_path / "b.md", f"{ONE}\n\n{WROTE}\n{QUOTED}").paragraphs == [ONE]
    (tmp_path / "a.eml").write_bytes(bytes(mail(page(body), "html")))
    assert THEIRS not in read(tmp_path / "a.eml").paragraphs


@pytest.mark.parametrize(
    "blocks",
    [
        [ONE, "On 3 March 1850, at last, the vicar wrote:", TWO],
        [ONE, "--", textwrap.fill(TWO)],
        [
            textwrap.fill(ONE),
            "The lane is dry and firm underfoot wherever the slope of the ground is\n> 0.",
        ],
        [ONE, "Thanks.", "Not at all."],
        [ONE, "Produced by the rain, the mud lay everywhere."],
    ],
)
def test_prose_that_resembles_mail_or_boilerplate_stays(tmp_path, blocks):
    expected = " ".join(block for block in blocks if block != "--").split()
    assert read(saved(tmp_path, ".txt", blocks)).text.split() == expected


def test_a_chapter_after_a_quoted_message_stays(tmp_path):
    assert read(saved(tmp_path, ".txt", [ONE, TWO, ONE, HEADER, THEIRS, "Chapter 2", THREE])).paragraphs[
        -2:
    ] == [ONE, THREE]


@pytest.mark.parametrize("suffix", [".txt", ".md", ".docx", ".html"])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK WALKS ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK WALKS ***",
        ),
        (
            "*** START OF THIS PROJECT GUTENBERG EBOOK WALKS,\nAnd why we take them ***",
            "End of Project Gutenberg's Walks.",
        ),
    ],
)
def test_a_publishers_header_and_licence(tmp_path, suffix, start, end):
    book = [THEIRS, start, "Produced by some volunteers, from\nthe library's scans.", ONE, end, THEIRS]
    document = read(saved(tmp_path, suffix, book + [TWO if block == ONE else block for block in book]))
    assert document.paragraphs == [ONE, TWO]
    assert document.left_out.characters["boilerplate"] > 4 * len(THEIRS)


ENTRIES = [
    "Parish, C. (1999). On the upkeep of lanes and the duties of those who live beside them. Parish Press.",
    "[2] A. Walker, “Mud,” Journal of Lanes, vol. 3, pp. 1-9, 2004.",
    "Highways Board. Annual Report. London, 1902.",
]
DATED = f"In 1999 the lane was paved. {TWO}"


@pytest.mark.parametrize("suffix", [".txt", ".md", ".docx", ".html"])
@pytest.mark.parametrize(
    "after", [["# Why walk?"], ["# Chapter 2"], []], ids=["heading", "chapter", "no heading"]
)
def test_prose_after_each_chapters_references_stays(tmp_path, suffix, after):
    blocks = [ONE, "# References", *ENTRIES, *after, DATED, "It was so in 2001.", "# Works Cited", *ENTRIES]
    document = read(saved(tmp_path, suffix, blocks))
    assert [text for text in document.paragraphs if text != "Why walk?"] == [ONE, DATED, "It was so in 2001."]
    assert document.left_out.characters["references"] == 2 * len("".join(ENTRIES)) + len(
        "ReferencesWorks Cited"
    )


def test_prose_after_references_in_a_pdf(tmp_path):
    save_pdf(tmp_path / "a.pdf", [ONE, "References", ENTRIES[0], DATED, THREE], spaceAfter=8)
    assert read(tmp_path / "a.pdf").paragraphs == [ONE, DATED, THREE]


STANZA = [
    "The lane goes down to meet the stream",
    "O Traveller, Beware",
    "The hedge is wet with rain,",
    "And nobody is home",
]


@pytest.mark.parametrize("suffix", [".txt", ".md", ".docx", ".html"])
@pytest.mark.parametrize(
    "verse",
    [["\n".join(STANZA)], STANZA, ["\n".join(STANZA[2:])], ["\n".join(STANZA).lower()]],
    ids=["stanza", "a line a paragraph", "couplet", "lower case"],
)
def test_verse_among_prose_keeps_every_word(tmp_path, suffix, verse):
    document = read(saved(tmp_path, suffix, ["Upon Walking", ONE, *verse, TWO, "The second part", THREE]))
    assert document.text.split() == " ".join([ONE, *verse, TWO, THREE]).split()


LOOKALIKES = dict(zip("aceopxyAEIOTH", "асеорхуАЕІΟΤН", strict=True))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.integers(0, len(ONE) - 1), min_size=1, max_size=120))
def test_look_alikes_and_joiners_anywhere_give_the_clean_text(tmp_path_factory, places):
    swapped = "".join(
        LOOKALIKES.get(c, c + "\u200d" * c.isalpha()) if at in places else c for at, c in enumerate(ONE)
    ).replace("often", "оften")
    document = read(tmp_path_factory.getbasetemp() / "a.txt", f"{swapped}\n\n{TWO}".replace("lane", "lаne"))
    assert document.paragraphs == [ONE, TWO]
    assert document.disguised_words > 0


def test_latin_look_alikes_in_russian(tmp_path):
    clean = "Мы долго шли по дороге, и никто нас не встретил."
    assert read(tmp_path / "a.txt", clean.replace("о", "o")).paragraphs == [clean]


def test_formulas_and_foreign_words_are_not_disguises(tmp_path):
    for text in (f"{ONE} Here 𝑊represents 𝑏.", "Мы долго шли по дороге и пели там Мiserere, как Пётр III."):
        assert read(tmp_path / "a.txt", text).paragraphs == [text]


def test_other_scripts_used_honestly_stay(tmp_path):
    text = f"{ONE} TNFα is 5 μm, the Москва flows, о is a letter, and می\u200cروم 👩\u200d🌾 mean it."
    document = read(tmp_path / "a.txt", text)
    assert (document.paragraphs, document.disguised_words) == ([text], 0)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [ONE, QUOTED, WROTE, HEADER, "--", "References", "Chapter 2", "12 13", "", *ENTRIES, *STANZA]
        ),
        max_size=14,
    )
)
def test_every_character_is_read_or_counted(tmp_path_factory, blocks):
    text = "\n".join([TWO, *blocks])
    document = read(tmp_path_factory.getbasetemp() / "a.txt", text)
    counted = sum(map(len, document.paragraphs)) + sum(document.left_out.characters.values())
    assert counted == pytest.approx(len(text), abs=3 * text.count("\n"))  # but for line ends and rules


@in_any_format
def test_a_title_page_is_no_verse(tmp_path, suffix):
    titles = ["Upon walking and other matters", "by a friend of the parish", "Why we walk at all"]
    assert read(
        saved(tmp_path, suffix, [*titles, ONE, "Part of it", "Why walk", "And how", TWO])
    ).paragraphs == [ONE, TWO]
