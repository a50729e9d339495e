"""--words-only, with the shipped fast model."""

import pickle
import re
from pathlib import Path

import pytest

from essays import essay
from pan_common.embedding.words_only import bare
from pan_verify import UsageError, Verifier
from writers import new_pairs, strangers

WALKING, LETTERS, BREAD = (
    " ".join(essay(name)) for name in ("formal-walking", "formal-letters", "chatty-bread")
)


@pytest.fixture(scope="module")
def verifier():
    return Verifier.load("fast", words_only=True)


def edited(text):
    return re.sub("[,;:]", "!", text).upper()


def test_bare_words():
    assert bare('"Don\'t -- well-known, SIR!"') == "don't well known sir"
    assert bare("山、川。海") == "山川海" and bare("नमस्ते, दुनिया।") == "नमस्ते दुनिया"


def test_an_editor_changes_nothing_and_the_words_still_tell(verifier):
    pairs = [(WALKING, LETTERS), (WALKING, edited(LETTERS)), (edited(WALKING), edited(BREAD))]
    same, same_edited, different = verifier.predict(pairs)
    assert same.probability == pytest.approx(same_edited.probability, abs=1e-6)
    assert same.same_author and same.likelihood_ratio < 10 and not different.same_author
    assert "words_only" in same.limits and verifier.held_out_scores(same.length, same) is None
    assert all(re.fullmatch(r"[a-z' ]+", habit.text) for habit in verifier.habits(WALKING, LETTERS, 200))
    assert pickle.loads(pickle.dumps(verifier)).words_only


def test_it_holds_for_candidates_and_in_a_language_that_the_model_lacks(verifier):
    plain, changed = verifier.attribute([LETTERS, edited(LETTERS)], {"formal": WALKING, "chatty": BREAD})
    assert plain.candidates[0].author == "formal" and "words_only" in plain.limits
    assert plain.none == pytest.approx(changed.none, abs=1e-5)
    ((first, second),), _ = new_pairs(1, "el")
    plain, changed = verifier.predict(
        [(first, second), (first, second.replace(",", "!"))], strangers(10, "el")
    )
    assert plain.judged and plain.probability == pytest.approx(changed.probability, abs=1e-5)


def test_another_network_refuses():
    with pytest.raises(UsageError, match="cannot set punctuation aside"):
        Verifier.load(Path(__file__).parents[1] / "pinned/format-1/verify/profile", "keras", words_only=True)
