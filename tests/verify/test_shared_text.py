"""No command and no call takes shared text for shared style."""

import json

import pytest

import pan_style.cli
from essays import essay
from pan_verify.cli import main
from shared_text import QUESTIONS, edited, worksheet
from writers import strangers, write_folder

WALKING, BREAD, LETTERS = ("\n".join(essay(n)) for n in ("formal-walking", "chatty-bread", "formal-letters"))
ANSWERS = [text[:1500] for text in strangers(12)]
SHEETS = list(map(worksheet, ANSWERS))


def printed(capsys, *arguments, command=main):
    assert command([*map(str, arguments), "--model", "fast", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("reference", [None, SHEETS[2:]], ids=["alone", "with the class as the reference"])
def test_worksheets_are_judged_by_their_answers(verifier, reference):
    (sheets,) = verifier.predict([SHEETS[:2]], reference)
    (answers,) = verifier.predict([ANSWERS[:2]], reference and ANSWERS[2:])
    assert sheets.probability == pytest.approx(answers.probability, abs=0.05)
    assert sheets.reference_size == answers.reference_size and "shared_passages" in sheets.limits
    assert all(question in " ".join(sheets.shared_passages) for question in QUESTIONS)


def test_worksheets_join_no_strangers_and_name_no_outsider(verifier):
    grouping = verifier.group(SHEETS)
    assert len(grouping.groups) >= len(verifier.group(ANSWERS).groups) - 1
    assert "shared_passages" in grouping.limits
    for text in verifier.attribute(SHEETS[6:], dict(zip("abcdef", SHEETS, strict=False))):
        assert text.author is None and {"shared_passages", "known_shared_passages"} <= set(text.limits)


def test_compare_leaves_a_worksheets_questions_out(capsys, tmp_path):
    sheets = [worksheet(text, "{question}\n\n{answer}.\n") for text in (WALKING, BREAD)]
    answer = printed(capsys, "compare", *sorted(write_folder(tmp_path / "a", sheets).iterdir()))
    assert answer["shared_passages"] == QUESTIONS and answer["same_author"] is not True


def test_pans_verification_leaves_a_prompt_out_and_says_so(verifier, capsys, tmp_path):
    pair = [f"{LETTERS}\n{text}" for text in (WALKING, BREAD)]
    (tmp_path / "pairs.jsonl").write_text(json.dumps({"id": "1", "pair": pair}), encoding="utf-8")
    assert main(["-i", str(tmp_path), "-o", str(tmp_path / "out"), "--model", "fast"]) == 0
    assert "shared text was left out" in " ".join(capsys.readouterr().err.split())
    value = json.loads((tmp_path / "out/answers.jsonl").read_bytes())["value"]
    assert value == pytest.approx(verifier.predict([(WALKING, BREAD)])[0].value, abs=1e-3)
    assert verifier.habits(*pair) == verifier.habits(WALKING, BREAD)


def test_an_edited_copy_is_no_evidence(verifier):
    copy = edited(WALKING, "insert", 8)
    (verdict,) = verifier.predict([(WALKING, copy)])
    assert not verdict.judged and verdict.limits == ("shared_passages",)
    (text,) = verifier.attribute([copy], {"a": WALKING, "b": BREAD})
    assert text.author is None and "copy" in text.limits
    assert "copy" in verifier.group([WALKING, copy, BREAD]).limits
    with pytest.warns(UserWarning, match=r"reference\[12\]"):
        verifier.predict([(WALKING, BREAD)], [*ANSWERS, copy])


def test_a_second_draft_among_the_known_texts_counts_once(verifier):
    twice, once = verifier.predict([([WALKING, edited(WALKING, "replace", 9)], LETTERS), (WALKING, LETTERS)])
    assert twice.probability == pytest.approx(once.probability)
    assert set(twice.limits) - set(once.limits) == {"repeated_passages"}


@pytest.mark.parametrize(
    ("more", "limit"), [("", "known_copy"), (BREAD, "shared_passages")], ids=["all", "half"]
)
def test_inspect_names_no_writer_from_a_copy_and_says_so(capsys, tmp_path, more, limit):
    """The copy is all that the writer's known text has in common with the document."""
    write_folder(tmp_path / "known/Ann", [f"{WALKING}\n{more}"])
    write_folder(tmp_path / "known/Bob", [LETTERS])
    copy = "\n\n".join(edited(paragraph, "insert", 8) for paragraph in essay("formal-walking"))
    document = write_folder(tmp_path / "new", [copy]) / "00.txt"
    answer = printed(capsys, "inspect", document, "--known", tmp_path / "known", command=pan_style.cli.main)
    assert "Ann" in answer["limits"][limit]
    assert "Ann" not in [stretch["name"] for stretch in answer["stretches"]]
