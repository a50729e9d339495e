"""Archives, limits, JSON records and atomic files."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import tracemalloc
import zipfile

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.io import limits
from pan_common.io.author_texts import AuthorText, read_author_texts
from pan_common.io.errors import PanError, UsageError
from pan_common.io.files import write_atomically
from pan_common.io.inputs import FaultError, listing, nothing_found, open_input, read_text
from pan_common.io.own_output import exactly
from pan_common.io.records import parse_object, read_lines


def make_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def refusal(path):
    with pytest.raises(UsageError) as error, open_input(path):
        pass
    return str(error.value)


def test_a_zip_is_unpacked_and_then_removed(tmp_path):
    archive = make_zip(tmp_path / "Données.ZIP", {"a/": "", "a/é.txt": "one", "b\\c.txt": "two"})
    with open_input(archive) as folder:
        assert ((folder / "a/é.txt").read_text(), (folder / "b/c.txt").read_text()) == ("one", "two")
    assert not folder.parent.exists()


UNPACK_AND_WAIT = """
import sys, time
from pan_common.io.inputs import open_input
with open_input(sys.argv[1]) as folder:
    print(folder, flush=True)
    time.sleep(600)
"""


@pytest.fixture
def unpacking(tmp_path, monkeypatch):
    """A process that has a zip open, and the temporary folder that it shares with this one."""
    archive, temporary = make_zip(tmp_path / "in.zip", {"a.txt": "private"}), tmp_path / "tmp"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    command = [sys.executable, "-c", UNPACK_AND_WAIT, archive]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as reader:
        try:
            reader.stdout.readline()
            assert len(list(temporary.rglob("a.txt"))) == 1
            yield psutil.Process(reader.pid), temporary
        finally:
            reader.kill()


def test_a_kill_while_a_zip_is_open_leaves_no_text(unpacking):
    reader, temporary = unpacking
    os.killpg(reader.pid, signal.SIGKILL)
    deadline = time.monotonic() + 60
    while list(temporary.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_next_run_removes_what_a_crash_of_the_machine_left_and_nothing_else(unpacking, tmp_path):
    reader, temporary = unpacking
    (temporary / "pan-notes").mkdir()
    with open_input(tmp_path):
        assert list(temporary.rglob("a.txt"))  # still in use
    for process in (*reader.children(), reader):
        process.kill()
    reader.wait(60)
    assert list(temporary.rglob("a.txt"))
    with open_input(tmp_path):
        assert [path.name for path in temporary.iterdir()] == ["pan-notes"]


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "C:\\x", "{folder}/x"])
def test_names_cannot_leave_the_folder(name, tmp_path):
    archive = make_zip(tmp_path / "in.zip", {name.format(folder=tmp_path): "text"})
    assert "points outside" in refusal(archive)
    assert list(tmp_path.iterdir()) == [archive]


def test_a_link_in_a_zip_is_not_followed(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    assert "cannot unpack" in refusal(make_zip(tmp_path / "in.zip", {link: str(tmp_path), "link/x": "text"}))
    assert not (tmp_path / "x").exists()


def test_a_zip_past_the_limit_is_refused_by_its_declared_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.writestr("a", "text")
        archive.filelist[0].file_size = limits.MAX_ARCHIVE_BYTES + 1
    assert "unpacked bytes are past the limit" in refusal(tmp_path / "in.zip")


def test_other_unusable_zips(tmp_path):
    assert "twice" in refusal(make_zip(tmp_path / "a.zip", {"a/b": "1", "a\\b": "2"}))
    assert "not Deflate" in refusal(make_zip(tmp_path / "b.zip", {"a": "1"}, zipfile.ZIP_BZIP2))
    assert "does not exist" in refusal(tmp_path / "c.zip")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(position=st.integers(0, 119), byte=st.integers(0, 255))
def test_a_damaged_zip_is_refused_or_intact(position, byte, tmp_path_factory):
    archive = make_zip(tmp_path_factory.getbasetemp() / "damaged.zip", {"a.txt": "some text " * 9})
    content = bytearray(archive.read_bytes())
    content[position] = byte
    archive.write_bytes(content)
    try:
        with open_input(archive) as folder:
            assert all(path.read_text() == "some text " * 9 for path in folder.iterdir())
    except UsageError as error:
        assert "damaged.zip" in str(error)


def test_listing_is_in_natural_order_without_litter(tmp_path):
    for name in ("p-10", "P-2", "._p-2", ".DS_Store", "Thumbs.db", "desktop.ini", "~$p-2"):
        (tmp_path / name).touch()
    (tmp_path / "__MACOSX").mkdir()
    assert listing(tmp_path) == ([], ["P-2", "p-10"])


def test_an_empty_folder_mentions_docker_volumes(tmp_path):
    assert "volume name" in str(nothing_found(tmp_path, "pairs.jsonl"))


def test_text_at_the_limit_is_read_and_past_it_refused(tmp_path):
    path = tmp_path / "text"
    path.write_text("a" * limits.MAX_TEXT_CHARACTERS)
    assert len(read_text(path)) == limits.MAX_TEXT_CHARACTERS
    for size in (limits.MAX_TEXT_CHARACTERS + 1, 1 << 36):
        os.truncate(path, size)
        with pytest.raises(FaultError, match="past the limit"):
            read_text(path)


def test_a_pipe_among_the_files_does_not_hang(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FaultError, match="not an ordinary file"):
        read_text(tmp_path / "pipe")


def test_an_endless_line_is_skipped_in_bounded_memory(tmp_path):
    path = tmp_path / "pairs.jsonl"
    with path.open("wb") as file:
        file.seek(6 * limits.MAX_LINE_BYTES)
        file.write(b'\n{"id": 2}\n')
    tracemalloc.start()
    first, second = read_lines(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * limits.MAX_LINE_BYTES and (second.number, second.record()) == (2, {"id": 2})
    with pytest.raises(FaultError, match="line 1: the line is past the limit"):
        first.record()


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("[" * 32 + "]" * 32, "nested past the limit"),
        ("[" * 1_000_000, "nested past the limit"),
        ("[" + "[]," * 200_000 + "0]", "100,000 values"),
        ("9" * 10_000, "too many digits"),
        ('"' + '\\"' * 200_000, "not valid JSON"),
    ],
    ids=["deep", "endless", "wide", "long number", "open string"],
)
def test_json_past_the_limits(value, cause):
    with pytest.raises(FaultError, match=cause):
        parse_object('{"a": ' + value + "}", "here")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text('[]{}"\\,a'))
def test_brackets_inside_strings_are_not_nesting(text):
    record = {"text": "[" * 40 + text * 40, "deepest": json.loads("[" * 31 + "]" * 31)}
    assert parse_object(json.dumps(record), "here") == record


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    def pieces():
        yield "new"
        raise KeyboardInterrupt

    path = tmp_path / "folder/file"
    write_atomically(path, "old")
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, pieces(), exactly("old"))
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]
    for blocked in (path / "below", path.parent):
        with pytest.raises(PanError, match="cannot write"):
            write_atomically(blocked, "text")


def test_unusable_lines_of_author_texts_are_named_and_left_out(tmp_path, caplog):
    bad = ['{"author": null, "text": "x"}', '{"author": " ", "text": "x"}', '{"author": "a"}', "{", "[]"]
    lines = ['{"author": 7, "text": "one"}', *bad, '{"author": "b", "work": "w", "text": "two"}']
    (tmp_path / "texts.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    texts = list(read_author_texts(tmp_path / "texts.jsonl"))
    assert texts == [AuthorText("7", "line 1", "one"), AuthorText("b", "w", "two")]
    assert re.findall(r"texts.jsonl, line (\d): .*left out", caplog.text) == list("23456")
