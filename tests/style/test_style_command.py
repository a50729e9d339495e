"""pan-style from files to files, with the shipped fast model."""

import json
import shutil
import signal

import pytest

from pan_style import Detector
from pan_style.cli import main
from run_inputs import CHECKOUT, contents, flags, kill_at_message, write_documents


def solutions(output):
    return {name: json.loads(text) for name, text in contents(output).items()}


def test_one_run_answers_the_three_tasks_of_2022_as_the_api_does(tmp_path):
    for task in "123":
        folder = write_documents(tmp_path / "in" / f"dataset{task}" / "test", [1], units=8)
    assert main(flags(tmp_path / "in", tmp_path / "out")) == 0
    detector, text = Detector.load("fast"), (folder / "problem-1.txt").read_text(encoding="utf-8")
    first, second, third = (detector.predict([text], task=f"dataset{task}")[0] for task in "123")
    assert solutions(tmp_path / "out") == {
        "dataset1/solution-problem-1.json": {"changes": list(first.single_change)},
        "dataset2/solution-problem-1.json": {"paragraph-authors": list(second.authors)},
        "dataset3/solution-problem-1.json": {"changes": list(third.changes)},
    }


def test_a_solution_depends_on_neither_id_nor_the_other_documents(tmp_path):
    many = write_documents(tmp_path / "many", range(40))
    (tmp_path / "few").mkdir()
    for number in (3, 20, 39):
        shutil.copy(many / f"problem-{number}.txt", tmp_path / "few" / f"problem-{100 - number}.txt")
    assert main(flags(many, tmp_path / "a")) == main(flags(tmp_path / "few", tmp_path / "b")) == 0
    among_others = solutions(tmp_path / "a")
    assert len(set(map(str, among_others.values()))) > 1
    assert solutions(tmp_path / "b") == {
        f"solution-problem-{100 - n}.json": among_others[f"solution-problem-{n}.json"] for n in (3, 20, 39)
    }


def test_a_bad_document_is_named_and_gets_the_neutral_solution(tmp_path, capsys):
    source = write_documents(tmp_path / "in" / "easy", [1, 5])
    (source / "problem-2.txt").write_text("")
    (source / "problem-3.txt").write_text("One unit only.")
    assert main(flags(source.parent, tmp_path / "clean")) == 0
    expected = solutions(tmp_path / "clean")
    assert (
        expected["easy/solution-problem-2.json"]
        == expected["easy/solution-problem-3.json"]
        == {"changes": []}
    )
    (source / "problem-4.txt").write_bytes(b"One.\nCaf\xe9.\nThree.")
    assert main(flags(source.parent, tmp_path / "out")) == 1
    assert "problem-4.txt, line 2: not UTF-8" in capsys.readouterr().err
    assert solutions(tmp_path / "out") == {**expected, "easy/solution-problem-4.json": {"changes": [0, 0]}}


def test_a_repeated_id_keeps_its_first_solution(tmp_path, capsys):
    source = write_documents(tmp_path / "in", [1])
    if (source / "PROBLEM-1.txt").exists():
        pytest.skip("this file system ignores letter case")
    (source / "PROBLEM-1.txt").write_text("One.\nTwo.")
    assert main(flags(source, tmp_path / "out")) == 1
    assert "PROBLEM-1.txt: repeats" in capsys.readouterr().err
    assert len(solutions(tmp_path / "out")["solution-problem-1.json"]["changes"]) == 4


def test_the_other_systems_model_is_refused(tmp_path, capsys):
    model = CHECKOUT / "models" / "verify" / "fast"
    assert main(flags(write_documents(tmp_path / "in", [1]), tmp_path / "out", model)) != 0
    assert "verif" in capsys.readouterr().err.replace(str(model), "")
    assert contents(tmp_path / "out") == {}


def test_a_killed_run_resumes_to_the_same_bytes_whatever_the_edition(tmp_path, capsys):
    source = write_documents(tmp_path / "in" / "dataset2", [*range(32), *range(200, 210)]).parent
    for number in range(32, 200):  # their messages fill the pipe, so the run is still going when it is killed
        (source / "dataset2" / f"problem-{number}.txt").write_bytes(b"\xff")
    output = tmp_path / "2022"
    assert kill_at_message("pan_style", flags(source, output), "problem-32.txt", signal.SIGKILL) == -9
    assert [path.name for path in output.iterdir()] == [".pan-work"]
    shutil.copytree(output, tmp_path / "2023")
    for edition, resumes in (("2022", True), ("2023", False)):
        assert main([*flags(source, tmp_path / edition), "--edition", edition]) == 1
        assert ("resuming after" in capsys.readouterr().err) == resumes
        assert main([*flags(source, tmp_path / f"plain-{edition}"), "--edition", edition]) == 1
        assert contents(tmp_path / edition) == contents(tmp_path / f"plain-{edition}")
