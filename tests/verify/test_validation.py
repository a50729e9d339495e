"""validate, with the shipped fast model."""

import csv
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from browser import MARKUP, opened
from pan_verify import UsageError
from pan_verify.casework.delta import Delta
from pan_verify.casework.validation_limits import of_figures
from pan_verify.cli import main
from writers import by

CHANCE = random.Random(0)
CORPUS = {f"Writer {n}": {f"{n}{work}": by(7000 + n, CHANCE, 400) for work in "abc"} for n in range(4)}


@pytest.fixture(scope="module")
def found(verifier):
    return verifier.validate(CORPUS)


def without(work):
    return {author: [text for name, text in own.items() if name != work] for author, own in CORPUS.items()}


def test_a_fold_is_what_the_user_would_have_run(verifier, found):
    assert sorted(fold.work for fold in found.folds) == sorted(
        work for own in CORPUS.values() for work in own
    )
    for fold in found.folds[::5]:
        text, known = CORPUS[fold.author][fold.work], without(fold.work)
        (answer,) = verifier.attribute([text], known)
        choices = answer.candidates[0].author, answer.author, answer.delta_choice
        assert (fold.first_choice, fold.named, fold.delta_choice) == choices
        sides = [(sorted(known[pair.writer], key=len, reverse=True), text) for pair in fold.pairs]
        ratios = [verdict.likelihood_ratio for verdict in verifier.predict(sides)]
        assert [pair.likelihood_ratio for pair in fold.pairs] == pytest.approx(ratios, rel=1e-3)


def test_leaving_a_work_out_is_as_if_it_had_never_been_given(verifier):
    whole, rest = ([list(own.values()) for own in CORPUS.values()], list(without("1c").values()))
    texts, model = [whole[1][2]], verifier._collections("")
    ((expected, _, _),) = model.candidates(rest, "en").weigh(texts, 4, 0)
    assert model.candidates(whole, "en").weigh_without(1, 2, texts, 4)[0] == pytest.approx(expected, abs=1e-3)
    assert Delta(whole).cosines(texts, (1, 2)) == pytest.approx(Delta(rest).cosines(texts), abs=0.02)


def test_each_figure_lies_in_its_interval_and_no_errors_is_no_promise(found):
    figures = {**found.verification, **found.attribution}
    assert figures["accuracy"] == 1 and figures["auc"] > 0.9 and "chance" not in found.limits
    assert all(low <= figures[name] <= high for name, (low, high) in found.intervals.items())
    assert found.intervals["accuracy"][0] < 0.9 and "few_writers" in found.limits


def test_the_lengths_end_at_the_one_asked_for_or_else_at_the_typical_work(verifier, found):
    assert [row.length for row in found.by_length] == [500, 1000, 2000]
    assert [row.length for row in verifier.validate(CORPUS, length=700).by_length] == [500, 700]


def test_shuffled_labels_give_chance(verifier):
    """Each name has one work by each of the writers."""
    texts = np.array([list(own.values()) for own in CORPUS.values()], object)
    shuffled = verifier.validate({f"Name {n}": list(own) for n, own in enumerate(texts.T)})
    assert shuffled.attribution["accuracy"] <= 0.5 and shuffled.verification["auc"] < 0.65
    assert shuffled.verification["cllr_min"] > 0.8 and "chance" in shuffled.limits


def test_misleading_ratios_ask_for_a_reference_only_if_none_was_used(found):
    misleading = replace(found, verification={**found.verification, "cllr": 1.2})
    assert of_figures(misleading, False)["ratios_mislead"].endswith(". --reference or calibrate may help.")
    assert of_figures(misleading, True)["ratios_mislead"].endswith(". calibrate may help.")


def test_a_copy_is_no_second_work_and_too_few_says_how_many(verifier):
    copied = {author: [own[f"{n}a"]] * 2 for n, (author, own) in enumerate(CORPUS.items())}
    for corpus in (copied, dict(list(CORPUS.items())[:2]), {}):
        with pytest.raises(UsageError, match="at least 3 writers with 2 works each"):
            verifier.validate(corpus)
    with pytest.raises(UsageError, match="200 or more"):
        verifier.validate(CORPUS, length=50)


def test_the_command_joins_a_works_pieces_and_writes_all_its_outputs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = dict(zip(CORPUS, [MARKUP, "=1+1", "Zoë", "w" * 200], strict=True))
    rows = [
        {"author": names[author], "work": work, "text": piece}
        for author, own in CORPUS.items()
        for work, text in list(own.items())[:2]
        for piece in (text[:1200], text[1200:])
    ]
    Path("texts.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    flags = "--length=1500 --model=fast --json --csv=t.csv --report=r.html --figures=drawn"
    assert main(["validate", "texts.jsonl", *flags.split()]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["attribution"]["texts"] == 8 and answer["verification"]["pairs"] == 32
    assert {
        author: sum(own.values()) for author, own in answer["attribution"]["confusion"].items()
    } == dict.fromkeys(names.values(), 2)
    assert [row["length"] for row in answer["attribution"]["by_length"]] == [500, 1000, 1500]
    assert [source["file"] for source in answer["record"]["inputs"]] == ["texts.jsonl"]
    with Path("t.csv").open(encoding="utf-8-sig", newline="") as file:
        trials = list(csv.DictReader(file))
    assert {row["characters"] for row in trials} == {"1500"} and "'=1+1" in {row["author"] for row in trials}
    strangers = [row["answer"] == "One writer" for row in trials if row["author"] != row["compared_with"]]
    assert np.mean(strangers) == pytest.approx(answer["verification"]["false_matches"])
    assert {file.stem for file in Path("drawn").iterdir()} == {"tippett", "confusion", "accuracy-by-length"}
    with opened(tmp_path / "r.html") as page:
        assert page.get_by_role("img", name="Tippett plot").is_visible()
        assert f"{answer['verification']['cllr']:.3f}" in page.inner_text(".measures")
        assert MARKUP in page.text_content(".drawn") and "texts.jsonl" in page.inner_text("#record")
