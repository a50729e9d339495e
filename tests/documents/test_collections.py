"""Finding and reading many documents."""

import os
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from essays import essay, save_docx, save_markdown, save_pdf, save_zip
from pan_common.documents.collection import read_collection
from pan_common.documents.finding import Finder, count_documents
from pan_common.documents.parser_process import ParserCrashError, ParserProcess
from pan_common.documents.reading import document_reader
from pan_common.io.errors import UsageError

ESSAY = essay("formal-walking")
MOODY = """
import os, time
from pan_common.documents.parser_process import serve

def answer(mood):
    print("chatter without a line end", end="", flush=True)
    time.sleep(60 * (mood == "slow"))
    if mood == "dead":
        print("\\nlast words", flush=True)
        os._exit(3)
    return os.getpid()

serve(answer)
"""


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, text="A walk."):
    for name in map(Path, names):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.write_text(text, encoding="utf-8")


def read(*paths, most=10**6):
    with Finder() as finder:
        return read_collection(finder.files_of(list(map(Path, paths))), "utf-8", most)


def test_files_share_one_process_which_does_not_outlive_them(tmp_path):
    savers = {"a.docx": save_docx, "b.pdf": save_pdf, "c.md": save_markdown}
    before, started = set(psutil.Process().children()), set()
    write("broken.docx")
    with document_reader("utf-8") as read_one:
        for name, save in savers.items():
            save(tmp_path / name, ESSAY)
            assert " ".join(read_one(tmp_path / name).paragraphs) == " ".join(ESSAY)
            with pytest.raises(UsageError, match="damaged"):
                read_one(tmp_path / "broken.docx")
            started |= set(psutil.Process().children()) - before
    (parser,) = started
    assert not parser.is_running()


def test_the_request_after_a_crash_or_a_timeout_is_answered():
    with closing(ParserProcess(MOODY)) as parser:
        first = parser.ask(["well"], 30)
        assert parser.ask(["well"], 30) == first
        with pytest.raises(ParserCrashError, match="last words"):
            parser.ask(["dead"], 30)
        second = parser.ask(["well"], 30)
        with pytest.raises(TimeoutError):
            parser.ask(["slow"], 0.1)
        third = parser.ask(["well"], 30)
        psutil.Process(third).kill()  # between two files
        while psutil.Process(third).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        fourth = parser.ask(["well"], 30)
    assert not any(map(psutil.pid_exists, (first, second, third, fourth)))
    assert not any(
        isinstance(thread, threading.Timer) and not thread.finished.is_set()
        for thread in threading.enumerate()
    )


def test_names_are_as_typed_and_a_file_named_twice_is_read_once(tmp_path):
    write("in/a.txt", "in/deep/er/a.txt", "other/a.txt", "in/no suffix")
    write("in/.DS_Store", "in/Thumbs.db", "in/~$a.docx", "in/__MACOSX/a.txt", "in/.git/a.txt")
    Path("in/deep/back").symlink_to(tmp_path / "in")
    found = read("in", "in/../in/a.txt", "in/~$a.docx", tmp_path / "other", "other/a.txt")
    assert list(found.texts) == ["in/a.txt", "in/no suffix", "in/deep/er/a.txt", f"{tmp_path}/other/a.txt"]
    assert not found.unreadable


def test_an_archives_files_are_named_after_it(tmp_path):
    save_zip(tmp_path / "sent.zip", {"wrap/a.txt": "A walk.", "wrap/b.txt": b"caf\xe9"})
    found = read("sent.zip", tmp_path / "sent.zip")
    assert found.texts == {"sent.zip/wrap/a.txt": "A walk."}
    assert found.unreadable["sent.zip/wrap/b.txt"].startswith("sent.zip/wrap/b.txt is not UTF-8")


def test_whatever_cannot_be_read_is_named_and_the_rest_are_read(caplog):
    write("in/a.txt", "in/photo.jpg", "in/1/2/3/4/5/lost.txt", "cut.zip")
    write("in/empty.txt", text="")
    Path("in/gone.txt").symlink_to("nowhere")
    os.mkfifo("in/pipe.html")
    found = read("in", "cut.zip")
    assert list(found.texts) == ["in/a.txt"]
    lost = {"in/photo.jpg", "in/1/2/3/4/5", "cut.zip", "in/empty.txt", "in/gone.txt", "in/pipe.html"}
    assert set(found.unreadable) == lost
    assert all(name in caplog.text and name in found.limits(lost)["unreadable"] for name in lost)


def test_only_documents_count_towards_a_limit():
    write("in/a.txt", "in/b.PDF", "in/J. Smith", "in/photo.jpg")
    assert count_documents(Finder().files_of([Path("in")])) == 3


def test_reading_stops_at_the_limit_on_characters():
    write(*(f"in/{number}.txt" for number in range(9)))
    with pytest.raises(UsageError, match="first 3 of 9 files are already past the limit of 20 characters"):
        read("in", most=20)


def test_each_files_own_limits_are_kept():
    write("plain.txt")
    write("reply.txt", text="A wаlk.\n\n> " + "Your words. " * 9)
    found = read(".")
    assert not found.limits(["plain.txt"])
    assert set(found.limits(["reply.txt"])) == {"mostly_left_out", "mixed_scripts"}
