"""The shipped models, through the Python API."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pytest

from essays import essay
from pan_common.io.errors import UsageError
from pan_style import Detector

WALKING, LETTERS, BREAD = map(essay, ("formal-walking", "formal-letters", "chatty-bread"))
TWO_VOICES = WALKING[:4] + BREAD[:4]


@pytest.fixture(scope="module", params=["fast", pytest.param("best", marks=pytest.mark.slow)])
def detector(request):
    return Detector.load(request.param)


def test_finds_a_change_of_voice_and_leaves_one_voice_whole(detector):
    two, short, one = detector.predict(iter([WALKING + BREAD, TWO_VOICES, "\n".join(WALKING)]))
    assert two.authors == (1,) * 6 + (2,) * 7
    assert two.changes == two.single_change == (0,) * 5 + (1,) + (0,) * 6
    assert short.authors == (1, 1, 1, 1, 2, 2, 2, 2)
    assert short.changes == short.single_change == (0, 0, 0, 1, 0, 0, 0)
    assert not one.multi_author


def test_the_other_documents_and_the_normal_form_change_nothing(detector):
    document = [f"{unit} Zoë's café." for unit in TWO_VOICES]
    (alone,) = detector.predict([document])
    decomposed = [unicodedata.normalize("NFD", unit) for unit in document]
    among = detector.predict([LETTERS, decomposed, BREAD + LETTERS])[1]
    assert among.probabilities == pytest.approx(alone.probabilities, abs=0.01)


@pytest.mark.parametrize("count", [0, 1, 2, 32, 33, 70])
def test_every_length_gets_a_consistent_answer(detector, count):
    units = [f"{unit} ({index})" for index, unit in enumerate((WALKING + BREAD) * 9)][:count]
    (analysis,) = detector.predict([units], max_authors=3)
    assert len(analysis.authors) == count
    assert len(analysis.probabilities) == len(analysis.single_change) == max(count - 1, 0)
    assert analysis.changes == tuple(np.diff(analysis.authors) != 0)
    assert sum(analysis.single_change) == (count > 1)
    assert set(analysis.authors) <= {1, 2, 3}


def test_odd_units_get_probabilities(detector):
    (analysis,) = detector.predict([["", " ", "x" * 200_000, "😀", "\ud83d", "[SEP]", WALKING[0]]])
    assert all(0 <= probability <= 1 for probability in analysis.probabilities)


def test_an_unknown_task_is_refused():
    with pytest.raises(UsageError, match=r"easy, medium, hard.*'Hard'"):
        Detector.load("fast").predict([TWO_VOICES], task="Hard")


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        (["one string"], "predict([document, ...])"),
        ([None], "predict([document, ...])"),
        ([[None]], "predict([document, ...])"),
        ([[b"one\ntwo"]], "predict([document, ...])"),
        ([[[None, "text"]]], "predict([document, ...])"),
        ([[{"id": 1, "text": "one\ntwo"}]], "predict([document, ...])"),
        ([{"a.txt": WALKING}], "predict(documents.values())"),
        ([pd.DataFrame({"text": ["one\ntwo"]})], 'predict(frame["text"])'),
        ([[WALKING], "easy"], 'max_authors=5, task="easy"'),
        ([[WALKING], 2.5], "max_authors=5"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_list_of_documents_is_a_type_error_that_shows_the_call(arguments, call):
    with pytest.raises(TypeError, match=re.escape(call)) as caught:
        Detector.load("fast").predict(*arguments)
    assert isinstance(caught.value, UsageError)


def test_a_flat_list_of_paragraphs_gets_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match=re.escape("predict([paragraphs])")) as caught:
        assert len(Detector.load("fast").predict(iter(WALKING))) == len(WALKING)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_real_documents_get_no_warning_even_if_some_have_one_unit():
    documents = ["\n".join(WALKING), "\n".join(BREAD), WALKING[0], WALKING[:1], BREAD[:1]]
    assert [len(a.authors) for a in Detector.load("fast").predict(pd.Series(documents))] == [6, 7, 1, 1, 1]
