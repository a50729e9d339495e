"""inspect on several files, or a folder."""

import json
import shutil
from pathlib import Path

import pytest

from browser import opened
from essays import save_docx, save_text
from pan_common.io import limits
from pan_style import Detector
from pan_style.cli import main
from theses import BREAD, LETTERS, WALKING, saved, thesis

MIXED, ALONE, SHORT = (
    str(Path("class/late/<b>mixed.pdf")),
    str(Path("class/a.docx")),
    str(Path("class/0.txt")),
)


@pytest.fixture
def inspect(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class/late").mkdir(parents=True)
    saved(Path(MIXED), thesis(BREAD))
    save_docx(ALONE, LETTERS)
    Path(SHORT).write_text(WALKING[0], encoding="utf-8")
    for litter in (".DS_Store", "Thumbs.db", "~$a.docx"):
        Path("class", litter).write_bytes(b"\0")

    def run(*arguments, status=0, model="fast"):
        assert main(["inspect", *arguments, "--model", model]) == status
        return capsys.readouterr()

    return run


def test_a_line_for_each_file_and_the_most_doubtful_first(inspect):
    printed = inspect("class").out
    lines = printed.partition("\n\n")[0].splitlines()
    assert [line.split()[:3] for line in lines] == [
        [MIXED, "2", "authors"],
        [ALONE, "No", "change"],
        [SHORT, "Cannot", "tell"],
    ]
    assert "1 change at paragraph 17, page 4" in lines[0] and "no clearance" in printed


def test_json_is_that_of_each_file_alone_and_the_model_is_loaded_once(inspect, monkeypatch):
    alone = [{"file": name, **json.loads(inspect(name, "--json").out)} for name in (MIXED, ALONE)]
    loads, load = [], Detector.load
    monkeypatch.setattr(Detector, "load", lambda *arguments: loads.append(1) or load(*arguments))
    together = list(map(json.loads, inspect(ALONE, MIXED, ALONE, "--json").out.splitlines()))
    assert [own | {"record": None} for own in together] == [own | {"record": None} for own in alone]
    assert loads == [1]


def test_a_zip(inspect):
    shutil.make_archive("all", "zip", "class")
    assert inspect("all.zip").out.startswith(MIXED.replace("class", "all.zip"))


def test_faulty_files_are_named_and_the_rest_answered(inspect, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_INSPECTED_UNITS", 100)
    Path("class/broken.docx").write_bytes(b"PK")
    Path("class/late/long.txt").write_text("Go on.\n" * 101)
    printed = inspect("class", "--json", "--report", "class/r.html", status=1)
    assert [json.loads(line)["file"] for line in printed.out.splitlines()] == [MIXED, ALONE, SHORT]
    assert "broken.docx cannot be read" in printed.err
    assert f"{Path('class/late/long.txt')}: 101 paragraphs" in printed.err
    assert "r.html" not in inspect("class", status=1).out  # an earlier report is no document
    with opened(tmp_path / "class/r.html") as page:
        assert page.locator("td:first-child").all_inner_texts() == [MIXED, ALONE, SHORT]
        assert [band.locator("span").count() for band in page.locator(".band").all()] == [2, 1, 1]
        assert all(words in page.inner_text("main") for words in ("broken.docx", "long.txt", "no clearance"))


def test_no_usable_input_is_wrong_usage(inspect):
    Path("other").mkdir()
    assert "other" in inspect("other", status=2).err
    assert "missing.txt" in inspect(ALONE, "missing.txt", status=2).err
    Path("other/broken.pdf").write_bytes(b"%PDF")
    assert "no readable document" in inspect("other", status=2).err


def test_a_report_never_replaces_an_input(inspect):
    before = saved(Path("class/a.html"), thesis()).read_bytes()
    for source in ("class", "class/a.html"):
        assert "would replace" in inspect(source, "--report", "class/a.html", status=2).err
    assert Path("class/a.html").read_bytes() == before


def test_show_text(inspect):
    save_text(Path("b.txt"), BREAD)
    Path("broken.pdf").write_bytes(b"%PDF")
    printed = inspect(ALONE, "broken.pdf", "b.txt", "--show-text", status=1, model="no-such-model")
    assert printed.out == "\n\n".join([f"==> {ALONE} <==", *LETTERS, "==> b.txt <==", *BREAD, ""])
    documents = json.loads(inspect(ALONE, "b.txt", "--show-text", "--json").out)["documents"]
    assert [(d["file"], d["paragraphs"]) for d in documents] == [(ALONE, LETTERS), ("b.txt", BREAD)]
