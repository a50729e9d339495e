"""pan-verify evaluate against the official evaluator's figures."""

import json
import math
import tarfile
from pathlib import Path

import pytest

from pan_verify.cli import main
from pan_verify.evaluation import measures
from pan_verify.evaluation.scoring import score_files

SHARED = Path(__file__).parents[3] / "shared"
GOLDEN = SHARED / "golden/verify.json"
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared is absent"))
CASES = {case["name"]: case for case in json.loads(GOLDEN.read_text())["cases"]} if GOLDEN.exists() else {}

REFUSED = {
    "unknown-id": "is not in the truth",
    "out-of-range": "must be a number from 0 to 1",
    "null-value": "found null",
}
WARNED = {
    "only-different-all-correct": "f_05_u and F1 are undefined",
    "list-values-with-missing": "have no answer",
    "missing-answers": "have no answer",
    "duplicate-id": "the last answer counts",
    "single-pair": "auc is undefined",
    "all-abstain": "F1 is undefined",
}


def evaluate(capsys, truth, answers, *flags):
    status = main(["evaluate", "-i", truth, "-a", answers, *flags])
    out, err = capsys.readouterr()
    return status, json.loads(out) if out else None, err


@pytest.mark.parametrize("name", CASES or [ABSENT])
def test_golden_case(name, tmp_path, capsys):
    case = CASES[name]
    for kind in ("truth", "answers"):
        (tmp_path / f"{kind}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in case[kind]))
    status, figures, err = evaluate(capsys, tmp_path, tmp_path, "-o", tmp_path / "out")
    if name in REFUSED:
        assert (status, figures) == (1, None) and REFUSED[name] in err and "answers.jsonl, line" in err
        assert not (tmp_path / "out").exists()
        return
    assert status == 0 and json.loads((tmp_path / "out/out.json").read_text()) == figures
    if name in WARNED:
        assert WARNED[name] in err
    if case["expected"]:
        scored = score_files(tmp_path, tmp_path)
        assert figures == case["expected"]
        assert measures.score(scored.truth, scored.values) == pytest.approx(case["unrounded"], abs=1e-9)
    if "prototext" in case:
        assert (tmp_path / "out/evaluation.prototext").read_text() == case["prototext"]


@pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")
def test_three_pan20_submissions(tmp_path):
    with tarfile.open(SHARED / "data/verify-pan20-answers.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    expected = next(tmp_path.rglob("expected.json"))
    systems = json.loads(expected.read_text())["systems"]
    assert len(systems) == 3
    for name, official in systems.items():
        scored = score_files(expected.parent, expected.parent / name)
        assert scored.figures == official["expected"]
        assert measures.score(scored.truth, scored.values) == pytest.approx(official["unrounded"], abs=1e-9)


def test_measures_by_their_definitions():
    figures = measures.score([True, True, False, False], [0.9, 0.5, 0.6, 0.2])
    expected = {"auc": 0.75, "c@1": 0.625, "f_05_u": 0.5, "F1": 2 / 3, "brier": 0.835}
    assert figures == pytest.approx(expected | {"overall": sum(expected.values()) / 5})


def test_cllr_weighs_both_classes_alike():
    assert measures.cllr([True, False, False, False], [0.25, 0.5, 0.5, 0.5]) == 1.5
    assert measures.cllr([True, False], [1, 0]) == 0
    assert math.isnan(measures.cllr([True], [0.9]))


@pytest.mark.parametrize(
    "answers",
    [
        "EN01 0.9\nEN02 0.1\nEN03 0.5\n",
        "\ufeffEN01\t0.9\r\n\r\nEN02 0.1",
        "EN01 Y\nEN02 N\nEN03 -\n",
        "EN01 Y 0.90\nEN02 N 0.80\nEN03 - 0.70\n",
    ],
)
def test_pan13_to_15_answers(answers, tmp_path, capsys):
    (tmp_path / "truth.txt").write_text("\ufeffEN01 Y\r\nEN02 N\r\n\r\nEN03 Y\r\nGR01 N\r\n")
    (tmp_path / "answers.txt").write_text(answers)
    for name in ("EN01", "EN02", "EN03"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "unknown.txt").write_text("text")
    status, figures, err = evaluate(capsys, tmp_path, tmp_path)
    assert (status, figures["c@1"], figures["auc_times_c@1"], figures["pan13_f1"]) == (0, 0.889, 0.889, 0.8)
    assert "no folder beside it: GR01" in err


def test_lone_carriage_returns_do_not_merge_ids(tmp_path, capsys):
    (tmp_path / "truth.txt").write_bytes(b"EN01 Y\rEN02 N\r")
    status, _, err = evaluate(capsys, tmp_path, tmp_path)
    assert status == 2 and "carriage return alone" in err


@pytest.mark.parametrize(
    ("truth", "answer", "cause"),
    [
        ('{"id": 1, "same": true}', '{"id": "1", "value": 1}', 'the id "1" is not in the truth, which has 1'),
        ('{"id": 1, "same": "false"}', '{"id": 1, "value": 1}', '"same" must be true or false'),
        ('{"id": 1, "same": true}', '{"id": 1, "value": NaN}', "from 0 to 1, found NaN"),
        ('{"id": 1, "same": true}\n{"id": 1, "same": false}', "", "line 2: the id 1 came before"),
        ("", "", "is empty"),
    ],
)
def test_unusable_files_are_explained(truth, answer, cause, tmp_path, capsys):
    (tmp_path / "truth.jsonl").write_text(truth)
    (tmp_path / "answers.jsonl").write_text(answer)
    status, figures, err = evaluate(capsys, tmp_path, tmp_path)
    assert (status, figures) == (2, None) and cause in err
