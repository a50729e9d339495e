import csv
import json
import shutil

from browser import opened
from essays import EXAMPLES
from pan_style.cli import main

TRUTH = EXAMPLES.parent / "style"


def solve(folder):
    for truth in TRUTH.glob("*/truth-*.json"):
        (folder / truth.parent.name).mkdir(exist_ok=True)
        shutil.copy(truth, folder / truth.parent.name / truth.name.replace("truth", "solution"))


def evaluate(folder):
    return main(["evaluate", "-t", str(TRUTH), "-p", str(folder), "--report", str(folder / "r.html")])


def test_page_counts_and_names_the_errors(tmp_path):
    solve(tmp_path)
    (tmp_path / "dataset1/solution-problem-2.json").write_text(json.dumps({"changes": [1, 1, 0, 0]}))
    assert evaluate(tmp_path) == 0
    with opened(tmp_path / "r.html") as page:
        assert "found: 2. Missed: 1. Wrongly found: 2. Boundaries rightly left alone: 6." in page.inner_text(
            "main"
        )
        assert page.locator("td").all_inner_texts() == ["2", "1", "2"]
        assert page.get_by_role("img", name="ROC").count() == 3
        assert page.get_by_role("img", name="Reliability").count() == 3


def test_a_subset_with_a_missing_solution_is_not_drawn(tmp_path):
    solve(tmp_path)
    (tmp_path / "dataset3/solution-problem-1.json").unlink()
    assert evaluate(tmp_path) == 1
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "not scored" in page and "<h2>dataset2" in page and "<h2>dataset3" not in page


def test_the_figures_have_a_point_for_each_subset(tmp_path):
    solve(tmp_path)
    assert (
        main(["evaluate", "-t", str(TRUTH), "-p", str(tmp_path), "--figures", str(tmp_path / "drawn")]) == 0
    )
    rows = list(csv.reader((tmp_path / "drawn/roc.csv").read_text(encoding="utf-8-sig").splitlines()))
    points = {name.split()[0]: (float(x), float(y)) for _, name, x, y in rows[1:] if name != "chance"}
    assert points == dict.fromkeys(("dataset1", "dataset2", "dataset3"), (0, 1))
    assert "dataset3" in (tmp_path / "drawn/reliability.svg").read_text(encoding="utf-8")
