"""Unfamiliar kinds of text, references and languages, with the shipped fast model."""

import json
import math
import random

import numpy as np
import pytest

from browser import opened
from essays import essay, save_docx
from pan_verify import UsageError
from pan_verify.cli import main
from pan_verify.evaluation.measures import auc
from pinned_answers import PINNED
from run_inputs import flags, write_pairs
from writers import by, new_pairs, strangers, write_folder

PAIRS, _ = new_pairs(24)
REFERENCE = strangers(12)


@pytest.fixture
def compare(tmp_path, capsys):
    def run(pair, *options, status=0):
        files = [tmp_path / name for name in ("a.txt", "b.txt")]
        for file, text in zip(files, pair, strict=True):
            file.write_text(text, encoding="utf-8")
        assert main(["compare", *files, "--model", "fast", "--json", *options]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) | {"messages": output.err}

    return run


def ratios(verdicts):
    return np.array([verdict.likelihood_ratio for verdict in verdicts])


def test_an_unfamiliar_kind_is_named_and_never_gets_more_than_the_trials_support(verifier, compare):
    verdicts = verifier.predict(PAIRS)
    assert all("unfamiliar" in verdict.limits for verdict in verdicts)
    assert np.abs(np.log(ratios(verdicts))).max() < math.log(10)
    assert "--reference" in compare(PAIRS[0])["limits"]["unfamiliar"]


@pytest.mark.parametrize("language", ["en", "de", "el"])
def test_a_reference_tells_strangers_of_a_narrow_kind_apart(verifier, language):
    pairs, same = new_pairs(24, language)
    verdicts = verifier.predict(pairs, reference=strangers(12, language))
    found = ratios(verdicts)
    assert {verdict.reference_size for verdict in verdicts} == {12}
    assert auc(same, found) > 0.9 and np.median(found[1::2]) < 1 < np.median(found[::2])
    assert found[1::2].max() < 10


def test_neither_the_order_of_the_pair_nor_that_of_the_reference_matters(verifier):
    for language in ("en", "el"):
        pairs, reference = new_pairs(2, language)[0], strangers(12, language)
        shuffled = random.Random(0).sample(reference + reference[:3], 15)
        expected = ratios(verifier.predict(pairs, reference))
        assert ratios(verifier.predict([pair[::-1] for pair in pairs], shuffled)) == pytest.approx(
            expected, 1e-3
        )


def test_a_copy_in_the_reference_is_named_and_counts_for_nothing(verifier):
    edited = f"Another opening. {PAIRS[0][1].upper()[200:]}"
    with pytest.warns(UserWarning, match=r"reference\[12\]"):
        copied, other = verifier.predict(PAIRS[:2], [*REFERENCE, edited])
    assert (copied.reference_copies, copied.reference_size, other.reference_size) == (
        ("reference[12]",),
        12,
        13,
    )
    assert copied.probability == pytest.approx(
        verifier.predict(PAIRS[:1], REFERENCE)[0].probability, abs=1e-5
    )


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        (REFERENCE[:9], "too small.*has 9"),
        ([], "too small.*has 0"),
        (REFERENCE[:1] * 20, "too small.*has 1"),
        ([text[:100] for text in REFERENCE], "too small.*has 0"),
        (REFERENCE[0], r"reference=\[text, text"),
        ([*REFERENCE, None], r"reference=\[text, text"),
    ],
)
def test_an_unusable_reference_is_refused(verifier, reference, message):
    with pytest.raises(UsageError, match=message):
        verifier.predict(PAIRS[:1], reference)


def test_a_reference_in_another_language_or_of_another_kind_is_named_and_not_used(verifier):
    pair = "\n".join(essay("formal-walking")), "\n".join(essay("formal-letters"))
    (alone,) = verifier.predict([pair])
    shouted = [text.upper().replace(" ", "! ") for text in REFERENCE]
    for reference, limit in ((strangers(12, "de"), "reference_too_small"), (shouted, "reference_unlike")):
        (verdict,) = verifier.predict([pair], reference)
        assert limit in verdict.limits and verdict.reference_size == 0
        assert verdict.probability == pytest.approx(alone.probability)


def test_a_model_of_the_first_release_says_that_it_cannot_use_one(tmp_path, capsys):
    argv = flags(write_pairs(tmp_path / "in", [{"id": 1, "pair": PAIRS[0]}]), tmp_path / "out")[:-1]
    folder = write_folder(tmp_path / "reference", REFERENCE)
    assert main([*argv, PINNED / "format-1/verify/profile", "--reference", folder]) == 2
    assert "cannot use a reference" in capsys.readouterr().err


def test_prediction_uses_a_folder_as_people_keep_it(verifier, tmp_path, capsys):
    folder = write_folder(tmp_path / "reference", REFERENCE[:8], "utf-16")
    write_folder(folder / "older", [*REFERENCE[8:11], PAIRS[1][0]], "utf-16")
    save_docx(folder / "one.docx", [REFERENCE[11]])
    for name in (".DS_Store", "Thumbs.db", "photo.jpg"):
        (folder / name).write_bytes(b"\xff\xd8")
    source = write_pairs(tmp_path / "in", [{"id": n, "pair": pair} for n, pair in enumerate(PAIRS[:4])])
    assert main([*flags(source, tmp_path / "out"), "--reference", folder, "--encoding", "utf-16"]) == 0
    values = [json.loads(line)["value"] for line in (tmp_path / "out/answers.jsonl").read_text().splitlines()]
    with pytest.warns(UserWarning):
        expected = verifier.predict(PAIRS[:4], [*REFERENCE, PAIRS[1][0]])
    assert values == pytest.approx([verdict.value for verdict in expected], abs=0.01)
    messages = capsys.readouterr().err
    assert "photo.jpg" in messages and "Thumbs" not in messages
    assert "problem 1: The reference holds a copy" in messages and "older/03.txt" in messages


def test_compare_names_a_reference_that_is_too_small(compare, tmp_path):
    folder = write_folder(tmp_path / "few", REFERENCE[:4])
    assert f"{folder} is too small" in compare(PAIRS[0], "--reference", folder, status=2)
    assert "is one file" in compare(PAIRS[0], "--reference", folder / "00.txt", status=2)


def test_a_trained_language_is_answered_and_another_needs_a_reference(verifier, compare, tmp_path):
    german, greek = (new_pairs(1, language)[0][0] for language in ("de", "el"))
    answer = compare(german)
    assert (
        answer["probability"]
        and answer["languages"] == ["de", "de"]
        and "not_english" not in answer["limits"]
    )
    assert not verifier.predict([german])[0].english

    answer = compare(greek)
    assert answer["probability"] is None and "Greek" in answer["limits"]["not_english"]
    assert verifier.predict([greek])[0].value == 0.5
    answer = compare(greek, "--reference", write_folder(tmp_path / "reference", strangers(10, "el")))
    assert (
        answer["same_author"]
        and "reference_ngrams" in answer["limits"]
        and "not_english" not in answer["limits"]
    )


def test_two_languages_get_no_answer_even_with_a_reference(verifier):
    pair = PAIRS[0][0], by(1, random.Random(0), language="de")
    for reference in (None, REFERENCE):
        (verdict,) = verifier.predict([pair], reference)
        assert (verdict.probability, verdict.limits, verdict.judged) == (0.5, ("different_languages",), False)


def test_the_report_says_where_its_error_rates_come_from(verifier, compare, tmp_path):
    compare(PAIRS[0], "--report", tmp_path / "alone.html")
    alone = (tmp_path / "alone.html").read_text(encoding="utf-8")
    assert "no error rates to quote" in alone and "Measured error rates" not in alone
    compare(
        PAIRS[0], "--reference", write_folder(tmp_path / "r", REFERENCE), "--report", tmp_path / "with.html"
    )
    with opened(tmp_path / "with.html") as page:
        text = " ".join(page.inner_text("main").split())
        assert "Measured on your reference" in text and "of 60" in text and "12 reference texts" in text
        assert "Measured error rates" not in text


def test_greek_gets_one_answer_with_its_accents_or_without(verifier):
    (pairs, _), others = new_pairs(4, "el"), strangers(10, "el")
    bare = str.maketrans("άέήίόύώΆΈΉΊΌΎΏ", "αεηιουωΑΕΗΙΟΥΩ")
    expected = verifier.predict(pairs, others)
    assert all(verdict.judged for verdict in expected)
    assert verifier.predict([(a.translate(bare), b) for a, b in pairs], others) == expected
    assert verifier.predict([(a.translate(bare), b.translate(bare)) for a, b in pairs], others) == expected
