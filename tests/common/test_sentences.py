import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.text.sentences import sentences


def test_sentences_survive_abbreviations_and_numbers():
    expected = ["The Dr. on duty paid $3.50 for it, e.g. by card.", "Was that wise?", "It wasn’t."]
    assert sentences(" ".join(expected)) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aA é.?!\"'(”。😀", max_size=80))
def test_splitting_sentences_loses_nothing(text):
    assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    "expected",
    [
        ['"It is late.', "We must go.", 'Come along."', "She rose."],
        ["“Go!” he said.", "“Why?", "It is early.”"],
        ['I don"t know.', "It may rain.", 'I can"t say.'],
        ["The boys' boots were wet.", "So were mine.", "'Tis the girls' turn."],
        ["« Il pleut.", "Restons. »", "Elle rit."],
    ],
)
def test_quotation_marks_and_apostrophes_hide_no_sentence(expected):
    assert sentences(" ".join(expected)) == expected
