"""The page of attribute --report."""

import re
from dataclasses import replace

import pytest
from lxml import html

from browser import MARKUP, opened
from made_up_results import attributions
from pan_common.text.concordance import InContext
from pan_verify.collection_results import NAMED_FROM, Attribution, Candidate, Contrast, LeftOut, SelfTest
from pan_verify.reports.attribution import habits_wanted, write_report

SELF_TEST = SelfTest(
    (
        LeftOut("a1", 8_000, "Ann", "Ann", "Ann", None),
        LeftOut("a2", 9_000, "Ann", "Ann", None, "Bob"),
        LeftOut("b1", 9_000, "Bob", "Ann", "Ann", "Ann"),
        LeftOut("b2", 12_000, "Bob", "Bob", "Bob", None),
    )
)


def text(name, ann, bob, **fields):
    ranked = (Candidate("Ann", ann), Candidate("Bob", bob))
    return Attribution(name, ranked, 1 - ann - bob, "Ann" if ann >= NAMED_FROM else None, 3_000, **fields)


@pytest.fixture
def report(tmp_path):
    def written(*texts, closed=False, notes=()):
        write_report(tmp_path / "r.html", texts, "best", closed, dict(notes))
        return html.fromstring((tmp_path / "r.html").read_text(encoding="utf-8")).find(".//main")

    return written


def rows(page, kind):
    found = page.xpath(f"//table[@class='{kind}' or @id='{kind}']//tr[td]")
    return [[" ".join(cell.text_content().split()) for cell in row] for row in found]


def test_one_text_in_a_browser(tmp_path):
    author = MARKUP + "w" * 200
    habits = (
        Contrast("words", "upon", 0.02, (3, 2.5, 0.004), (InContext("Once ", "upon", " <i>a"), None, None)),
        Contrast("characters", " <b>", -0.01, (1, 0, 2)),
    )
    found = Attribution(
        "<i>&amp;.txt",
        (Candidate(author, 1.0), Candidate("Bob", 1e-30)),
        0.0,
        author,
        3_000,
        limits={"short": MARKUP},
        shared_with=(MARKUP,),
        habits=habits,
        self_test=SelfTest((*SELF_TEST.texts, LeftOut(MARKUP, 900, author, "Bob", None, None))),
    )
    write_report(tmp_path / "r.html", [found], "best", False, {"unread": "x.doc could not be read."})
    with opened(tmp_path / "r.html") as page:
        assert page.inner_text("h1") == f"Attributed to {author}"
        assert "<i>&amp;.txt" in page.title() and page.locator("main i, main b:not(.passage b)").count() == 0
        assert all(said in page.inner_text(".notice") for said in ("not proof", MARKUP, "x.doc"))
        assert page.locator(".ranking .bar").all_inner_texts() == [">0.99", "<0.01", "<0.01"]
        evidence = " ".join(page.inner_text(".habits").split())
        assert (
            "upon 3.0 2.5 0.004 This text: Once upon <i>a Towards Bob ␣<b> characters 1.0 0 2.0" in evidence
        )
        assert page.locator("#overview").count() == 0


def test_a_thousand_texts_in_a_browser(tmp_path):
    texts = attributions(1_000, 200, habits_wanted(1_000))
    write_report(tmp_path / "r.html", texts, "fast", False, {})
    assert (tmp_path / "r.html").stat().st_size < 2_500_000
    with opened(tmp_path / "r.html") as page:
        assert page.evaluate("document.documentElement.scrollHeight") < 6_000
        assert not page.is_visible("#text-700")
        page.click("#overview a[href='#text-700']")
        ranking = page.inner_text("#text-700")
        assert texts[699].candidates[0].author in ranking and "The other 195 together" in ranking
        assert "To see the habits" in page.inner_text("main")


def test_each_kind_of_answer(report):
    page = report(
        text("named", 0.97, 0.01),
        text("nearly", NAMED_FROM - 0.001, 0.01),
        text("stranger", 0.2, 0.1),
        text("empty", 0.3, 0.3, judged=False),
    )
    assert page.findtext(".//h1") == "1 of 4 texts attributed to Ann"
    assert [row[:3] for row in rows(page, "overview")] == [
        ["named", "Ann", "Ann 0.97"],
        ["nearly", "Cannot tell", f"Ann <{NAMED_FROM:.2f}"],
        ["stranger", "None of these", "Ann 0.20"],
        ["empty", "Cannot tell", "not compared"],
    ]
    assert rows(page, "ranking")[-3:] == [["None of these", "0.70"], ["Ann", "0.20"], ["Bob", "0.10"]]
    assert "needs a candidate with two known texts" in page.text_content()


def test_a_closed_set_never_offers_none(report):
    page = report(*attributions(12, 3, 4, closed=True), closed=True)
    assert len(rows(page, "ranking")) == 36
    assert not re.search("none of these|taken away|absent", page.text_content(), re.IGNORECASE)


def test_every_candidate_is_ranked_while_there_is_room(report):
    (found,) = attributions(1, 20)
    page = report(replace(found, candidates=(*found.candidates, Candidate("Jean", 0))))
    assert len(rows(page, "ranking")) == 21
    assert "Could not be compared with it: Jean." in page.text_content()


def test_a_limit_of_all_texts_is_said_once(report):
    page = report(
        text("a", 0.95, 0.01, limits={"kind": "Unfamiliar.", "short": "Only 900."}),
        text("b", 0.95, 0.01, limits={"kind": "Unfamiliar.", "short": "Only 800."}),
    )
    assert page.xpath("//div[@class='notice']//li/text()") == ["Unfamiliar."]
    assert page.xpath("//section//li/text()") == ["Only 900.", "Only 800."]


def test_the_self_test_is_counted_up(report):
    page = report(text("a", 0.95, 0.01, self_test=SELF_TEST), text("b", 0.5, 0.4, self_test=SELF_TEST))
    assert [row[2] for row in rows(page, "outcomes")] == ["3 of 4", "2 of 4", "1 of 4", "1 of 4", "2 of 4"]
    assert rows(page, "by-candidate") == [
        ["Bob", "1 of 2", "1", "1", "0", "1"],
        ["Ann", "2 of 2", "1", "0", "1", "1"],
    ]
    assert rows(page, "confusions") == [["Bob", "Ann", "1", "1", "b1"]]
    assert "expect more errors" in page.text_content()


def test_each_language_has_its_self_test(report):
    french = SelfTest(SELF_TEST.texts[:2])
    page = report(text("letter", 0.95, 0.01, self_test=SELF_TEST), text("lettre", 0.5, 0.4, self_test=french))
    assert [row[2] for row in rows(page, "outcomes")][::5] == ["3 of 4", "2 of 2"]
    assert "In the language of lettre" in page.text_content()
    assert "No text was left out for Bob." in page.text_content()
