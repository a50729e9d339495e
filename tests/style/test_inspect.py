import json

import numpy as np
import pytest

from browser import MARKUP, opened
from essays import EXAMPLES, essay, save_pdf
from pan_common.io import limits
from pan_common.reports.plots import shade_paths
from pan_style import Detector
from pan_style.cli import main
from pan_style.inspection.stretches import Stretch, find_stretches
from pan_style.results import Analysis

MIXED = essay("formal-walking") + essay("chatty-bread")


@pytest.fixture
def inspect(capsys, tmp_path):
    def run(document, *arguments, status=0):
        if isinstance(document, list):
            (tmp_path / "<b>&amp;.txt").write_text("\n\n".join(document), encoding="utf-8")
            document = tmp_path / "<b>&amp;.txt"
        assert main(["inspect", *map(str, (document, *arguments)), "--model", "fast"]) == status
        return capsys.readouterr()

    return run


def spans(answer):
    return [(stretch["author"], stretch["first"], stretch["last"]) for stretch in answer["stretches"]]


def test_stretches_carry_the_probability_of_their_own_boundary():
    analysis = Analysis((0.1, 0.9, 0.6, 0.2), (0, 1, 1, 0), (1, 1, 2, 1, 1), (0, 1, 0, 0))
    stretches = find_stretches(analysis)
    assert stretches == [Stretch(1, 1, 2, None), Stretch(2, 3, 3, 0.9), Stretch(1, 4, 5, 0.6)]
    assert [stretch.doubtful for stretch in stretches] == [False, False, True]


def test_finds_the_change_of_voice_as_the_python_api_does(inspect):
    answer = json.loads(inspect(MIXED, "--json").out)
    (analysis,) = Detector.load("inspector").predict([MIXED])
    assert answer["units"] == MIXED
    assert answer["probabilities"] == pytest.approx(analysis.probabilities)
    assert spans(answer) == [(1, 1, 6), (2, 7, 13)]


def test_finds_three_voices_and_knows_the_first_when_it_returns(inspect):
    answer = json.loads(inspect(EXAMPLES / "three-voices.md", "--json").out)
    assert spans(answer) == [(1, 1, 4), (2, 5, 8), (3, 9, 11), (1, 12, 13)]
    assert answer["authors"] == 3 and set(answer["limits"]) <= {"doubtful"}
    assert all(stretch["probability"] > 0.9 for stretch in answer["stretches"][2:])


@pytest.mark.parametrize("name", ["formal-letters", "formal-walking", "chatty-bread"])
def test_a_short_text_by_one_author_stays_whole_and_is_not_cleared(inspect, name):
    printed = " ".join(inspect(EXAMPLES / f"{name}.txt").out.split())
    assert printed.startswith("No change found") and "found than missed only from about" in printed


def test_sentences(inspect):
    answer = json.loads(
        inspect(["It cost $3.50, e.g. today. Was it dear?", "No."], "--unit", "sentence", "--json").out
    )
    assert answer["units"] == ["It cost $3.50, e.g. today.", "Was it dear?", "No."]
    assert len(answer["probabilities"]) == 2 and "short_units" in answer["limits"]


def test_one_paragraph_is_not_called_one_author(inspect, tmp_path):
    printed = inspect(MIXED[:1], "--report", tmp_path / "r.html").out
    assert printed.startswith("Cannot tell") and "--unit sentence" in printed
    assert "Cannot tell" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_another_language_gets_a_warning(inspect):
    output = inspect(
        ["Polku kulkee kirkolta alas joelle, ja me kävelemme sitä joka aamu yhdessä."] * 5, "--json"
    )
    assert "not in English" in output.err and "not_english" in json.loads(output.out)["limits"]


def test_control_characters_do_not_reach_the_terminal(inspect):
    printed = inspect(["Look \x1b[2J\x07\x9b\u202e here. " + MIXED[0], *MIXED[1:]]).out
    assert "Look [2J here." in printed and printed.replace("\n", "").isprintable()


def test_too_many_units_are_refused(inspect, monkeypatch):
    monkeypatch.setattr(limits, "MAX_INSPECTED_UNITS", 100)
    assert "101 paragraphs are past the limit" in inspect(["Go on."] * 101, status=1).err


def test_a_poem_of_22_000_lines(inspect):
    lines = ["On we go", "By the sea,", "And so home."] * 7334
    assert json.loads(inspect(["\n".join(lines)], "--json").out)["units"] == lines


def test_a_hundred_pages(inspect, tmp_path):
    save_pdf(tmp_path / "thesis.pdf", MIXED * 45, firstLineIndent=24, leading=24)
    answer = json.loads(inspect(tmp_path / "thesis.pdf", "--json", "--report", tmp_path / "r.html").out)
    assert answer["stretches"][-1]["last"] == len(MIXED) * 45
    assert (tmp_path / "r.html").stat().st_size < 700_000


def test_the_map_draws_each_cell_in_its_shade():
    assert shade_paths(np.array([[1, 1], [0, 0.5]])) == [(0.5, "M1 1h1v1h-1z"), (1, "M0 0h2v1h-2z")]


def test_report_in_a_browser(inspect, tmp_path):
    document = [*MIXED, f"{MARKUP} {'w' * 200} is what I typed."]
    answer = json.loads(inspect(document, "--json", "--report", tmp_path / "r.html").out)
    with opened(tmp_path / "r.html") as page:
        text = page.inner_text("main")
        assert all(paragraph in text for paragraph in document)
        assert "<b>&amp;.txt" in text and "not proof" in text
        headings = page.locator(".stretch h3").all_inner_texts()  # authors are not told by colour alone
        assert [int(heading.split()[1]) for heading in headings] == [s["author"] for s in answer["stretches"]]
        assert page.get_by_role("img", name="Probability that the author changes").is_visible()
        assert page.get_by_role("img", name="Similarity").locator("path.shade").count() > 1
