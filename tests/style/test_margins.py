"""What an editor or a checkout does to all lines alike moves no answer."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay
from pan_style import Analysis, Detector
from pan_style.data.corpora import labelled_documents
from pan_style.data.margins import without_margins
from pan_style.data.problems import find_problems

WALKING, BREAD = essay("formal-walking"), essay("chatty-bread")
DOCUMENT = WALKING[:3] + [f"{unit} " for unit in BREAD[:3]]
SPACING = st.text(" \t\xa0\u3000", max_size=3)


@st.composite
def saved(draw, units):
    """The units as one text, after an editor or two."""
    indent, tail = draw(SPACING), draw(SPACING)
    end = draw(st.sampled_from([f"{tail}\n", f"{tail}\r\n", f"\r{tail}\n", f"{tail}\r\r\n"]))
    between = (end + indent) * draw(st.integers(1, 3))
    start = draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from([indent, between]))
    return start + between.join(units) + draw(st.sampled_from([tail, end, between]))


@pytest.fixture(scope="module")
def detector():
    return Detector.load("fast")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.builds("{}a  b{}".format, SPACING, SPACING), min_size=1, max_size=5), st.data())
def test_prediction_and_training_read_the_same_however_a_file_is_saved(tmp_path_factory, units, data):
    folder = tmp_path_factory.mktemp("in")
    (folder / "problem-1.txt").write_bytes(data.draw(saved(units)).encode())
    (folder / "truth-problem-1.json").write_text(json.dumps({"changes": [0] * (len(units) - 1)}))
    read = find_problems(folder)[0].read_units()
    assert read == labelled_documents(folder)[0].units == without_margins(units) == without_margins(read)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(saved(DOCUMENT))
def test_the_api_answers_the_same_however_a_text_is_saved(detector, text):
    lines = [f"{line}\n" for line in text.split("\n") if line.lstrip("\ufeff").strip()]
    plain, *others = detector.predict([DOCUMENT, text, lines], task="dataset2")
    assert others == [plain, plain]
    assert np.array_equal(detector.similarity(text), detector.similarity(DOCUMENT))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds("{}a{}".format, SPACING, SPACING), min_size=1, max_size=3), SPACING, SPACING)
def test_a_margin_may_spare_the_two_ends_of_a_document(inner, indent, tail):
    units = ["first", *inner, "last"]
    assert without_margins(f"{tail}\n{indent}".join(units).split("\n")) == units


@pytest.mark.parametrize("units", [[" a", "b", "c "], ["a ", "b"], ["a", " b"], ["a ", "b", "c "]])
def test_spacing_at_the_two_ends_or_on_one_line_of_two_is_no_margin(units):
    assert without_margins(units) == units


def test_spacing_that_differs_between_lines_stays_evidence(detector):
    assert without_margins([" a  ", "   b ", " c\t ", " d "]) == ["a ", "  b", "c\t", "d"]
    spaced, trimmed = detector.predict([DOCUMENT, [unit.strip() for unit in DOCUMENT]])
    assert spaced.probabilities != trimmed.probabilities


@pytest.mark.parametrize("max_authors", [5, None])
def test_blank_units_keep_their_places_and_move_nothing(detector, max_authors):
    lines = [" ", *(line for unit in DOCUMENT for line in (unit, "\r\n"))]
    plain, spread, lone = detector.predict([DOCUMENT, lines, ["", "One.", ""]], max_authors)
    for key in ("probabilities", "changes", "single_change"):
        assert getattr(spread, key) == (0, *(v for value in getattr(plain, key) for v in (0, value)), 0)
    assert spread.authors == (*plain.authors[:1], *np.repeat(plain.authors, 2))
    assert lone.changes == Analysis.one_author(3).changes
    assert np.array_equal(detector.similarity(lines)[1::2, 1::2], detector.similarity(DOCUMENT))
    assert detector.similarity(["", " "]).tolist() == [[1, 1], [1, 1]]
