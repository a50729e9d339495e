"""The whole-array steps give what the plain definitions do, since stored models hold those hashes."""

import re
import unicodedata
import zlib

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.embedding.vocabulary import VIEWS, Vocabulary
from pan_common.text import language
from pan_common.text.code_set import CodeSet
from pan_common.text.memo import Memo
from pan_common.text.ngrams import ngram_hashes, tokens_of
from pan_common.text.prose import is_prose
from pan_common.text.tokens import Tokens

seeded = settings(max_examples=300, derandomize=True, deadline=None)

PIECES = [*"aZs9_''   .,\n\x1c\0", "the", "The", "ing", "ed", "ly", "'s", "x" * 12, "y" * 31, " " * 40]
BEYOND_ASCII = [*"éÉßİΣ²’—\xa0\u2003\u0301\ud800😀"]
OTHER_SCRIPTS = [*"字のカक"]
PLAIN = "It was the best of times. " * 40  # enough ASCII for the arrays to be used


def made_of(pieces):
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


TEXTS = st.one_of(*map(made_of, (PIECES, PIECES + BEYOND_ASCII, PIECES + OTHER_SCRIPTS)), st.text())
CODES = st.integers(1, 2**64 - 1)


@seeded
@given(TEXTS, TEXTS, TEXTS)
def test_tokens_have_the_codes_that_they_have_one_by_one(first, second, third):
    texts = [first, PLAIN + second, third]
    tokens, edges = Tokens.of(texts)
    by_text = list(map(tokens_of, texts))
    expected = Tokens.one_by_one(token for own in by_text for token in own)
    assert [own.tolist() for own in tokens] == [own.tolist() for own in expected]
    assert edges == np.cumsum([0, *map(len, by_text)]).tolist()


@seeded
@given(st.lists(CODES, max_size=14), st.integers(1, 10))
def test_a_hash_rotates_and_multiplies(codes, size):
    def plain(run):
        found, multiplier = size, 0x9E3779B97F4A7C15
        for code in run:
            found = (((found << 7 | found >> 57) * multiplier) ^ code) * multiplier % 2**64
        return found

    runs = [codes[start : start + size] for start in range(len(codes) - size + 1)]
    assert ngram_hashes(np.array(codes, np.uint64), size).tolist() == list(map(plain, runs))


@seeded
@given(st.lists(CODES, unique=True), st.lists(CODES))
def test_a_set_finds_its_codes_and_no_others(codes, others):
    asked = others + codes + [code ^ 1 << 63 or 1 for code in codes]
    found = CodeSet(np.array(codes, np.uint64)).places(np.array(asked, np.uint64))
    assert found.tolist() == [codes.index(code) + 1 if code in codes else 0 for code in asked]


VOCABULARY = Vocabulary.fit([PLAIN, " ".join(PIECES)], np.ones(2), 300)


@seeded
@given(st.lists(TEXTS | st.just(PLAIN), max_size=5))
def test_texts_are_counted_together_as_they_are_alone(texts):
    def listed(tally):
        assert len(tally.columns) == len(VIEWS)
        return [own.tolist() for own in (*tally.columns, *tally.rare_words)], tally.length

    assert list(map(listed, VOCABULARY.tallies(texts))) == [listed(VOCABULARY.tally(text)) for text in texts]


def test_a_memo_asks_once_for_each_text_and_forgets_the_least_recent():
    memo, asked = Memo(2), []

    def find(texts):
        asked.extend(texts)
        return map(str.upper, texts)

    for texts in ("aba", "a", "c", "ab\ud800"):
        assert memo.of_each(list(texts), find) == list(texts.upper())
    assert asked == [*"abcb\ud800"]


@seeded
@given(TEXTS)
def test_english_words_are_runs_of_up_to_twelve_letters(text):
    words = re.findall(r"[^\W\d_]{1,12}", text.lower())
    assert language._english_words(text) == (sum(word in language._ENGLISH for word in words), len(words))


@seeded
@given(
    st.lists(st.sampled_from(["abcdefghij ", "abcdéfgh字\u0301, ", "a1b2 c.", "a"]), min_size=1), st.randoms()
)
def test_prose_is_letters_that_do_not_compress_in_most_samples(alphabets, chance):
    def passes(sample):
        letters = sum(unicodedata.category(sign)[0] in "LM" for sign in sample)
        is_varied = len(zlib.compress(sample.encode())) >= 0.3 * len(sample)
        return letters >= 0.75 * len(sample.replace(" ", "")) and is_varied

    draw = np.random.default_rng(chance.getrandbits(32)).choice
    text = "".join("".join(draw(list(alphabet), 700)) for alphabet in alphabets[:8])
    starts = [max(len(text) - 1500, 0) * n // 2 for n in range(3)]
    assert is_prose(text) == (sum(passes(text[start : start + 1500]) for start in starts) >= 2)
