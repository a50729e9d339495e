"""Asides and places. The texts are model-written."""

import docx
import pytest
from docx.shared import Inches

from essays import odt_with, page, read
from pan_common.documents import read_document
from theses import (
    BREAD,
    FIRST,
    LETTERS,
    POEM,
    QUOTATION,
    SECOND,
    THANKS,
    WALKING,
    saved,
    thesis,
)

WAYS_TO_SAVE = {
    "wrapped.txt": {},
    "long lines.txt": {"width": 9999},
    "a.md": {},
    "a.html": {},
    "a.docx": {},
    "a.odt": {},
    "a.pdf": {},
    "no running head.pdf": {"head": False},
}


@pytest.fixture
def text(tmp_path):
    return lambda *blocks: read(tmp_path / "a.txt", "\n\n".join(blocks))


def asides(document):
    return {text: kind for text, kind in zip(document.paragraphs, document.asides, strict=True) if kind}


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_a_thesis_in_each_format(tmp_path, name):
    document = read_document(saved(tmp_path / name, thesis(), **WAYS_TO_SAVE[name]))
    expected, heading = [], None
    for kind, text in thesis():
        if kind == "heading":
            heading = text
        else:
            expected += [(line, kind, heading) for line in text.split("\n")]
    headings = [place.heading for place in document.places]
    assert list(zip(document.paragraphs, document.asides, headings, strict=True)) == expected
    pages = {place.heading: place.page for place in reversed(document.places)}
    assert pages == dict(
        zip(("Acknowledgements", FIRST, SECOND), (1, 2, 4) if "pdf" in name else [None] * 3, strict=True)
    )


def test_form_feeds_are_pages_and_an_empty_one_counts(tmp_path):
    document = read(tmp_path / "a.txt", f"{WALKING[0]}\n\f\f{WALKING[1]}\n\f{WALKING[2]}\n")
    assert [place.page for place in document.places] == [1, 3, 4]


@pytest.mark.parametrize(
    ("kind", "headings"),
    [
        (
            "acknowledgements",
            "ACKNOWLEDGMENTS|6. Acknowledgements|Acknowledgements.|Danksagung|Agradecimientos",
        ),
        ("acknowledgements", "Remerciements|Ringraziamenti|Podziękowania|Благодарности"),
        ("dedication", "Dedication|Widmung|Dedicatoria|Dédicace|Dedica|Dedykacja|Посвящение"),
        ("declaration", "Declaration of Authorship|Eidesstattliche Erklärung|Declaración de autoría"),
        ("declaration", "Déclaration sur l’honneur|Dichiarazione|Oświadczenie autora|Декларация"),
        (None, "The Declaration of Independence|Thanks to the Railway"),
    ],
)
def test_sections_by_their_headings(text, kind, headings):
    for heading in headings.split("|"):
        document = text(heading, *THANKS, "CHAPTER I", *WALKING)
        assert document.asides[-8:] == [kind] * 2 + [None] * 6, heading


def test_a_chapter_that_only_has_such_a_name_is_judged(text):
    assert not asides(text("Dedication", *WALKING, "Patience", *LETTERS, *BREAD))


def test_chapters_of_plain_text(text):
    document = text(
        WALKING[0], "CHAPTER IV", WALKING[1], "He said to her,", "CHAPTER V.", "The Storm", BREAD[0]
    )
    assert [place.heading for place in document.places] == [None, "CHAPTER IV", "CHAPTER V. The Storm"]


@pytest.mark.parametrize(
    ("kind", "paragraph"),
    [
        ("heading", "2.3 Why do people walk?"),
        ("heading", "Глава 3."),
        ("caption", "Abbildung 2.1: Die Wege der Gemeinde."),
        ("caption", "Рис. 4. Дороги прихода."),
        ("caption", "Table 2 Walkers by parish and by age."),
        ("formula", r"$$ \text{the mean speed of all} = \frac{distance}{time} $$."),
        ("formula", "P(author | text) = P(text | author) P(author) / P(text)."),
        ("acknowledgements", "Acknowledgements. We thank the parish clerk."),
        (None, "Figure 3.2 shows the footpaths of the parish."),
        (None, "The effect was significant (t = 2.3, p < .05)."),
        (None, "Chapter 2 describes the footpaths."),
        (None, "2.3 The tenant shall keep the path clear."),
        (None, "Thanks."),
    ],
)
def test_single_paragraphs(text, kind, paragraph):
    document = text(*WALKING[:3], paragraph, *WALKING[3:])
    assert (document.paragraphs[3], document.asides[3]) == (paragraph, kind)
    assert len(asides(document)) == bool(kind)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "dialogue",
    [
        ['"Are you coming?"', '"Not in this rain,"', "She looked at him and said,", '"Then I go alone."'],
        ["— Ты идёшь со мной?", "— Нет, не в такой дождь.", "— Тогда я пойду одна."],
        ["Are you coming?", "Not in this rain.", "Then I go alone."],
    ],
)
def test_dialogue_is_no_aside(text, dialogue, between):
    lines = between.join(dialogue)
    assert not asides(text("CHAPTER I", lines, *WALKING[:3], lines, *WALKING[3:]))


def test_an_epigraph_with_its_source(text):
    for epigraph in (['"All roads are long." — Mary Ash.'], ['"All roads are long."', "— Mary Ash, Roads."]):
        assert asides(text("CHAPTER I", *epigraph, *WALKING)) == dict.fromkeys(epigraph, "epigraph")


def test_what_a_document_mostly_consists_of_is_its_own_text(text, tmp_path):
    poems = ["\n".join(POEM)] * 8
    assert not asides(text(*poems)) and not asides(text(WALKING[0], *poems))
    quoted = "\n\n".join([WALKING[0], *(f"> {paragraph}" for paragraph in BREAD)])
    assert not asides(read(tmp_path / "a.md", quoted))
    assert not asides(text("Acknowledgements", *THANKS))


def test_a_pasted_passage_with_a_typists_indents_is_judged(text):
    assert not asides(text(*WALKING, *(f"\t{paragraph}" for paragraph in BREAD[:3]), *LETTERS))


def test_a_quotation_that_a_word_processor_only_indents(tmp_path):
    paragraphs = [*WALKING[:3], "One walker told me this:", QUOTATION, *WALKING[3:]]
    document = docx.Document()
    for paragraph in paragraphs:
        is_indented = paragraph in (QUOTATION, WALKING[1])
        document.add_paragraph(paragraph).paragraph_format.left_indent = Inches(0.5 * is_indented)
    document.save(tmp_path / "a.docx")
    body = "".join(f'<text:p text:style-name="P{int(p == QUOTATION)}">{p}</text:p>' for p in paragraphs)
    style = '<style:style style:name="P1"><style:paragraph-properties margin-left="1.25cm"/></style:style>'
    for path in (tmp_path / "a.docx", odt_with(tmp_path / "a.odt", body, style)):
        assert asides(read(path)) == {QUOTATION: "quotation"}


def test_a_books_own_marks(tmp_path):
    body = '<section epub:type="dedication"><p>For Ann.</p></section>'
    body += "".join(f"<p>{paragraph}</p>" for paragraph in WALKING)
    body += '<div class="poem"><p>Go home.</p></div><p>And so I did.</p>'
    assert asides(read(tmp_path / "a.html", page(body))) == {"For Ann.": "dedication", "Go home.": "verse"}
