"""Every kind of corpus, wherever the commands take one."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from pan_common.documents.corpora.options import ReadingOptions
from pan_style.cli import main as style
from pan_verify.cli import main as verify
from pan_verify.data.author_folders import pairs_of
from pan_verify.data.discovery import pairs_or_texts
from pan_verify.data.training_corpus import read_corpus
from writers import by, strangers, write_folder

WRITERS = ["Ash", "Elm", "Oak"]
ROWS = [
    (writer, title, f"{by(7000 + number, random.Random(writer + title), 600)}.")
    for number, writer in enumerate(WRITERS)
    for title in ("May", "Night")
]


def save_csv(name, rows, delimiter=",", encoding="utf-8"):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for writer, title, text in ROWS:
        for path in (Path(f"flat/{writer}_{title}.txt"), Path(f"nested/{writer}/{title}.txt")):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    save_csv("commas.csv", [("author", "title", "text"), *ROWS])
    Path("asked.txt").write_text(f"{by(7001, random.Random(0), 900)}.", encoding="utf-8")

    def run(arguments, status=0, program=verify):
        outcome = program([*arguments.split(), "--model", "fast", "--json"])
        printed = capsys.readouterr()
        assert outcome == status, printed.err
        return [json.loads(line) | {"record": None} for line in printed.out.splitlines()], printed.err

    return run


def test_every_kind_of_corpus_gives_the_answer_that_subfolders_give(command):
    headed = [("Text", "Title", "Author"), *(row[::-1] for row in ROWS)]
    save_csv("semicolons.csv", [("Essays", "", ""), *headed], ";", "utf-8-sig")
    book = Workbook()
    for row in headed:
        book.active.append(row)
    book.save("table.xlsx")
    lines = (json.dumps({"author": writer, "work": title, "text": text}) for writer, title, text in ROWS)
    Path("lines.jsonl").write_text("\n".join(lines))
    header = "From x Mon Jan  5 10:00:00 2026\nFrom: {0} <{0}@example.org>\nSubject: {1}\n\n{2}\n\n"
    Path("mail.mbox").write_text("".join(header.format(*row) for row in ROWS), encoding="utf-8")
    (expected,), _ = command("attribute asked.txt --candidates nested")
    ranking = [candidate["author"] for candidate in expected["texts"][0]["candidates"]]
    assert ranking[0] == "Elm" and sorted(ranking) == WRITERS
    for corpus in ("flat", "commas.csv", "semicolons.csv", "table.xlsx", "lines.jsonl", "mail.mbox"):
        (answer,), said = command(f"attribute asked.txt --candidates {corpus}")
        assert answer == expected and f"{corpus}: 3 writers, 6 texts, from " in said


def test_a_doubt_about_names_is_a_limit_until_the_flag_decides(command):
    Path("flat/Oak_May.txt").unlink()
    (doubted,), said = command("attribute asked.txt --candidates flat")
    assert "Ash_Night.txt" in doubted["texts"][0]["limits"]["known_ambiguous_names"] in said
    (answer,), _ = command("attribute asked.txt --candidates flat --file-names writer")
    assert len(answer["texts"][0]["candidates"]) == 5
    assert "known_ambiguous_names" not in answer["texts"][0]["limits"]


def test_tables_as_questioned_grouped_and_reference_texts(command):
    save_csv("asked.csv", [("id", "essay"), (1, Path("asked.txt").read_text(encoding="utf-8")), (2, "")])
    save_csv("others.csv", [["text"], *([text] for text in strangers(12))])
    write_folder(Path("others"), strangers(12))
    arguments = "attribute asked.csv --candidates commas.csv --text-column essay"
    assert '"author", "title", "text"' in command(arguments, status=2)[1]
    (answer,), _ = command(f"{arguments} --text-column text --reference others.csv", status=1)
    (expected,), _ = command("attribute asked.txt --candidates nested --reference others")
    assert answer["texts"] == [expected["texts"][0] | {"file": "asked.csv/1"}]
    assert [fault["file"] for fault in answer["unreadable"]] == ["asked.csv/2, row 3"]
    (grouping,), _ = command("group commas.csv ./commas.csv --authors 3")
    assert ["commas.csv/May, row 4", "commas.csv/Night, row 5"] in grouping["groups"]
    assert len(grouping["pairs"]) <= 15


def test_compare_takes_one_writers_folder_or_table_and_no_more(command):
    start = "compare nested/Elm/May.txt asked.txt --known"
    (expected,), _ = command(f"{start} nested/Elm/Night.txt")
    save_csv("elm.csv", [["text"], [ROWS[3][2]]])
    shutil.copy("asked.txt", "nested/Elm")
    for arguments in (
        f"{start} elm.csv",
        "compare nested/Elm/May.txt nested/Elm/asked.txt --known nested/Elm",
    ):
        (answer,), said = command(arguments)
        assert answer["probability"] == expected["probability"] and "1 writer, " in said
    for corpus in ("flat", "nested", "commas.csv"):
        assert f"{corpus} is a corpus of 3 writers" in command(f"{start} {corpus}", status=2)[1]
    Path("flat/cut.pdf").write_text("A walk.")
    (answer,), _ = command(f"{start} flat --file-names writer", status=1)
    assert "cut.pdf" in answer["limits"]["known_unreadable"]
    (shown,), _ = command(f"{start} elm.csv --show-text")
    assert [document["file"] for document in shown["documents"]] == ["May.txt", "elm.csv/row 2", "asked.txt"]


def test_training_and_calibration_read_any_corpus(command):
    Path("wrap").mkdir()
    shutil.move("flat", "wrap")
    Path("other.jsonl").write_text("\n".join(json.dumps({"Who": row[0], "text": row[2]}) for row in ROWS))
    for corpus in ("nested", "wrap", "commas.csv", "other.jsonl"):
        texts = pairs_or_texts(Path(corpus), ReadingOptions(author_columns=["author", "who"]))
        assert [(text.author, text.text) for text in texts] == [(writer, text) for writer, _, text in ROWS]
        assert len({(text.author, text.work) for text in texts}) == 6


@pytest.mark.parametrize("corpus", ["books", "books.csv", "work.jsonl", "title.jsonl"])
def test_every_command_takes_the_chapters_of_a_book_for_one_work(command, capsys, corpus):
    rows, whole = [], {}
    for writer, title, text in ROWS:
        words = text.split()
        chapters = f"{' '.join(words[:300])}.", " ".join(words[300:])
        whole[writer, title] = "\n".join(chapters)
        rows += [(writer, title, chapter) for chapter in chapters]
        write_folder(Path("books", writer, title), chapters[:1])
        write_folder(Path("books", writer, title, "Part 2"), chapters[1:])
    save_csv("books.csv", [("author", "work", "text"), *rows])
    for key in ("work", "title"):
        lines = (json.dumps({"author": writer, key: title, "text": text}) for writer, title, text in rows)
        Path(f"{key}.jsonl").write_text("\n".join(lines))

    (validated,), _ = command(f"validate {corpus}")
    assert validated["attribution"]["texts"] == 6
    for_training = read_corpus([Path(corpus)]).texts
    assert (len(for_training), len({(text.author, text.work) for text in for_training})) == (12, 6)
    true_pairs = [pair for pair in pairs_of(pairs_or_texts(Path(corpus))) if pair.same]
    assert {pair.authors[0]: {*pair.known, pair.questioned} for pair in true_pairs} == {
        writer: {whole[writer, "May"], whole[writer, "Night"]} for writer in WRITERS
    }
    assert verify(["calibrate", "-i", corpus, "-o", "mine", "--model", "fast"]) == 2
    assert "the pieces of a work count as one; found 3 and 3" in capsys.readouterr().err


def test_inspect_takes_a_table_of_documents_and_one_of_known_writers(command):
    (shown,), _ = command("inspect commas.csv --show-text", program=style)
    assert [document["paragraphs"] for document in shown["documents"]] == [[text] for _, _, text in ROWS]
    text = "\n\n".join(f"{by(7001, random.Random(seed), 100)}." for seed in range(8))
    Path("asked.txt").write_text(text, encoding="utf-8")
    save_csv("asked.csv", [["text"], [text]])
    (answer,), _ = command("inspect asked.csv --known commas.csv", program=style)
    (expected,), _ = command("inspect asked.txt --known nested", program=style)
    assert answer["file"] == "asked.csv/row 2" and answer["stretches"] == expected["stretches"]
    assert sorted(answer["stretches"][0]["known"]) == WRITERS
