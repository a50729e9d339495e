"""Tables, folders and chats as corpora."""

import csv
import datetime
import io
import json
import logging
import random
from pathlib import Path

import pytest
from openpyxl import Workbook

from essays import save_zip
from pan_common.documents import read_corpus, read_document
from pan_common.documents.corpora import sheets, tables
from pan_common.documents.reading import as_usage_errors
from pan_common.io.errors import PanError, UsageError

WALK = 'We walked to the mill, and back; it rained.\n"Never again," said my aunt at the café.'
BREAD = "The bread was late, as ever."
BOTH = [("Ann", WALK), ("Bob", BREAD)]


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def saved(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def workbook(name, **rows_by_sheet):
    book = Workbook()
    for title, rows in rows_by_sheet.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(name)
    return Path(name)


def parsed_here(parse, path, *request):
    with as_usage_errors(path):
        return parse(path, *request)


@pytest.fixture
def parsed(monkeypatch):
    """Here, since a process for each of so many tables is slow."""
    limit = csv.field_size_limit()
    monkeypatch.setattr(tables, "parsed_apart", parsed_here)
    yield lambda path: tables._table(path, "utf-8", True, ["author"], ["text"]).rows
    csv.field_size_limit(limit)


def pairs(texts):
    return [(text.author, text.text) for text in texts]


PLAIN = [("author", "text"), *BOTH]


@pytest.mark.parametrize(
    "text",
    [
        delimited(PLAIN, lineterminator="\r"),
        delimited(PLAIN, "\t"),
        delimited(PLAIN, "|", quoting=csv.QUOTE_ALL),
        "\ufeffsep=;\r\n" + delimited(PLAIN, ";"),
        "\ufeff" + delimited([["Essays, spring term", ""], [], ["Class:", "7b"], *PLAIN], ";"),
        delimited([["Text"], *PLAIN]),
        delimited(
            [("", " TEXT\xa0", "year", " Author"), ("", WALK, 1, " Ann "), [], ("", BREAD, 2, "Bob"), "    "]
        ),
        delimited([*PLAIN[:2], PLAIN[0], PLAIN[2]]),
        delimited([("author", "text", "note"), ("Ann", WALK), ("Bob", BREAD, "late", "see me")]),
        delimited(PLAIN, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(parsed, text):
    rows = parsed(saved("t.csv", text))
    assert pairs(rows) == BOTH and not any(row.fault for row in rows)


def test_any_cells_come_back_whole(parsed):
    chance = random.Random(0)
    for _ in range(150):
        pieces = [",", ";", "\t", "|", '"', "\n", "\r\n", " ", "word", "é", "text", "author"]
        rows = [(f"W{n}", "A" + "".join(chance.choices(pieces, k=12))) for n in range(chance.randint(1, 4))]
        step = chance.choice([1, -1])
        text = delimited([row[::step] for row in [PLAIN[0], *rows]], chance.choice(",;\t"))
        assert pairs(parsed(saved("t.csv", text))) == rows, text


def test_tabs_need_no_quotes_but_a_quote_left_open_takes_in_no_other_row(parsed):
    speech = '"Never," she said.'
    assert pairs(parsed(saved("t.tsv", f"author\ttext\nAnn\t{speech}\nBob\t{BREAD}\n")))[0] == ("Ann", speech)
    with pytest.raises(UsageError, match="line 3 or before it, a cell opens with a quotation mark"):
        parsed(saved("t.csv", f'author,text\nAnn,"We walked.\nBob,"{BREAD}"\n'))


def test_a_cell_is_cleaned_as_a_text_file_is_however_long():
    text = "A Walk\n\n" + f"{WALK}\n\n" * 2000 + "On Monday, Bob wrote:\n> Come soon.\n"
    limit = csv.field_size_limit()
    (read,) = read_corpus(saved("t.csv", delimited([PLAIN[0], ("Ann", text)]), "cp1252"), encoding="cp1252")
    assert read.text == read_document(saved("a.txt", text)).text and "Come soon" not in read.text
    assert len(text) > limit == csv.field_size_limit()


@pytest.mark.usefixtures("parsed")
def test_rows_have_names_and_works_and_a_faulty_one_is_named(caplog):
    rows = [
        "Ann,Spring,Fine.",
        "ANN.,Essay,Good.",
        "7.0,Essay,Well.",
        "Bob,,So.",
        ",Lost,Whose?",
        "Bob,Blank, ",
    ]
    path = saved("t.csv", "\n".join(["author,title,text", *rows, "NA,,Mine.", "Bob,Cut,One, two."]))
    assert [(text.author, text.name, text.work) for text in read_corpus(path)] == [
        ("Ann", "t.csv/Spring", "Spring"),
        ("Ann", "t.csv/Essay, row 3", "Essay"),
        ("7", "t.csv/Essay, row 4", "Essay"),
        ("Bob", "t.csv/row 5", "t.csv/row 5"),
    ]
    assert 't.csv: 3 writers, 4 texts, from the columns "author" and "text".' in caplog.text
    assert '"ANN." as "Ann"' in caplog.text
    causes = (
        "Lost: it has no author",
        "row 7: it has no text",
        "row 8: it has no author",
        "row 9: it has more",
    )
    assert all(cause in caplog.text for cause in causes)
    assert len(read_corpus(path, labelled=False)) == 6


def test_a_workbooks_visible_sheets_with_the_columns_are_read(caplog):
    path = workbook(
        "t.xlsx",
        Notes=[["Marked on", datetime.date(2026, 3, 1)]],
        A=[["Essays"], [], [None, "Text", "Author", "ID"], [None, WALK.replace("\n", "_x000D_\n"), 7.0, 12]],
        B=[["author", "text"], [None] * 9, ["Bob", BREAD, "a note"], ["#N/A", BREAD]],
        Hidden=PLAIN,
    )
    texts = read_corpus(path)
    assert pairs(texts) == [("7", WALK), ("Bob", BREAD)]
    assert [text.name for text in texts] == ["t.xlsx/A/12", "t.xlsx/B/row 3"]
    assert "passed over: Notes" in caplog.text and "B/row 4: it has no author" in caplog.text


@pytest.mark.usefixtures("parsed")
def test_json_lines_may_differ_and_a_broken_one_is_named(caplog):
    lines = [{"Text": WALK, "author": 7.0, "work": "w"}, {"author": "Bob", "text": f"{BREAD} \ud83d"}]
    lines += [{"author": None, "text": BREAD}, {"author": "Bob", "text": [BREAD]}]
    texts = read_corpus(saved("t.jsonl", "\ufeff" + "\r\n\r\n".join(map(json.dumps, lines)) + "\n{cut"))
    assert pairs(texts) == [("7", WALK), ("Bob", f"{BREAD} ?")] and texts[0].work == "w"
    assert all(
        words in caplog.text for words in ("line 5: it has no author", "no string", "line 8: not valid")
    )


@pytest.mark.usefixtures("parsed")
def test_other_columns_are_listed_and_can_be_chosen():
    rows = [["Chat of May"], ["Who", "Kind", "Body"], ["Ann", "text", WALK], ["Bob", "text", BREAD]]
    path = saved("t.csv", delimited(rows, ";"))
    with pytest.raises(UsageError, match=r'"Who", "Kind", "Body"\. Choose with --author-column and --text'):
        read_corpus(path)
    assert pairs(read_corpus(path, author_column="who", text_column="BODY")) == BOTH


@pytest.mark.usefixtures("parsed")
def test_one_column_is_not_split_at_its_commas():
    path = saved("t.csv", f"text\n{BREAD}\n")
    assert pairs(read_corpus(path, labelled=False)) == [("", BREAD)]
    with pytest.raises(UsageError, match='no column "author"'):
        read_corpus(path)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "", "no row of text"),
        ("t.csv", "author,text,Text\nAnn,One.,Two.", 'more than one column "text"'),
        ("t.jsonl", '[\n"Ann"\n]', "one whole JSON object on each line"),
        ("t.csv", 'author,text\n"1","Ann","One, two."', "more cells than there are headings"),
        ("t.csv", "author,text\n" + "a,b\n" * sheets.MAX_ROWS, "limit of 100,000 rows"),
    ],
    ids=range(5),
)
@pytest.mark.usefixtures("parsed")
def test_a_table_that_cannot_be_read_says_why(name, text, cause):
    with pytest.raises(UsageError, match=cause):
        read_corpus(saved(name, text))


def test_a_damaged_workbook_costs_a_message():
    with pytest.raises(UsageError, match="damaged"):
        read_corpus(saved("t.xlsx", "author,text"))


def test_tables_past_the_limits_on_size_are_refused(parsed):
    with Path("t.csv").open("wb") as file:
        file.truncate(sheets.MAX_BYTES + 1)
    with pytest.raises(PanError, match="bytes are past the limit"):
        parsed(Path("t.csv"))
    with pytest.raises(PanError, match="limit of 20,000,000 cells"):
        parsed(saved("t.csv", "," * (sheets.MAX_CELLS + 1)))


def writers_of(names, **options):
    for name in names.split():
        saved(f"in/{name}", BREAD)
    return " ".join(text.author for text in read_corpus("in", **options))


@pytest.mark.parametrize(
    ("names", "writers", "is_doubted"),
    [
        ("Ash_A.txt ash_B_2.txt Elm_A.txt Elm_B.text README.md", "Ash Ash Elm Elm", False),
        ("Ash_A.txt Ash_B.txt Elm_A.txt Fir_A.txt Oak.txt", "Ash Ash Elm Fir Oak", True),
        ("Ann_Lee.txt Bob_Moss.txt Jones.txt", "Ann_Lee Bob_Moss Jones", False),
        ("Ann_Lee.text Ann_Lee.txt Bob_Moss.txt", "Ann_Lee Ann_Lee Bob_Moss", False),
        ("Ann_Lee/a_1.txt Ann_Moss/b_1.txt", "Ann_Lee Ann_Moss", False),
        ("Ann_Lee.txt Ann_Moss.txt", "Ann_Lee Ann_Moss", True),
        ("A_L.txt A_M.txt B_N.txt C_O.txt D_P.txt E_Q.txt F_R.txt", "A_L A_M B_N C_O D_P E_Q F_R", True),
    ],
)
def test_a_folders_names_decide_and_a_doubt_is_said(caplog, names, writers, is_doubted):
    assert writers_of(names) == writers
    assert ("could be read two ways" in caplog.text) == is_doubted


@pytest.mark.parametrize(("flag", "writers"), [("writer", "A_L A_M B_N"), ("author_title", "A A B")])
def test_the_user_decides_and_no_doubt_is_left(caplog, flag, writers):
    assert writers_of("A_L.txt A_M.txt B_N.txt", file_names=flag) == writers
    assert "--file-names" not in caplog.text


@pytest.mark.usefixtures("parsed")
def test_a_table_among_documents_is_no_text_but_one_alone_in_a_zip_is_the_corpus(caplog):
    saved("in/list.csv", "author,text\nEve,On Walking.\n")
    assert writers_of("Ann.txt Bob.txt") == "Ann Bob" and "list.csv is a table among documents" in caplog.text
    assert len(read_corpus("in", labelled=False)) == 2
    archive = save_zip(Path("t.zip"), {"wrap/t.csv": delimited(PLAIN), "wrap/README.txt": BREAD})
    assert pairs(read_corpus(archive)) == pairs(read_corpus(archive, labelled=False)) == BOTH


def test_each_sender_of_a_chat_is_a_writer(caplog):
    turns = [("Ann", "We walked to the mill."), ("Bob", BREAD), ("Ann", "Then it rained.")]
    chat = "".join(f"03/02/2026, 09:1{n} - {name}: {words}\n" for n, (name, words) in enumerate(turns))
    for path in (saved("chat.txt", chat), save_zip(Path("chat.zip"), {"_chat.txt": chat, "1.jpg": "x"})):
        assert pairs(read_corpus(path)) == [("Ann", "We walked to the mill.\nThen it rained."), BOTH[1]]
    assert "chat.txt: 2 writers, 2 texts, from its senders" in caplog.text
