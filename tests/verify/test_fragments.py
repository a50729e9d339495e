import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.text.sentences import peng21_fragments
from pan_verify.data.cleaning import clean
from pan_verify.networks.peng21.model import fragment_pairs

seeded = settings(derandomize=True, deadline=None)
PIECES = ["word", "x" * 300, "é" * 600, " ", " ", ". ", "?", '!" ', "\n", "’", "—", "<nl>"]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join))
def test_fragments_fit_and_lose_only_spaces(text):
    pieces = list(peng21_fragments(clean(text)))
    assert all(0 < len(piece) <= 510 for piece in pieces)
    assert "".join(pieces).replace(" ", "") == clean(text).replace(" ", "")


@seeded
@given(st.text(st.characters(max_codepoint=0x24FF, exclude_categories=["Mn", "Mc", "Me"])))
def test_the_normal_form_changes_nothing(text):
    assert clean(unicodedata.normalize("NFD", text)) == clean(unicodedata.normalize("NFC", text))


def test_fragments_end_with_sentences_and_a_short_text_starts_over():
    sentences = [f"{letter * 199}." for letter in "abcde"]
    pieces = [" ".join(sentences[:2]), " ".join(sentences[2:4]), sentences[4]]
    assert fragment_pairs(" ".join(sentences), "Short.", 30) == [(piece, "Short.") for piece in pieces] * 10


def test_markup_of_pan_2022_is_not_text():
    assert clean("Dear <addr1_FN>,<nl>so 2 < 3<new>Bye") == "Dear , so 2 < 3 Bye"
