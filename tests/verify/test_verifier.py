"""The shipped models, through the Python API."""

import random
import re
import textwrap
import unicodedata
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from essays import essay
from pan_common.io.errors import UsageError
from pan_common.text.ngrams import TOKEN
from pan_common.text.typography import uniform
from pan_verify import Verifier
from pan_verify.estimator import StyleEmbedder
from pan_verify.reports.comparison import occurrences
from pan_verify.results import Habit

WALKING, LETTERS, BREAD = (
    "\n\n".join(essay(name)) for name in ("formal-walking", "formal-letters", "chatty-bread")
)
EXTRA = " \"I don't know,\" said Zoë at the café -- a well-known one. The girls' table wasn't 'ours'."
PAIRS = [(WALKING + EXTRA, LETTERS), (WALKING, BREAD + EXTRA), (EXTRA * 3 + BREAD[:300], BREAD[600:1300])]

TYPOGRAPHY = {
    "curly": lambda text: re.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’"),
    "all double": lambda text: text.replace("'", '"'),
    "all single": lambda text: text.replace('"', "'"),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "wrapped": lambda text: textwrap.fill(text, 30, break_long_words=False),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "em dashes": lambda text: text.replace(" -- ", "—"),
}


@pytest.fixture(scope="module", params=["fast", "best"])
def verifier(request):
    return Verifier.load(request.param)


def probabilities(verifier, pairs):
    return [verdict.probability for verdict in verifier.predict(pairs)]


def test_one_voice_scores_above_two(verifier):
    alike, unlike, _ = probabilities(verifier, PAIRS)
    assert alike > 0.5 > unlike


def test_swapping_the_texts_changes_nothing(verifier):
    swapped = probabilities(verifier, (pair[::-1] for pair in PAIRS))
    assert swapped == pytest.approx(probabilities(verifier, PAIRS), abs=0.01)


@pytest.mark.parametrize("change", TYPOGRAPHY)
def test_typography_changes_nothing(verifier, change):
    retyped = [(TYPOGRAPHY[change](first), second) for first, second in PAIRS]
    assert retyped != PAIRS
    assert probabilities(verifier, retyped) == pytest.approx(probabilities(verifier, PAIRS), abs=0.01)


def test_the_other_pairs_change_nothing(verifier):
    alone = [probabilities(verifier, [pair])[0] for pair in PAIRS]
    assert probabilities(verifier, PAIRS * 7) == pytest.approx(alone * 7, abs=0.01)


def test_the_end_of_a_long_text_counts(verifier):
    start = (BREAD + " ") * (30_000 // len(BREAD))
    same_end, other_end = probabilities(verifier, [(WALKING, start + end * 12) for end in (LETTERS, BREAD)])
    assert logit(same_end) > logit(other_end)


def test_short_and_empty_texts_get_exactly_one_half(verifier):
    verdicts = verifier.predict([(WALKING, ""), (WALKING[:150], WALKING), ("<nl> " * 500, WALKING)])
    assert [(v.value, v.too_short, v.same_author) for v in verdicts] == [(0.5, True, None)] * 3


def test_odd_texts_get_a_probability(verifier):
    odd = ["x" * 100_000, "." * 900, "😀 " * 400, "1 2 3 " * 200]
    assert all(0 < p < 1 for p in probabilities(verifier, [(text, WALKING) for text in odd]))


@pytest.mark.parametrize("text", [LETTERS, BREAD], ids=["one voice", "two voices"])
def test_removing_the_top_habits_moves_the_score_their_way_beyond_chance(verifier, text):
    """A habit's weight is its share of the cosine, so that is the score."""
    embedder = StyleEmbedder(verifier.folder).fit([WALKING])
    habits = [h for h in verifier.habits(WALKING, text, top=5000) if h.rates[1]]

    def score_without(ranked):
        """Whole words go, since the stumps of words would be new evidence. Every ranking takes as much."""
        left = list(re.finditer(r"\S+", uniform(text)))
        for habit in ranked:
            gone = {at for start, end in occurrences(habit, text) for at in range(start, end)}
            rest = [word for word in left if gone.isdisjoint(range(*word.span()))]
            if (spare := sum(len(word[0]) + 1 for word in rest) - 0.87 * len(text)) >= 0:
                left = rest
                if spare < 20:
                    break
        left = [word[0] for word in left]
        return np.dot(*embedder.transform([WALKING, " ".join(left)]))

    # Chance draws from all of the text's words: those that are shown are a few, and all of them matter.
    chance = random.Random(0)
    words = [Habit("words", word, 0, (0, 0)) for word in sorted(set(TOKEN.findall(uniform(text).lower())))]
    by_chance = [score_without(chance.sample(words, len(words))) for _ in range(8)]
    assert score_without([habit for habit in habits if habit.weight > 0]) < min(score_without([]), *by_chance)
    assert score_without([habit for habit in habits if habit.weight < 0]) > fmean(by_chance)


def test_the_habits_are_no_topic_words(verifier):
    shown = {word for habit in verifier.habits(WALKING, BREAD, top=10**6) for word in habit.text.split()}
    assert {"the", "of", "which", ","} <= shown
    assert not shown & {"walk", "walking", "bread", "dough", "road", "oven", "flour"}


@pytest.mark.parametrize(
    ("pairs", "call"),
    [
        ((WALKING, BREAD), "predict([(first, second), ...])"),
        (None, "predict([(first, second), ...])"),
        ([(WALKING,)], "predict([(first, second), ...])"),
        ([(WALKING, None)], "predict([(first, second), ...])"),
        ([(WALKING, b"bytes")], "predict([(first, second), ...])"),
        ([{"known": WALKING, "questioned": BREAD}], "predict([(first, second), ...])"),
        ([({"a.txt": WALKING}, BREAD)], "predict([(first, second), ...])"),
        ([(pd.DataFrame({"text": [WALKING]}), BREAD)], "predict([(first, second), ...])"),
        ({"p1": (WALKING, BREAD)}, "predict(pairs.values())"),
        (pd.DataFrame({"first": [WALKING], "second": [BREAD]}), 'zip(frame["first"], frame["second"])'),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_list_of_pairs_is_a_type_error_that_shows_the_call(pairs, call):
    with pytest.raises(TypeError, match=re.escape(call)) as caught:
        Verifier.load("fast").predict(pairs)
    assert isinstance(caught.value, UsageError)


def test_the_calls_that_the_errors_show_work():
    verifier, frame = Verifier.load("fast"), pd.DataFrame({"first": [WALKING], "second": [BREAD]})
    expected = verifier.predict([(WALKING, BREAD)])
    for pairs in (
        zip(frame["first"], frame["second"], strict=True),
        frame.itertuples(index=False),
        frame.to_numpy(),
        [(frame["first"], BREAD)],
        {"p1": (WALKING, BREAD)}.values(),
    ):
        assert verifier.predict(pairs) == expected
