"""The shipped models, through the Python API."""

import unicodedata

import numpy as np
import pytest

from essays import essay
from pan_common.errors import UsageError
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
    assert short.single_change == (0, 0, 0, 1, 0, 0, 0)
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


@pytest.mark.parametrize("documents", ["one string", [[None, "text"]]])
def test_what_is_no_list_of_documents_is_refused(documents):
    with pytest.raises(UsageError):
        Detector.load("fast").predict(documents)
