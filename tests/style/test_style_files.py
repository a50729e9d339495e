"""Reading style change problems in every edition's layout."""

import json
import tarfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.io import limits
from pan_common.io.errors import PanError, UsageError
from pan_style.data.corpora import LabelledDocument, labelled_documents
from pan_style.data.problems import find_problems, split_units
from pan_style.results import Analysis

DATA = Path(__file__).parents[3] / "shared/data"
ANALYSIS = Analysis((0.9,) * 4, (1, 1, 1, 1), (1, 2, 3, 4, 5), (0, 1, 0, 0))
CHANGES = {"changes": [1, 1, 1, 1]}
ALL_KEYS = {"multi-author": 1, **CHANGES, "paragraph-authors": [1, 2, 3, 4, 4]}


@pytest.mark.parametrize(
    ("folder", "edition", "task"),
    [
        ("dataset2", None, "dataset2"),
        ("dataset2", 2023, "medium"),
        ("dataset2", 2021, None),
        ("hard", None, "hard"),
        ("", None, None),
    ],
)
def test_the_task_follows_the_folder_and_the_edition(tmp_path, folder, edition, task):
    write(tmp_path / folder / "problem-1.txt")
    assert [problem.task for problem in find_problems(tmp_path, edition)] == [task]


def write(path, content="one\ntwo"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    units=st.lists(st.text("a \r\u2028\x85\x0c\ufeff").map(lambda text: f"é{text}. "), max_size=5),
    start=st.sampled_from(["", "\ufeff", "\n", "\ufeff\r\n"]),
    between=st.sampled_from(["\n", "\r\n", "\n\n", "\r\n\r\n", "\n \t\n"]),
    final=st.booleans(),
)
def test_how_a_file_is_saved_changes_nothing(units, start, between, final, tmp_path_factory):
    units = [unit if index else unit.rstrip() for index, unit in enumerate(units)]  # or it is a margin
    path = write(
        tmp_path_factory.mktemp("in") / "problem-1.txt", start + between.join(units) + between * final
    )
    assert find_problems(path)[0].read_units() == units


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("a \t\r\n\u2028"))
def test_units_are_the_lines_with_text(text):
    assert split_units(text) == [line.rstrip("\r") for line in text.split("\n") if line.strip()]


@pytest.mark.parametrize(
    ("folder", "edition", "output", "solution"),
    [
        (".", None, ".", ALL_KEYS),
        ("pan21/train", 2021, ".", ALL_KEYS),
        (".", 2023, ".", CHANGES),
        (".", 2025, ".", CHANGES),
        ("dataset1", None, "dataset1", {"changes": [0, 1, 0, 0]}),
        ("dataset2/test", None, "dataset2", {"paragraph-authors": [1, 2, 3, 4, 5]}),
        ("mes données/Dataset3/Validation", 2022, "dataset3", CHANGES),
        ("dataset2", 2023, "dataset2", CHANGES),
        ("easy", None, "easy", CHANGES),
        ("medium/train", 2024, "medium", CHANGES),
        ("test/hard", 2026, "hard", CHANGES),
    ],
)
def test_layouts(folder, edition, output, solution, tmp_path):
    for name in ("Problem-7.TXT", "._problem-7.txt", "problem-7.txt~", "Thumbs.db", "truth-problem-7.json"):
        write(tmp_path / folder / name)
    write(tmp_path / "__MACOSX" / folder / "problem-7.txt")
    (problem,) = find_problems(tmp_path, edition)
    assert problem.solution_path == Path(output, "solution-problem-7.json")
    assert problem.solution(ANALYSIS) == solution


@pytest.mark.parametrize("named", ["dataset1", "dataset1/validation", "dataset1/validation/problem-1.txt"])
def test_a_subset_named_alone_keeps_its_task(named, tmp_path):
    write(tmp_path / "dataset1/validation/problem-1.txt")
    (problem,) = find_problems(tmp_path / named)
    assert problem.solution_path == Path("solution-problem-1.json")
    assert problem.solution(ANALYSIS) == {"changes": [0, 1, 0, 0]}


def test_of_several_splits_one_is_taken(tmp_path):
    for split in ("train", "test", "validation"):
        for number in (10, 2):
            write(tmp_path / f"easy/{split}/problem-{number}.txt")
    paths = [problem.path for problem in find_problems(tmp_path)]
    assert paths == [tmp_path / f"easy/validation/problem-{number}.txt" for number in (2, 10)]


def test_ambiguous_and_wrong_folders(tmp_path):
    write(tmp_path / "a/notes.txt")
    with pytest.raises(UsageError, match=r"problem-\*\.txt.*found only notes\.txt"):
        find_problems(tmp_path / "a")
    for name in "ab":
        write(tmp_path / name / "problem-1.txt")
    with pytest.raises(UsageError, match="several sets of problems: a/, b/"):
        find_problems(tmp_path)
    with pytest.raises(UsageError, match="tells its three tasks apart"):
        find_problems(tmp_path / "a", 2022)


def test_an_undecodable_file_gets_a_neutral_answer_of_its_length(tmp_path):
    (problem,) = find_problems(write(tmp_path / "problem-1.txt", b"one\ncaf\xe9\nthree\n"))
    with pytest.raises(PanError, match=r"problem-1\.txt, line 2: not UTF-8"):
        problem.read_units()
    assert problem.neutral_solution() == {
        "multi-author": 0,
        "changes": [0, 0],
        "paragraph-authors": [1, 1, 1],
    }


def test_a_file_with_only_carriage_returns_is_one_unit_and_says_so(tmp_path, caplog):
    assert find_problems(write(tmp_path / "problem-1.txt", "one\rtwo\r"))[0].read_units() == ["one\rtwo"]
    assert "carriage return alone" in caplog.text


def test_an_empty_file_counts_as_one_paragraph(tmp_path):
    (problem,) = find_problems(write(tmp_path / "problem-1.txt", ""))
    assert problem.read_units() == []
    assert problem.solution(Analysis.one_author(0))["paragraph-authors"] == [1]


def test_a_repeated_id_is_a_fault_of_the_second_file(tmp_path):
    write(tmp_path / "problem-1.txt")
    if (tmp_path / "Problem-1.txt").exists():
        pytest.skip("this file system ignores letter case")
    write(tmp_path / "Problem-1.txt")
    first, second = find_problems(tmp_path)
    assert first.read_units() == ["one", "two"] and second.repeats == first.path
    with pytest.raises(PanError, match=r"repeats the id of problem-1\.txt"):
        second.read_units()


def test_the_limit_on_units():
    assert len(split_units("a\n" * limits.MAX_UNITS)) == limits.MAX_UNITS
    with pytest.raises(PanError, match="past the limit of 20,000"):
        split_units("a\n" * (limits.MAX_UNITS + 1))


def test_training_takes_only_the_split_asked_for(tmp_path):
    for split in ("train", "validation"):
        write(tmp_path / f"dataset2/{split}/problem-1.txt", f"{split} \ntwo")
        truth = {"authors": 2, "changes": [1], "paragraph-authors": [1, 2]}
        write(tmp_path / f"dataset2/{split}/truth-problem-1.json", json.dumps(truth))
    write(tmp_path / "dataset2/train/problem-2.txt")
    write(tmp_path / "dataset2/train/truth-problem-2.json", '{"changes": [0, 1]}')
    write(tmp_path / "dataset2/train/problem-3.txt")
    assert labelled_documents(tmp_path) == [
        LabelledDocument("dataset2", "1", ["train ", "two"], [1], [1, 2], 2)
    ]
    held_out = labelled_documents(tmp_path, "validation")
    assert held_out[0].units[0] == "validation "
    assert labelled_documents(tmp_path / "dataset2/validation") == held_out
    with pytest.raises(UsageError, match="no validation/ folder"):
        labelled_documents(tmp_path / "dataset2/train", "validation")


@pytest.mark.skipif(not DATA.exists(), reason="../shared is absent")
def test_the_odd_files_of_pan_2022(tmp_path):
    odd = {"dataset3/train": 1195, "dataset1/train": 830, "dataset1/test": 1}
    ends = tuple(
        f"{folder}/{name}"
        for folder, number in odd.items()
        for name in (f"problem-{number}.txt", f"truth-problem-{number}.json")
    )
    with tarfile.open(DATA / "style-pan22.tar.xz", "r|xz") as archive:
        archive.extractall(tmp_path, (m for m in archive if m.name.endswith(ends)), filter="data")
    with_bom, with_separator = labelled_documents(tmp_path)  # either is left out if its length is wrong
    assert not with_bom.units[0].startswith("\ufeff") and "\u2028" in "".join(with_separator.units)
    assert len(find_problems(next(tmp_path.rglob("problem-1.txt")))[0].read_units()) == 5
