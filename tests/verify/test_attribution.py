"""Verifier.attribute, with the shipped model."""

import pickle
import random
from statistics import median

import pytest

from benchmarks.solved_cases import texts_of
from essays import EXAMPLES
from pan_verify import LimitError, UsageError
from pan_verify.casework.attribution_limits import of_disagreement
from pan_verify.casework.exhibits import Exhibits
from pan_verify.verifier import Verifier
from pinned_answers import PINNED
from writers import by, log_file, strangers

VOICES, QUESTIONED = texts_of(EXAMPLES.parent / "attribution")


def writers(count, works=3, language="en"):
    """Candidates, and one more text by each."""
    chance = random.Random(0)
    known = {f"w{n}": [by(n, chance, language=language) for _ in range(works)] for n in range(count)}
    return known, [by(n, chance, language=language) for n in range(count)]


def first_choices(attributions):
    return [text.candidates[0].author for text in attributions]


def figures(attribution):
    return dict(attribution.candidates) | {None: attribution.none}


def test_the_readmes_case_names_one_voice_and_no_outsider(verifier):
    camping, harbour = verifier.attribute(QUESTIONED, VOICES, habits=8)
    assert (camping.name, camping.author, harbour.author) == ("camping.txt", "chatty", None)
    assert harbour.none > 0.5 and "known_shared_passages" not in camping.limits
    assert (camping.self_test.first_choices_right, len(camping.self_test.texts)) == (6, 6)
    assert len(camping.habits) == 8 and sum(habit.weight for habit in camping.habits) > 0
    words = [habit for habit in camping.habits if habit.text.replace(" ", "").replace("'", "").isalpha()]
    assert len(words) >= 5 and camping.delta_choice == "chatty" and "delta_differs" not in camping.limits
    for habit in words:
        assert [bool(passage) for passage in habit.passages] == [rate > 0 for rate in habit.rates]
    assert not {"tent", "camping", "bread"} & {habit.text for habit in camping.habits}
    assert pickle.loads(pickle.dumps(camping)) == camping


@pytest.mark.parametrize("language", ["en", "de", "el"])
def test_each_writer_is_found_in_a_language_learnt_or_not(verifier, language):
    known, questioned = writers(6, language=language)
    found = verifier.attribute(questioned, known, closed=True)
    assert first_choices(found) == list(known)
    assert ("own_ngrams" in found[0].limits) == (language == "el")
    assert all(text.none == 0 and sum(figures(text).values()) == pytest.approx(1) for text in found)


@pytest.mark.parametrize("seed", range(3))
def test_order_and_company_move_no_answer(verifier, seed):
    known, questioned = writers(5)
    chance = random.Random(seed)
    shuffled = {name: chance.sample(known[name], 3) for name in chance.sample(list(known), 5)}
    (alone,) = verifier.attribute([questioned[seed]], shuffled)
    together = verifier.attribute(questioned, known)[seed]
    assert figures(alone) == pytest.approx(figures(together), abs=1e-4)
    assert sum(figures(alone).values()) == pytest.approx(1) and min(figures(alone).values()) > 0


def test_the_most_prolific_candidate_does_not_win_for_that(verifier):
    known, questioned = writers(6, works=1)
    chance, alike = random.Random(1), first_choices(verifier.attribute(strangers(30), known)).count("w0")
    known["w0"] = [by(0, chance) for _ in range(60)]
    assert first_choices(verifier.attribute(questioned, known, closed=True)) == list(known)
    outsiders = verifier.attribute(strangers(30), known)
    assert first_choices(outsiders).count("w0") <= alike + 1
    assert sum(text.author is not None for text in outsiders) <= 4


@pytest.mark.parametrize("count", [2, 3])
def test_nor_among_two_or_three(verifier, count):
    known, _ = writers(count, works=1)
    chance, alike = random.Random(1), first_choices(verifier.attribute(strangers(30), known)).count("w0")
    known["w0"] = [by(0, chance) for _ in range(60)]
    assert first_choices(verifier.attribute(strangers(30), known)).count("w0") <= alike + 5


def test_a_log_file_is_neither_attributed_nor_learnt_from(verifier):
    camping = QUESTIONED["camping.txt"]
    (plain,) = verifier.attribute([camping], VOICES)
    log, found = verifier.attribute(
        [log_file(1), camping], VOICES | {"formal": VOICES["formal"] | {"x.log": log_file(2)}}
    )
    assert (log.judged, log.author, list(log.limits)) == (False, None, ["not_prose"])
    assert (
        figures(found) == pytest.approx(figures(plain), abs=1e-4)
        and "x.log" in found.limits["known_not_prose"]
    )


def test_a_copy_is_named_and_earns_no_name(verifier):
    text = VOICES["formal"]["letters.txt"]
    (found,) = verifier.attribute([text.upper().replace("LETTER", "NOTE", 1)], VOICES)
    assert (found.judged, found.author, found.shared_with) == (False, None, ("letters.txt",))
    assert list(found.limits) == ["copy"]


def test_a_quoted_passage_counts_for_nothing(verifier):
    own = QUESTIONED["harbour.txt"]
    plain, quoting = verifier.attribute([own, f"{own} {VOICES['formal']['letters.txt']}"], VOICES)
    assert figures(quoting) == pytest.approx(figures(plain), abs=1e-4)
    assert "letters.txt" in quoting.limits["shared_passages"]


def test_a_known_text_given_twice_counts_once_and_flatters_no_self_test(verifier):
    known, questioned = writers(4)
    (plain,) = verifier.attribute(questioned[:1], known)
    (doubled,) = verifier.attribute(questioned[:1], known | {"w1": known["w1"] * 2})
    assert figures(doubled) == pytest.approx(figures(plain), abs=1e-4)
    assert len(doubled.self_test.texts) == 12 and "known_copies" in doubled.limits


def test_a_passage_that_two_candidates_share_is_neithers():
    licence, a, b, c = (by(number, random.Random(number), 60) for number in range(4))
    known = {"A": [("a", f"{a} {licence}"), ("again", f"{c} {a}")], "B": [("b", f"{licence} {b}")]}
    found = Exhibits.of([], known, []).known
    left = " ".join(text.text for own in found.values() for text in own)
    assert [left.count(part[40:-40]) for part in (licence, a, b, c)] == [0, 1, 1, 1]


def test_the_self_test_shows_candidates_who_cannot_be_told_apart(verifier):
    """It would flatter if a left-out text stayed in its author's profile."""
    chance = random.Random(2)
    known = {name: [by(0, chance) for _ in range(8)] for name in "abcd"}
    test = verifier.attribute([by(0, chance)], known)[0].self_test
    assert len(test.texts) == 32 and test.first_choices_right < 16


def test_a_reference_lets_one_candidate_be_judged_and_is_never_named(verifier):
    known, questioned = writers(2)
    with pytest.raises(UsageError, match="two candidates or more"):
        verifier.attribute(questioned, {"w0": known["w0"]})
    others = strangers(52)
    own, *outsiders = verifier.attribute(questioned + others[12:], {"w0": known["w0"]}, reference=others[:12])
    assert [name for name, _ in own.candidates] == ["w0"]
    assert own.author == "w0" and sum(text.author is not None for text in outsiders) <= 0.05 * len(outsiders)
    assert median(text.none for text in outsiders) > 0.5


def test_what_cannot_be_compared_is_named_and_the_rest_is_answered(verifier):
    german = by(1, random.Random(0), language="de")
    texts = {"short": "Too short.", "german": german} | QUESTIONED
    short, foreign, camping, _ = verifier.attribute(texts, VOICES | {"brief": "Two words."})
    assert (short.judged, list(short.limits)) == (False, ["too_short"])
    assert not foreign.judged and "German" in foreign.limits["different_languages"]
    assert camping.candidates[-1] == ("brief", 0) and "brief" in camping.limits["candidates_left_out"]


@pytest.mark.parametrize(
    ("texts", "candidates", "error", "cause"),
    [
        ("one text", {"a": "x", "b": "y"}, TypeError, "with a list even for one text"),
        (["x"], ["a", "b"], TypeError, "must be a dict"),
        (["x"], {"a": [None], "b": "y"}, TypeError, "must be a string"),
        (["x"], {"a": "x", "b": "y"}, UsageError, "200 characters or more"),
        (["x"], {}, UsageError, "found none"),
        (["x"], dict.fromkeys(range(2001), "x"), LimitError, "2,001 candidates"),
    ],
)
def test_wrong_arguments_are_refused(verifier, texts, candidates, error, cause):
    with pytest.raises(error, match=cause):
        verifier.attribute(texts, candidates)


def test_a_model_without_an_embedding_says_which_can():
    with pytest.raises(UsageError, match="best and fast can"):
        Verifier.load(PINNED / "format-1/verify/profile").attribute(["x"], VOICES)


@pytest.mark.parametrize("has_reference", [False, True])
def test_a_disagreement_asks_for_a_reference_only_where_there_is_none(has_reference):
    (words,) = of_disagreement(has_reference).values()
    assert ("--reference" in words) != has_reference
