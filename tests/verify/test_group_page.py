"""The page of group --report."""

import math
from dataclasses import replace

import numpy as np
import pytest
from lxml import html
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import cdist, squareform

from browser import MARKUP, opened
from made_up_results import grouping
from pan_verify.collection_results import Link
from pan_verify.reports.grouping import write_report
from pan_verify.reports.pictures.selection import MOST_DRAWN, select
from pan_verify.reports.pictures.text_map import text_map

BOXES = "all => all.map(one => one.getBoundingClientRect().toJSON())"


@pytest.fixture
def report(tmp_path):
    def written(found):
        write_report(tmp_path / "r.html", found, "best", {})
        return html.fromstring((tmp_path / "r.html").read_text(encoding="utf-8")).find(".//main")

    return written


def selection(found):
    return select(found, {text: number for number, group in enumerate(found.groups, 1) for text in group})


def overlaps(boxes):
    left, right, top, bottom = (
        np.array([box[side] for box in boxes]) for side in ("left", "right", "top", "bottom")
    )
    before = (left[:, None] < right - 0.5) & (top[:, None] < bottom - 0.5)
    return int(np.triu(before & before.T, 1).sum())


def test_ten_texts_in_a_browser(tmp_path):
    names = [f'"{MARKUP}', "w" * 200 + ".txt"]
    found = replace(grouping([4, 2, 2, 1, 1], names, unjudged=1, spread=1), limits={"copies": MARKUP})
    write_report(tmp_path / "r.html", found, "best", {"unread": "x.doc could not be read."})
    with opened(tmp_path / "r.html") as page:
        assert page.inner_text("h1") == "3 groups, and 2 texts on their own"
        assert all(said in page.inner_text(".notice") for said in ("not proof", MARKUP, "x.doc"))
        assert "Among 45 pairs" in page.inner_text("main") and "Distances are rough" in page.inner_text(
            ".map"
        )
        assert page.locator(".members").last.inner_text() == found.names[-1]
        order = page.locator(".tree .name").all_inner_texts()
        assert sorted(order) == sorted(found.names[:10])
        for others in (".down .name", ".across .name", ".point .name"):
            assert page.locator(others).all_inner_texts() == order
        assert overlaps(page.eval_on_selector_all(".point, .point .name", BOXES)) == 0

        (cut,) = page.eval_on_selector_all("path.cut", BOXES)
        within = page.eval_on_selector_all(".branch:not(.alone)", BOXES)
        (between,) = page.eval_on_selector_all(".branch.alone", BOXES)
        assert len(within) == 3 and max(box["right"] for box in within) < cut["left"] < between["right"]

        shaded = page.eval_on_selector_all(
            ".shade", "all => [1.5, 9.5].map(x => all.some(one => one.isPointInFill(new DOMPoint(x, 0.5))))"
        )
        assert shaded == [True, False]  # the first text with one of its group, and with a stranger


def test_five_hundred_texts_in_a_browser(tmp_path):
    found = grouping([25] + [4] * 50 + [2] * 90 + [1] * 95)
    write_report(tmp_path / "r.html", found, "best", {})
    assert (tmp_path / "r.html").stat().st_size < 2_000_000
    with opened(tmp_path / "r.html") as page:
        leaves, points = (page.eval_on_selector_all(each, BOXES) for each in (".tree .name", ".point"))
        assert len(leaves) == len(points) == 500 and overlaps(leaves) == overlaps(points) == 0
        page.check("#whole")
        assert page.locator(".branches").bounding_box()["height"] < 1_000

        assert not page.is_visible("#point-321 .name")
        page.click("a[href='#point-321']")
        assert page.is_visible("#point-321 .name") and page.inner_text("#point-321 .name") == "essay-321.txt"

        assert page.locator(".cells").bounding_box()["width"] < 360
        page.check("#enlarge")
        page.click("a[href='#cell-400']")
        name, cell = (page.locator(each).bounding_box() for each in ("a[href='#cell-400']", "#cell-400"))
        assert name["y"] == pytest.approx(cell["y"], abs=1)
        assert 0 <= name["x"] < name["x"] + name["width"] <= cell["x"] < 340
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    ("sizes", "unjudged", "headline", "pictures"),
    [
        ([], 2, "Too few texts to group", 0),
        ([1], 0, "Too few texts to group", 0),
        ([1], 2, "Too few texts to group", 0),
        ([2], 0, "1 group", 2),
        ([1, 1, 1], 0, "No two texts were grouped", 3),
        ([2, 1], 1, "1 group, and 1 text on its own", 3),
        ([21], 0, "1 group", 3),
    ],
)
def test_very_few_texts_or_all_equally_alike(report, sizes, unjudged, headline, pictures):
    found = grouping(sizes, unjudged=unjudged, spread=0)
    page = report(found)
    assert page.findtext(".//h1") == headline and len(page.findall(".//figure")) == pictures
    assert sorted(page.xpath("//ul[@class='members']//bdi/text()")) == sorted(found.names)
    assert "nan" not in html.tostring(page, encoding="unicode")


def test_pairs_are_never_certain(report):
    links = Link(0, 1, 16, 1.0), Link(0, 2, math.log(123), 0.5), Link(1, 2, -1, 0.0)
    page = report(replace(grouping([3]), links=links))
    assert [cell.text_content() for cell in page.xpath("//table[@class='pairs']//td[@class='number']")] == [
        *("at least 1,000 to 1 for one author", ">0.99"),
        *("120 to 1 for one author", "0.50"),
        *("2.7 to 1 for different authors", "<0.01"),
    ]


def test_a_pair_that_was_not_compared_is_not_shaded_as_evidence(report):
    found = grouping([1, 1, 1], spread=0)
    found.log_likelihood_ratios[[0, 1], [1, 0]] = 0
    page = report(found)
    assert page.xpath("//div[@class='cells']//path/@class") == ["shade uncompared"]


def test_a_large_collection_is_drawn_in_part(report):
    # Deeper than Python's recursion limit: each text joins all those before it.
    found = grouping([700] + [2] * 400, spread=0)
    count = len(found.names)
    chain = [[count + step - 1 if step else 0, step + 1, step / 50, step + 2] for step in range(count - 1)]
    page = report(replace(found, tree=np.array(chain)))
    assert len(page.xpath("//div[contains(@class, 'point')]")) == MOST_DRAWN
    assert f"show {MOST_DRAWN} of the 1,500 texts" in page.text_content()
    assert "at most 20 of any one" in page.text_content()
    assert len(page.xpath("//ul[@class='members']/li")) == count


def test_the_part_of_the_tree_that_is_drawn_keeps_its_heights():
    found = grouping([3] * 250)
    drawn = selection(found)
    heights = squareform(cophenet(found.tree))[np.ix_(drawn.texts, drawn.texts)]
    below = [[row] for row in range(len(drawn.texts))]
    for upper, lower, height, _ in drawn.joins:
        assert (heights[np.ix_(below[upper], below[lower])] == height).all()
        below.append(below[upper] + below[lower])
    assert below[-1] == list(range(len(drawn.texts))) and len(drawn.texts) < 750


@pytest.mark.parametrize("writers", [4, 30])
def test_the_map_keeps_groups_together_and_is_the_same_each_time(writers):
    drawn = selection(grouping([3] * writers))
    points = text_map(drawn).points
    apart = cdist(points, points)
    np.fill_diagonal(apart, np.inf)
    numbers = np.array(drawn.numbers)
    assert (numbers[apart.argmin(axis=1)] == numbers).mean() > 0.9
    assert text_map(drawn).points == points
