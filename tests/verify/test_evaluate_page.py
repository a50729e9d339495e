import json

import numpy as np
import pytest

from browser import MARKUP, opened
from pan_verify.cli import main
from pan_verify.evaluation.measures import auc
from pan_verify.reports.evaluation import reliability, roc_points


def evaluate(folder, rows, report="r.html"):
    for name, key, column in (("truth", "same", 1), ("answers", "value", 2)):
        lines = (json.dumps({"id": row[0], key: row[column]}) + "\n" for row in rows)
        (folder / f"{name}.jsonl").write_text("".join(lines))
    return main(["evaluate", "-i", str(folder), "-a", str(folder), "--report", str(folder / report)])


def test_the_area_under_the_drawn_curve_is_the_auc():
    random = np.random.default_rng(0)
    same = random.random(300) < 0.5
    answers = np.round(0.7 * random.random(300) + 0.3 * same, 1)
    x, y = zip(*roc_points(same, answers), strict=True)
    assert np.trapezoid(y, x) == pytest.approx(auc(same, answers))


def test_reliability_groups_answers_in_tenths():
    bins = reliability(np.array([False, True, False]), np.array([0.0, 1.0, 0.9]))
    assert bins == [((0, 0), 1), ((0.95, 0.5), 2)]


def test_page_gives_cllr_and_the_worst_errors_first(tmp_path):
    rows = [("right", True, 1.0), ("bad", False, 0.75), (MARKUP, False, 0.875), (7, True, 0.25)]
    assert evaluate(tmp_path, rows) == 0
    with opened(tmp_path / "r.html") as page:
        assert page.locator("td bdi").all_inner_texts() == [MARKUP, "bad", "7"]
        assert page.inner_text("dt:text('Cllr') + dd") == "1.750"  # ((0 + 2) / 2 + (2 + 3) / 2) / 2 bits
        assert page.get_by_role("img", name="ROC").is_visible()
        assert page.get_by_role("img", name="Reliability").is_visible()


def test_truth_of_one_class_has_no_curve(tmp_path):
    assert evaluate(tmp_path, [("a", True, 0.9), ("b", True, 0.2)]) == 0
    assert "no ROC curve" in (tmp_path / "r.html").read_text(encoding="utf-8")
