"""attribute and group on real folders, with the shipped fast model."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from attribution_folders import AUTHORS, write_collection
from essays import save_docx, save_zip
from pan_common.documents.corpora.options import DEFAULT_OPTIONS
from pan_common.documents.corpora.search import find_writers
from pan_common.documents.finding import Finder
from pan_verify.casework import sizes
from pan_verify.cli import main
from run_inputs import table
from writers import by, strangers, write_author_folders, write_folder

MODEL = "fast"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, model=MODEL):
        outcome = main([*arguments, "--model", model])
        printed = capsys.readouterr()
        assert outcome == status, printed.err
        if "--json" not in arguments or status == 2:
            return printed
        answer = json.loads(printed.out)
        del answer["record"]["date"]
        return answer

    return run


@pytest.fixture
def refusal(command):
    """With a model that does not exist, so that the refusal has to come before it is loaded."""
    return lambda *arguments: command(*arguments, status=2, model="no-such-model").err


@pytest.fixture
def case(tmp_path):
    """Four candidates in known/, and a text by each of the first two in asked/."""
    write_author_folders(tmp_path / "known", 4, works=3)
    write_folder(tmp_path / "asked", [by(7000 + author, random.Random(author), 1500) for author in range(2)])


def first_choices(answer):
    return {text["file"]: text["candidates"][0]["author"] for text in answer["texts"]}


def candidates_of(answer):
    return sorted(candidate["author"] for candidate in answer["texts"][0]["candidates"])


EXPECTED = {"asked/00.txt": "Writer 0", "asked/01.txt": "Writer 1"}
WRITERS = [f"Writer {number}" for number in range(4)]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a/1.txt", "a/x/2.pdf", "J. Smith", "b.v2.docx"], {"a": 2, "J. Smith": 1, "b.v2": 1}),
        (["Smith/1.txt", "smith.txt", "jo.txt", "jo.md", "README.md"], {"Smith": 2, "jo": 2}),
        (["wrap/a/1.txt", "wrap/b.txt", "list.csv", "__MACOSX/wrap/b.txt"], {"a": 1, "b": 1}),
        (["known/a.txt", "known/b.txt"], {"a": 1, "b": 1}),
        (["only/1.txt", "only/2.txt"], {"only": 2}),
    ],
)
def test_candidates_are_subfolders_or_files(tmp_path, files, expected):
    shutil.unpack_archive(save_zip(tmp_path / "a.zip", dict.fromkeys(files, "")), tmp_path / "known")
    found = find_writers(Finder(), tmp_path / "known", DEFAULT_OPTIONS).by_writer
    assert {author: len(own) for author, own in found.items()} == expected


def test_an_archives_one_folder_is_no_candidate(tmp_path):
    with Finder() as finder:
        archive = save_zip(tmp_path / "a.zip", {"wrap/a.txt": "", "wrap/b.txt": ""})
        assert list(find_writers(finder, archive, DEFAULT_OPTIONS).by_writer) == ["a", "b"]


def test_attribute_answers_and_a_second_run_passes_over_its_output(command, case):
    arguments = ["attribute", "asked", "--candidates=known", "--csv=asked/a.csv", "--report=known/a.html"]
    answer = command(*arguments, "--json")
    assert first_choices(answer) == EXPECTED and answer["self_test"]["texts"] == 12
    header, first, _ = table("asked/a.csv")
    assert header == ["file", "author", "none", *WRITERS, "limits"]
    assert float(first[3]) == pytest.approx(answer["texts"][0]["candidates"][0]["probability"], abs=1e-5)
    assert "asked/01.txt" in Path("known/a.html").read_text(encoding="utf-8")
    assert command(*arguments, "--json") == answer
    printed = command("attribute", "asked/01.txt", "--candidates=known", "--closed").out
    assert printed.splitlines()[1].startswith("  Writer 1 ") and "Self-test" in printed


def test_attribute_names_what_it_cannot_read_and_answers_the_rest(command, case):
    Path("asked/cut.docx").write_text("A walk.")
    Path("known/Nobody").mkdir()
    Path("known/Writer 0/latin.txt").write_bytes(b"caf\xe9")
    text = Path("asked/01.txt").read_text()
    Path("asked/01.txt").write_text(f"{text}\n\n> {text}\n> {text}")
    answer = command("attribute", "asked", "--candidates=known", "--json", status=1)
    assert first_choices(answer) == EXPECTED and candidates_of(answer) == WRITERS
    assert [fault["file"] for fault in answer["unreadable"]] == ["asked/cut.docx", "known/Writer 0/latin.txt"]
    first, second = (text["limits"] for text in answer["texts"])
    assert "Nobody" in first["candidates_without_text"] and "latin.txt" in first["known_unreadable"]
    assert "mostly_left_out" in second and "mostly_left_out" not in first


def test_one_folder_may_lie_inside_the_other(command, case):
    write_folder(Path("others"), strangers(12))
    for paths in (["."], ["asked", "known", "others"]):
        answer = command("attribute", *paths, "--candidates=known", "--reference=others", "--json")
        assert first_choices(answer) == EXPECTED
    shutil.move("asked", "known")
    answer = command("attribute", "known/asked", "known/Writer 3/00.txt", "--candidates=known", "--json")
    assert candidates_of(answer) == WRITERS and answer["self_test"]["texts"] == 11
    assert "Writer 3" in answer["texts"][0]["limits"]["questioned_among_known"]


def test_group_sorts_a_folder_and_a_second_run_passes_over_its_output(command, case):
    save_docx(Path("known/=1.docx"), [Path("asked/00.txt").read_text()])
    arguments = ["group", "known", "--authors=4", "--csv=known/g.csv", "--report=known/g.html", "--json"]
    answer = command(*arguments)
    assert sorted(answer["groups"][0]) == ["known/=1.docx", *(f"known/Writer 0/0{n}.txt" for n in range(3))]
    header, *rows = table("known/g.csv")
    assert sorted(header[1:]) == sorted(name for group in answer["groups"] for name in group)
    pair = answer["pairs"][0]
    first, second = map(header.index, pair["files"])
    assert float(rows[first - 1][second]) == pytest.approx(pair["log_likelihood_ratio"], abs=0.01)
    assert command(*arguments) == answer
    Path("known/cut.pdf").write_text("A walk.")
    printed = command("group", "known", status=1)
    assert "13 texts" in printed.out and "known/cut.pdf" in printed.out and "known/cut.pdf" in printed.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("attribute asked", "--candidates"),
        ("attribute --candidates known", "questioned files"),
        ("attribute asked --candidates known -o out", "PAN's folders"),
        ("attribute -i known --json", "your own files"),
        ("attribute -i known -o out", "collection-info.json"),
        ("attribute known --candidates known", "cannot hold both"),
        ("attribute asked --candidates asked/00.txt", "is one file"),
        ("attribute asked/00.txt --candidates asked --closed", "two candidates or more"),
        ("attribute asked missing.txt --candidates known", "does not exist"),
        ("attribute asked --candidates known --report page.txt", "ends in .html"),
        ("attribute asked --candidates known --csv asked/00.txt", "would replace"),
        ("attribute asked --candidates known --reference web --report web/page.html", "would replace"),
        ("compare asked/00.txt web/page.html --report web/page.html", "would replace"),
        ("group asked web --report web/page.html", "would replace"),
        ("group asked --csv asked/00.txt/a.csv", "is not a folder"),
        ("group asked --csv known", "not an ordinary file"),
        ("group asked --csv a.html --report a.html", "both name"),
        ("group asked/00.txt", "two texts or more"),
        ("group asked --authors 3", "more than the 2 documents"),
        ("group asked --authors 0", "1 or more"),
    ],
)
def test_wrong_usage_is_refused_before_the_model_loads(refusal, case, arguments, cause):
    Path("web").mkdir()
    Path("web/page.html").write_text("<p>A walk.")
    assert cause in refusal(*arguments.split())


def test_too_many_files_are_refused_unread_and_before_the_slow_imports(refusal, case):
    Path("many").mkdir()
    for number in range(sizes.MOST_GROUPED + 1):
        Path(f"many/{number}.txt").touch()
    assert "past the limit of 2,000" in refusal("attribute", "asked", "--candidates=many")
    source = "import sys, pan_verify.cli as cli; print(cli.main(['group', 'many']), 'scipy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert done.stdout == "2 False\n" and "10,001 texts to group are past the limit of 10,000" in done.stderr


def answers(number):
    return json.loads(Path(f"out/answers-problem{number:05}.json").read_bytes())


def test_pans_folders_are_answered_each_in_its_encoding(command):
    truth = write_collection(Path("pan/wrap"), ["UTF-8", "cp1252", "utf-16"])
    command("attribute", "-i", shutil.make_archive("pan", "zip", "pan"), "-o", "out", "--closed")
    assert [answers(number) for number in (1, 2, 3)] == [truth] * 3 and len(list(Path("out").iterdir())) == 3
    shutil.rmtree("out")
    command("attribute", "-i", "pan/wrap/problem00002", "-o", "out", "--closed")
    assert answers(2) == truth


def test_a_broken_problem_is_named_and_the_others_are_answered(command):
    truth = write_collection(Path("pan"), ["UTF-8"] * 3)
    Path("pan/problem00001/problem-info.json").write_text("{")
    Path("pan/problem00002/unknown/unknown00001.txt").write_bytes(b"caf\xe9")
    for author in AUTHORS:
        shutil.rmtree(f"pan/problem00003/{author}")
    listed = json.loads(Path("pan/collection-info.json").read_bytes())
    Path("pan/collection-info.json").write_text(json.dumps([*listed, {"problem-name": "../pan"}]))
    messages = command("attribute", "-i", "pan", "-o", "out", status=1).err
    assert all(name in messages for name in ("problem00001/problem-info.json", "unknown00001.txt", "entry 4"))
    assert answers(2) == [truth[0] | {"predicted-author": "<UNK>"}, *truth[1:]]
    assert {answer["predicted-author"] for answer in answers(3)} == {"<UNK>"}
    assert len(list(Path("out").iterdir())) == 2
    assert "no problem" in command("attribute", "-i", "pan/problem00003", "-o", "none", status=2).err
    assert not list(Path("none").iterdir())
