"""screen, with the shipped fast model."""

import json
import random
from pathlib import Path

import pytest

from browser import MARKUP, opened
from essays import essay
from pan_verify import UsageError
from pan_verify.cli import main
from writers import by, write_folder

CHANCE = random.Random(0)
EARLIER = {f"Pupil {n}": [by(7000 + n, CHANCE, 450) for _ in range(2)] for n in range(10)}
HONEST = {f"Pupil {n}": by(7000 + n, CHANCE, 450) for n in range(10)}
FAKED = HONEST | {"Pupil 3": " ".join(essay("chatty-bread"))}


def test_an_outsiders_text_is_flagged_past_the_classs_own_threshold(verifier):
    found = verifier.screen(FAKED, EARLIER, habits=6)
    (test,), (flagged,) = found.self_tests, found.flagged
    assert flagged is found.texts[0] and flagged.author == "Pupil 3" and flagged.answer == "Worth a look"
    assert flagged.likelihood_ratio < test.threshold <= min(*test.honest, 1) and len(test.honest) == 20
    ratios = [text.likelihood_ratio for text in found.texts]
    assert ratios == sorted(ratios) and found.texts[-1].same_author and "weak_self_test" not in found.limits
    assert test.flagged_by_chance == pytest.approx(10 / 21) and test.miss_rate < 0.5
    assert flagged.habits[0].weight < 0 and any(flagged.habits[0].passages)


def test_one_earlier_work_each_takes_stronger_evidence(verifier):
    found = verifier.screen(HONEST, {name: own[0] for name, own in EARLIER.items()})
    assert found.self_tests[0].threshold <= 0.1 and "weak_self_test" in found.limits and not found.flagged


@pytest.mark.parametrize(
    ("works", "advice"),
    [
        ([2, 2, 1], "Two earlier works by each writer would help."),
        ([2, 2, 2], "to 1. More writers would help."),
        ([2, 2, 2, 2], "to 1. More writers, or more earlier work by each, would help."),
    ],
)
def test_a_weak_self_test_asks_only_for_what_is_missing(verifier, works, advice):
    known = {f"Pupil {n}": EARLIER[f"Pupil {n}"][:count] for n, count in enumerate(works)}
    words = verifier.screen({"Pupil 0": HONEST["Pupil 0"]}, known).limits["weak_self_test"]
    assert words.endswith(advice) and ("cut in two" in words) == (1 in works)


def test_what_cannot_be_checked_is_listed_and_never_flagged(verifier):
    submitted = {
        "PUPIL 0_essay2": HONEST["Pupil 0"],
        "Pupil 1": EARLIER["Pupil 2"][0],
        "Pupil 2": by(7002, CHANCE, language="de"),
        "Pupil 3": "Too short.",
        "Pupil 4": HONEST["Pupil 4"],
        "Pupil 5": HONEST["Pupil 4"],
        "Brief": HONEST["Pupil 6"],
        "New": HONEST["Pupil 7"],
    }
    found = verifier.screen(submitted, EARLIER | {"Brief": by(3, CHANCE, 60)})
    assert [(text.author, text.answer) for text in found.texts] == [
        *((f"Pupil {n}", "Mostly shared text") for n in (1, 4, 5)),
        ("Pupil 0", "Like their earlier work"),
        ("Brief", "Too little earlier work"),
        ("New", "No earlier work"),
        *((f"Pupil {n}", "Not checked") for n in (2, 3)),
    ]
    assert "German" in found.texts[-2].limits["different_languages"]


def test_too_small_a_class_and_names_that_do_not_match(verifier):
    found = verifier.screen({"Pupil 0": FAKED["Pupil 3"]}, dict(list(EARLIER.items())[:2]))
    assert "too_few" in found.texts[0].limits and not found.flagged and not found.self_tests
    with pytest.raises(UsageError, match="same name in both"):
        verifier.screen({"Nobody": HONEST["Pupil 0"]}, EARLIER)


def test_the_terminal_the_json_and_the_page_agree(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, own in EARLIER.items():
        write_folder(Path("earlier", name), own)
    rows = [{"author": name, "text": text} for name, text in (FAKED | {MARKUP: by(2, CHANCE)}).items()]
    Path("new.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    command = [
        "screen",
        "new.jsonl",
        "--known=earlier",
        "--model=fast",
        "--csv=earlier/t.csv",
        "--figures=earlier",
    ]
    assert main([*command, "--report=r.html"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert main([*command, "--json"]) == 0  # it replaces its own files, and takes none for a text
    answer = json.loads(capsys.readouterr().out)
    first, *_, last = answer["texts"]
    assert (first["author"], first["same_author"]) == ("Pupil 3", False) and answer["self_test"][
        "trials"
    ] == 20
    assert last["likelihood_ratio"] is last["same_author"] is None and "no_earlier_work" in last["limits"]
    with opened(tmp_path / "r.html") as page:
        for shown in ("h1", "#class", ".notice strong"):
            assert " ".join(page.inner_text(shown).split()) in printed
        assert not page.is_visible("#text-5")
        page.click("#class a[href='#text-5']")
        assert "Earlier work:" in page.inner_text("#text-5")
