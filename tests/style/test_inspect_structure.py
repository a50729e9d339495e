"""Asides and places in inspect's answer."""

import json

import pytest

from browser import MARKUP, opened
from pan_style.cli import main
from theses import BREAD, POEM, QUOTATION, SECOND, THANKS, WALKING, saved, thesis


@pytest.fixture
def inspect(capsys, tmp_path):
    def run(name, parts, *arguments):
        path = saved(tmp_path / name, parts)
        assert main(["inspect", *map(str, (path, *arguments)), "--model", "fast"]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("unit", ["paragraph", "sentence"])
def test_asides_keep_their_numbers_and_sway_nothing(inspect, unit):
    parts = thesis(BREAD)
    answer = json.loads(inspect("a.md", parts, "--json", "--unit", unit))
    bare = json.loads(inspect("b.md", [part for part in parts if not part[0]], "--json", "--unit", unit))
    assert len(answer["units"]) == len(answer["asides"]) == len(answer["probabilities"]) + 1
    judged = [index for index, aside in enumerate(answer["asides"]) if not aside]
    assert [answer["units"][index] for index in judged] == bare["units"]
    assert [answer["probabilities"][i - 1] for i in judged[1:]] == pytest.approx(bare["probabilities"])
    assert not any(p for p, aside in zip(answer["probabilities"], answer["asides"][1:], strict=True) if aside)
    starts = [stretch["first"] - 1 for stretch in answer["stretches"][1:]]
    assert starts == [judged[stretch["first"] - 1] for stretch in bare["stretches"][1:]] != []


def test_stretches_are_located_by_page_and_heading(inspect):
    answer = json.loads(inspect("a.pdf", thesis(BREAD), "--json"))
    places = [(stretch["page"], stretch["heading"]) for stretch in answer["stretches"]]
    assert places == [(1, "Acknowledgements"), (4, SECOND)]
    printed = " ".join(inspect("a.pdf", thesis(BREAD)).split())
    assert f'(page 4, under "{SECOND}")' in printed and "quotation (7); verse (9-12)" in printed
    assert "no clearance" not in printed


def test_one_author_is_no_clearance(inspect, tmp_path):
    parts = [(None, paragraph) for paragraph in WALKING]
    answer = json.loads(inspect("a.txt", parts, "--json", "--report", tmp_path / "r.html"))
    assert answer["stretches"] == [
        {"author": 1, "first": 1, "last": 6, "probability": None, "page": None, "heading": None}
    ]
    assert "no clearance" in answer["limits"]["no_clearance"] and "no clearance" in inspect("a.txt", parts)
    assert "no clearance" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_one_paragraph_among_asides_is_not_called_one_author(inspect, tmp_path):
    parts = [(None, WALKING[0]), ("quotation", QUOTATION)]
    printed = inspect("a.md", parts, "--report", tmp_path / "r.html")
    assert printed.startswith("Cannot tell from 1 paragraph") and "no clearance" not in printed


def test_the_report_sets_asides_apart_and_a_heading_stays_text(inspect, tmp_path):
    heading = MARKUP[:53]
    parts = [(kind, heading if text == SECOND else text) for kind, text in thesis(BREAD)]
    assert heading in inspect("a.html", parts, "--report", tmp_path / "r.html")
    with opened(tmp_path / "r.html") as page:
        shown = page.locator(".aside").all_inner_texts()
        kinds = ["Acknowledgements", "Epigraph", "Quotation", "Verse", "Caption", "Formula"]
        assert [text.partition(",")[0] for text in shown] == kinds
        assert THANKS[1] in shown[0] and POEM[3] in shown[3]
        assert page.locator(".place").last.inner_text() == f'under "{heading}"'
