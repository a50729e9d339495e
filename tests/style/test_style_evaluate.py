"""pan-style evaluate against the official evaluators' figures, and on folders as people have them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pan_style.cli import main
from pan_style.evaluation import measures

GOLDEN = Path(__file__).parents[3] / "shared/golden/style.json"
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared is absent"))
CASES = {case["name"]: case for case in json.loads(GOLDEN.read_text())["cases"]} if GOLDEN.exists() else {}

# Where the official script crashes, drops a document or gives None, we name the cause.
CAUSES = {
    "wrong-length": "values, but",
    "missing-solution": "is missing",
    "missing-key": 'the key "',
    "only-dataset1-solved": "has no solutions",
    "missing-level": "has no solutions",
    "probabilities": "may hold only 0 or 1",
}
TRUTH = {"multi-author": 1, "changes": [1, 0, 0], "paragraph-authors": [1, 2, 2, 2]}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return folder


def evaluate(capsys, truth, solutions, *flags):
    status = main(["evaluate", "-t", truth, "-p", solutions, *flags])
    out, err = capsys.readouterr()
    return status, json.loads(out) if out else None, err


@pytest.mark.parametrize("name", CASES or [ABSENT])
@pytest.mark.parametrize("say_edition", [True, False])
def test_golden_case(name, say_edition, tmp_path, capsys):
    case = CASES[name]
    truth, solutions = write(tmp_path / "t", case["truth"]), write(tmp_path / "s", case["solutions"])
    flags = ["--edition", str(case["edition"])] if say_edition else []
    status, figures, err = evaluate(capsys, truth, solutions, "-o", tmp_path / "o", *flags)
    cause = next((cause for word, cause in CAUSES.items() if word in name), None)
    expected = case["expected"]
    if name == "2025-truth-in-split-folder":  # that script finds nothing there; the next year's does
        assert status == 0 and len(figures) == 3 and all(figures.values())
    elif cause:
        assert status == 1 and cause in err and None in figures.values()
        if "wrong-length" not in name and expected:
            assert {key: figures[key] for key in expected} == pytest.approx(expected, abs=1e-9)
    else:
        corrected = figures.pop("task2_jer_corrected", None)
        assert status == 0 and list(figures) == list(expected)
        assert figures == pytest.approx(expected, abs=1e-9)
        if case["edition"] == 2022:
            assert (corrected != figures["task2_jer"]) == case["jer_bug_matters"]
    if "prototext" in case:
        file = "evaluation.txt" if case["edition"] == 2021 else "evaluation.prototext"
        assert (tmp_path / "o" / file).read_text() == case["prototext"]


def test_jer_is_given_with_and_without_the_official_bug():
    assert measures.diarization([[1, 2, 2, 2]], [[1, 1, 1, 1]]) == (0.75, 0.125, 0.375)


def test_documents_without_a_boundary_score_0(tmp_path, capsys):
    truth = write(tmp_path / "t", {"truth-problem-1.json": {"changes": []}})
    solutions = write(tmp_path / "s", {"solution-problem-1.json": {"changes": []}})
    assert evaluate(capsys, truth, solutions)[:2] == (0, {"f1_score": 0})


@pytest.fixture
def corpus(tmp_path):
    other = {"changes": [0], "paragraph-authors": [1, 1]}
    for number in "123":
        write(tmp_path / f"pan22/dataset{number}", {"validation/truth-problem-1.json": TRUTH})
        write(
            tmp_path / f"pan22/dataset{number}",
            {"train/truth-problem-1.json": other, "test/problem-1.txt": ""},
        )
        write(tmp_path / f"out/dataset{number}", {"solution-problem-1.json": TRUTH})
    return tmp_path


def test_of_several_splits_validation_is_scored_and_named(corpus, capsys):
    status, figures, err = evaluate(capsys, corpus / "pan22", corpus / "out")
    assert (status, figures["task1_f1_score"], figures["task2_f1_score"]) == (0, 1, 0.4)
    assert "taking dataset1/validation/ and not dataset1/train/" in err


@pytest.mark.parametrize("truth", ["pan22/dataset3", "pan22/dataset3/validation"])
@pytest.mark.parametrize("solutions", ["out", "out/dataset3", "flat"])
def test_one_subset_alone(corpus, truth, solutions, capsys):
    write(corpus / "flat", {"solution-problem-1.json": TRUTH})
    assert evaluate(capsys, corpus / truth, corpus / solutions)[:2] == (0, {"task3_f1_score": 1})


def test_another_subsets_solutions_are_not_scored(corpus, capsys):
    status, figures, err = evaluate(capsys, corpus / "pan22/dataset3", corpus / "out/dataset1")
    assert (status, figures) == (1, {"task3_f1_score": None}) and "has no solutions" in err


def test_zips_and_files_from_windows(corpus, capsys):
    clean = evaluate(capsys, corpus / "pan22", corpus / "out")[:2]
    solution = corpus / "out/dataset1/solution-problem-1.json"
    solution.with_name("Solution-Problem-1.JSON").write_text(
        json.dumps(TRUTH, indent=1), encoding="utf-8-sig", newline="\r\n"
    )
    solution.unlink()
    zips = [shutil.make_archive(str(corpus / name), "zip", corpus, name) for name in ("pan22", "out")]
    assert evaluate(capsys, *zips)[:2] == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"{", "not valid JSON"),
        (b"[1]", "expected a JSON object"),
        (b"\xff", "not UTF-8"),
        (b'{"changes": null}', "must be a list"),
        (b'{"changes": [1, "0", 0]}', 'only 0 or 1, found "0"'),
        (b'{"changes": [1, 0]}', "has 2 values, but"),
    ],
)
def test_a_bad_solution_costs_only_its_own_figure(corpus, content, cause, capsys):
    (corpus / "out/dataset1/solution-problem-1.json").write_bytes(content)
    status, figures, err = evaluate(capsys, corpus / "pan22", corpus / "out")
    assert (status, figures["task1_f1_score"], figures["task3_f1_score"]) == (1, None, 1)
    assert cause in err and "solution-problem-1.json" in err


def test_a_folder_without_truth_says_what_it_holds(corpus, capsys):
    status, _, err = evaluate(capsys, corpus / "pan22/dataset1/test", corpus / "out")
    assert status == 2 and "truth-problem-*.json" in err and "found only problem-1.txt" in err


def test_evaluate_imports_no_heavy_library():
    code = "import sys, pan_style.commands.evaluate, pan_verify.commands.evaluate; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"keras", "tensorflow", "openvino"} & set(modules.split())
