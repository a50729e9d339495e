"""The folders that the app lays out are read by the commands as the page showed them."""

import json

import pytest

from essays import essay, save_zip
from pan_app.arranging import Choice, Request, arrange
from pan_common.documents import read_corpus
from pan_common.io.errors import UsageError

ONE, TWO, THREE = (text.encode() for text in essay("formal-walking")[:3])


@pytest.fixture
def arranged(app, tmp_path):
    def run(question, options=(), **boxes):
        chosen = {
            name: [Choice(text["drop"], text["number"], text["writer"]) for text in texts]
            for name, texts in boxes.items()
        }
        return arrange(Request(question, chosen, dict(options)), tmp_path, app.folder.joinpath)

    return run


@pytest.fixture(scope="module")
def texts(app):
    return app.drop({"Ann_one.txt": ONE, "Ann_two.txt": TWO, "Bob_one.txt": THREE}, needs_writers=True)


def test_loose_files_get_their_writers_as_a_folder_of_them_would(texts):
    assert [text["writer"] for text in texts] == ["Ann", "Ann", "Bob"]
    assert texts[0]["length"] == f"{len(ONE.split())} words"


def test_any_name_stays_one_writer_inside_the_folder(arranged, texts, tmp_path):
    names = [
        "..",
        "../..",
        "/etc",
        "a/b",
        "a-b",
        ".hidden",
        "~$x",
        "lost+found",
        "works",
        "长" * 100,
        "--csv",
    ]
    arranged("validate", works=[texts[0] | {"writer": name} for name in [*names, "Ann", " ANN"]])
    read = read_corpus(tmp_path / "works")
    assert len(read) == len(names) + 2 and len({text.author for text in read}) == len(names) + 1
    assert [path.name for path in tmp_path.iterdir()] == ["works"]


def test_the_pieces_of_a_work_stay_together(app, arranged, tmp_path):
    rows = [("Ann", "Emma", ONE), ("Ann", "Emma", TWO), ("Ann", "../x", THREE)]
    table = "\n".join(json.dumps({"author": a, "work": w, "text": text.decode()}) for a, w, text in rows)
    save_zip(tmp_path / "a.zip", {"Bob/Mill/1.txt": ONE, "Bob/Mill/2.txt": TWO, "Cy/1.txt": THREE})
    files = {"a.jsonl": table.encode(), "a.zip": (tmp_path / "a.zip").read_bytes()}
    arranged("validate", works=app.drop(files, needs_writers=True))
    folders = sorted(
        path.parent.relative_to(tmp_path / "works").as_posix() for path in tmp_path.rglob("*.txt")
    )
    assert folders == ["Ann", "Ann/Emma", "Ann/Emma", "Bob/Mill", "Bob/Mill", "Cy"]


def test_a_chats_short_messages_reach_the_command(app, arranged, tmp_path):
    lines = ["Ann: " + ONE.decode(), "Ann: See You Soon", "Bob: " + TWO.decode(), "Bob: ok"]
    (chat := tmp_path / "chat.txt").write_text("".join(f"12/05/2024, 10:41 - {line}\n" for line in lines))
    senders = app.drop({"chat.txt": chat.read_bytes()}, needs_writers=True)
    arranged("validate", works=senders)
    direct, through_the_app = (
        [(t.author, t.text) for t in read_corpus(own)] for own in (chat, tmp_path / "works")
    )
    assert through_the_app == direct
    with pytest.raises(UsageError, match="one person’s texts, and has those of Ann, Bob"):
        arranged("compare", known=senders, questioned=senders[:1])


def test_a_text_that_was_shown_as_unreadable_is_not_read_in_anothers_encoding(app, arranged, tmp_path):
    western = app.drop({"a.txt": "Un café, très bon.".encode("cp1252"), "b.txt": ONE}, encoding="cp1252")
    unread = app.drop({"c.txt": "Это другой текст.".encode("cp1251")})
    assert "--encoding=cp1252" in arranged("group", texts=western + unread)
    assert {path.name for path in tmp_path.rglob("*.txt")} == {"a.txt", "b.txt"}


def test_choices_and_further_boxes_become_flags(arranged, texts):
    command = arranged(
        "inspect", {"authors": 2, "closed": True}, documents=texts[2:], known=texts, reference=texts
    )
    assert " ".join(command).startswith(
        "pan-style inspect documents/Bob_one.txt --known known --reference reference --authors=2 --report"
    )


def test_what_is_missing_or_too_much_is_named(arranged, texts):
    with pytest.raises(UsageError, match="“The texts to sort” needs 2 readable texts, and has 1"):
        arranged("group", texts=texts[:1])
    with pytest.raises(UsageError, match="“The text in doubt” takes 1 text at most, and has 2"):
        arranged("compare", known=texts[:1], questioned=texts[:2])
    with pytest.raises(UsageError, match=r"Say who wrote Ann_one\.txt"):
        arranged("validate", works=[texts[0] | {"writer": " "}])
