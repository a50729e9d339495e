"""What texts share is found, and nothing else."""

import random
import re
import unicodedata
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay
from pan_common.text import passages, typography
from pan_common.text.overlap import apart, each_once
from pan_common.text.typography import evenly_spaced, uniform, uniform_lines
from shared_text import QUESTIONS, edited, worksheet
from writers import strangers

WALKING, BREAD, LETTERS = ("\n".join(essay(n)) for n in ("formal-walking", "chatty-bread", "formal-letters"))


def rests(first, second):
    (one,), (other,) = apart([[first], [second]])
    return one, other


def test_a_passage_needs_ten_words_in_any_case_and_punctuation():
    other, ten = (
        "One two three, four five six.\nSeven eight nine ten",
        "“one two three four five six seven eight NINE ten!”",
    )
    found, _ = rests(f"Before {ten} “After.”", other)
    assert (found.text, found.passages) == ("Before “After.”", (ten,))
    assert rests(ten.replace("ten", "tin"), other)[0].passages == ()


def test_accents_ligatures_and_invisible_characters_hide_no_passage():
    plain = "The first officer of the café did not find the fifty forks at all."
    disguised = unicodedata.normalize("NFD", plain).replace("fi", "ﬁ").replace("or", "o\u00adr")
    assert [rest.text for rest in rests(f"{BREAD} {plain}", f"{disguised} {WALKING}")] == [BREAD, WALKING]


def test_texts_that_share_nothing_are_left_as_they_are():
    texts = [WALKING, f" {BREAD}\r\n", LETTERS, *strangers(40), "", "?!"]
    assert [rest.text for rest in each_once(texts)] == texts


@pytest.mark.parametrize("edit", ["insert", "replace", "drop"])
@pytest.mark.parametrize("every", [4, 8, 12])
def test_a_lightly_edited_copy_leaves_nothing_of_either(edit, every):
    assert [(r.text, r.is_copy) for r in rests(WALKING, edited(WALKING, edit, every))] == [("", True)] * 2


def test_an_edited_paragraph_goes_and_its_neighbours_stay():
    taken, *kept = essay("formal-walking")
    own, other = rests(WALKING, f"{BREAD}\n{edited(taken, 'insert', 6)}\n{LETTERS}")
    assert own.text.endswith("\n".join(kept)) and len(own.text) < len("\n".join(kept)) + 20
    assert other.text.startswith(BREAD) and other.text.endswith(LETTERS)
    assert len(other.text) < len(BREAD + LETTERS) + 30


@pytest.mark.parametrize("form", ["{n}. {question}\n{answer}", "{question}\r\n\r\n{answer}"])
@pytest.mark.parametrize("marks", ["?.", "  "])
def test_a_worksheets_questions_go_in_any_order(form, marks):
    questions = [question.translate(str.maketrans("?.", marks)) for question in QUESTIONS]
    first, second = strangers(2)
    found = rests(worksheet(first, form, questions), worksheet(second, form, questions[::-1]))
    assert not any(question.strip() in rest.text for rest in found for question in questions)
    assert all(len(rest.text) > 0.97 * len(own) for rest, own in zip(found, (first, second), strict=True))


def test_a_few_stock_sentences_are_the_writers_own():
    stock = "Yes. I don't know. What do you mean?"
    assert not any(rest.passages for rest in rests(f"{WALKING} {stock}", f"{stock} {BREAD}"))


def test_a_script_without_spaces_is_matched_by_its_characters():
    chance = random.Random(0)
    first, second, copied = (
        "".join(chr(chance.randrange(0x4E00, 0x5200)) for _ in range(300)) for _ in "abc"
    )
    assert [rest.text for rest in rests(first + copied[:15], second + copied[:15])] == [
        first + copied[:15],
        second + copied[:15],
    ]
    touched = "的".join(copied[start : start + 8] for start in range(0, 296, 8))
    assert [rest.text for rest in rests(first + copied[:296], touched + second)] == [first, second]


def test_each_copy_in_a_large_folder_is_traced_to_its_original():
    texts = strangers(300)
    found = each_once([*texts, *(edited(text, "insert", 8) for text in texts[::30])])
    assert [rest.text for rest in found[:300]] == texts
    assert [(rest.is_copy, rest.sources[0]) for rest in found[300:]] == [(True, n) for n in range(0, 300, 30)]


TEXTS = st.lists(st.sampled_from([*QUESTIONS, *essay("chatty-bread")[:2], "\n", "“", "é", "字", "\ud800"]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TEXTS.map(" ".join), TEXTS.map(" ".join))
def test_the_order_of_a_pair_moves_nothing_and_nothing_is_added(first, second):
    found = [rest.text for rest in rests(first, second)]
    assert found == [rest.text for rest in rests(second, first)][::-1]
    for rest, whole in zip(found, (first, second), strict=True):
        letters = iter(whole)
        assert all(letter in letters for letter in "".join(rest.split()))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(TEXTS.map(" ".join), min_size=1, max_size=6), st.sampled_from([1, 500, 10**7]))
def test_an_indexs_own_texts_have_together_the_passages_that_each_has_alone(texts, at_once):
    index = passages.PassageIndex(texts)
    among = [[range(n), range(n + 2, len(texts))][: n % 3 + 1] for n in range(len(texts))]
    with patch.object(passages, "_CHARACTERS_AT_ONCE", at_once):
        together = index.own_passages(among)
    alone = [index.passages_of(text, *own) for text, own in zip(texts, among, strict=True)]
    assert list(map(sorted, together)) == list(map(sorted, alone))


def test_a_passage_does_not_run_from_one_text_into_the_next():
    words = BREAD.split()[:16]
    first, second = " ".join(words[:8]), " ".join(words[8:])
    found = apart([[first], [second], [f"{first} {second}"]])
    assert [rest.text for (rest,) in found[:2]] == [first, second]


SIGNS = st.text("ae-- \n\t\x1c\x1f\xa0\u2028—’'´ﬁα\u0301\u0304\xad\0", max_size=12)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SIGNS, st.integers(385, 400), SIGNS, SIGNS)
def test_typography_is_the_same_in_pieces_as_for_the_whole(before, length, middle, after):
    def spaced(text):
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))

    text = f"{before}{'e' * length}{middle} {after}"
    whole = re.sub("--+", " -- ", typography._APOSTROPHE.sub("'", typography._plain_characters(text)))
    assert uniform_lines(text) == typography._WRAPPED_AT_HYPHEN.sub("-", spaced(whole))
    assert evenly_spaced(middle) == spaced(middle)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ab- \n\r\x1c\u2028—"))
def test_line_ends_are_all_that_uniform_lines_keeps(text):
    assert uniform(text) == uniform(" ".join(text.split()))
    assert uniform_lines(text).split() == uniform(text).split()
