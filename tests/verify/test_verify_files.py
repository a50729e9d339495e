"""Reading verification problems and corpora, and writing answers."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.io import limits
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import find_problems, labelled_pairs, pairs_or_texts
from pan_verify.data.problems import Problem

GOOD = b'{"id": "good", "pair": ["a", "b"]}\n'


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read(folder, content):
    (folder / "pairs.jsonl").write_bytes(content)
    return list(find_problems(folder))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    pairs=st.lists(st.tuples(*[st.text('a é"\\\r\n\u2028\x85\ufeff😀')] * 2), min_size=1, max_size=4),
    bom=st.sampled_from(["", "\ufeff", "\ufeff\r\n"]),
    between=st.sampled_from(["\n", "\r\n", "\n\n", "\r\n \t\r\n", "\n\ufeff"]),
    final=st.booleans(),
    escaped=st.booleans(),
    extra=st.sampled_from([{}, {"fandoms": ["x", "y"]}, {"discourse_type": []}, {"discourse_types": []}]),
)
def test_how_a_file_is_saved_changes_nothing(pairs, bom, between, final, escaped, extra, tmp_path_factory):
    lines = [json.dumps({"id": n, **extra, "pair": p}, ensure_ascii=escaped) for n, p in enumerate(pairs)]
    content = bom + between.join(lines) + between * final
    folder = tmp_path_factory.mktemp("pairs")
    assert read(folder, content.encode()) == [Problem(n, (a,), b) for n, (a, b) in enumerate(pairs)]
    assert len(find_problems(folder)) == len(pairs)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(position=st.integers(0, 33), damage=st.binary(max_size=4))
def test_a_damaged_line_never_costs_the_next(position, damage, tmp_path_factory):
    line = GOOD.replace(b"good", b"else")
    problems = read(tmp_path_factory.mktemp("pairs"), line[:position] + damage + line[position + 1 :] + GOOD)
    assert problems[-1] == Problem("good", ("a",), "b")


@pytest.mark.parametrize(
    ("line", "owed", "cause"),
    [
        (b'{"id": "x", "pair": ["a", "b', None, "not valid JSON"),
        (b'["a", "b"]', None, "expected a JSON object"),
        (b'{"pair": ["a", "b"]}', None, 'the key "id" is missing'),
        (b'{"id": null, "pair": ["a", "b"]}', None, "string or a number, found null"),
        (b'{"id": NaN, "pair": ["a", "b"]}', None, "found NaN"),
        (b'{"id": "good", "pair": ["c", "d"]}', None, "repeats line 1"),
        (b'{"id": 0}', 0, 'the key "pair" is missing'),
        (b'{"id": "x", "pair": "ab"}', "x", "list of two texts"),
        (b'{"id": "x", "pair": ["a", "b", "c"]}', "x", "found a list of 3"),
        (b'{"id": "x", "pair": ["a", null]}', "x", "the second text must be a string, found null"),
        (b'{"id": "x", "pair": ["caf\xe9", "b"]}', "x", "not UTF-8"),
    ],
)
def test_a_fault_names_file_line_and_cause(line, owed, cause, tmp_path):
    good, bad = read(tmp_path, GOOD + b"\n" + line)
    assert good.fault is None and bad.id == owed
    assert "pairs.jsonl, line 3: " in str(bad.fault) and cause in bad.fault.cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([json.loads(GOOD)], indent=1).encode(), "one whole object on each line"),
        (GOOD.replace(b"\n", b"\r") * 2, "carriage return alone"),
        (GOOD.decode().encode("utf-16"), "save it as UTF-8"),
    ],
    ids=["list", "CR", "UTF-16"],
)
def test_a_file_with_no_usable_line_gets_one_message(content, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, content)


def test_a_text_past_the_limit_is_still_owed_an_answer(tmp_path):
    write(tmp_path / "pairs.jsonl", {"id": 1, "pair": ["a" * (limits.MAX_TEXT_CHARACTERS + 1), "b"]})
    (problem,) = find_problems(tmp_path)
    assert problem.id == 1 and "past the limit of 5,000,000" in problem.fault.cause


def test_half_an_emoji_and_an_empty_text_are_no_faults(tmp_path):
    assert read(tmp_path, b'{"id": 1, "pair": ["a\\ud83d", ""]}') == [Problem(1, ("a\ufffd",), "")]


def test_ids_are_echoed_as_given(tmp_path):
    ids = [7, "7", "007", 1.5, 2**70, "é\u2028"]
    problems = find_problems(write(tmp_path / "x.jsonl", *({"id": i, "pair": ["a", "b"]} for i in ids)))
    problems.write_answers(tmp_path, ((problem.id, 0.25) for problem in problems))
    lines = (tmp_path / "answers.jsonl").read_text().splitlines()
    assert [json.loads(line) for line in lines] == [{"id": i, "value": 0.25} for i in ids]


@pytest.mark.parametrize(
    ("pairs", "truth"),
    [
        ("Pairs.JSONL", "TRUTH.jsonl"),
        ("mes données/pan20-av-training-small.jsonl", "mes données/pan20-av-training-small-truth.jsonl"),
    ],
)
def test_training_files_are_matched_by_id(pairs, truth, tmp_path):
    write(tmp_path / pairs, *({"id": n, "pair": [f"a{n}", f"b{n}"]} for n in range(3)), {"id": 3})
    write(
        tmp_path / truth,
        {"id": 2, "same": False, "authors": ["", ""]},
        {"id": 0, "same": True, "authors": [5, 5]},
    )
    (tmp_path / "._pairs.jsonl").write_bytes(b"\0\5")
    expected = [LabelledPair(0, ("a0",), "b0", True, ("5", "5")), LabelledPair(2, ("a2",), "b2", False, None)]
    for path in (tmp_path, tmp_path / pairs):
        corpus = pairs_or_texts(path)
        assert (list(corpus), corpus[-1], list(corpus[1:])) == (expected, expected[1], expected[1:])


def test_a_corpus_is_not_held_in_memory(tmp_path):
    path = write(tmp_path / "pairs.jsonl", *({"id": n, "pair": ["a" * 20_000] * 2} for n in range(300)))
    write(tmp_path / "truth.jsonl", *({"id": n, "same": True} for n in range(300)))
    tracemalloc.start()
    total = sum(len(pair.questioned) for pair in labelled_pairs(tmp_path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 300 * 20_000 and peak < path.stat().st_size / 10


def test_author_texts_are_taken_before_a_validation_folder_below(tmp_path):
    texts = [{"author": "x", "work": "w", "text": "one"}, {"author": "y"}, {"author": 2, "text": "two"}]
    write(tmp_path / "train.jsonl", *texts)
    write(tmp_path / "validation/pairs.jsonl", json.loads(GOOD))
    assert list(pairs_or_texts(tmp_path)) == [AuthorText("x", "w", "one"), AuthorText("2", "line 3", "two")]


def test_wrong_input_says_what_was_wanted_and_found(tmp_path):
    truth = write(tmp_path / "a/truth.jsonl", {"id": 1, "same": True})
    with pytest.raises(UsageError, match=r"for pairs\.jsonl.*found only truth\.jsonl"):
        find_problems(tmp_path / "a")
    with pytest.raises(UsageError, match="holds truth"):
        find_problems(truth)
    for name in "ab":
        write(tmp_path / name / "pairs.jsonl", json.loads(GOOD))
    with pytest.raises(UsageError, match=r"several: a/pairs\.jsonl, b/pairs\.jsonl"):
        find_problems(tmp_path)
    with pytest.raises(UsageError, match=r"for truth\.jsonl"):
        labelled_pairs(tmp_path / "b")
    with pytest.raises(UsageError, match="is empty"):
        find_problems(write(tmp_path / "empty.jsonl"))


def problem_folder(folder, unknown=b"three"):
    folder.mkdir(parents=True)
    (folder / "known01.txt").write_bytes("\ufeffone\r\nline\r\n".encode())
    (folder / "Known02.TXT").write_text("two")
    if unknown is not None:
        (folder / "unknown.txt").write_bytes(unknown)


def test_problem_folders(tmp_path):
    for name, unknown in (("EN001", b"three"), ("EN002", None), ("EN003", b"a\n\xff")):
        problem_folder(tmp_path / "corpus" / name, unknown)
    (tmp_path / "corpus/truth.txt").write_bytes("\ufeffEN001 Y\r\n\r\nGR001 N\r\n".encode())
    good, incomplete, undecodable = find_problems(tmp_path)
    assert good == Problem("EN001", ("one\nline", "two"), "three")
    assert list(find_problems(tmp_path / "corpus/EN001")) == [good]
    assert incomplete.id == "EN002" and "0 unknown" in incomplete.fault.cause
    assert undecodable.id == "EN003" and "unknown.txt, line 2: not UTF-8" in str(undecodable.fault)
    assert list(labelled_pairs(tmp_path)) == [LabelledPair("EN001", good.known, "three", True, None)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("EN001", ["0.912", "0.500", "0.499"]), ("EN01", ["Y 0.91", "- 0.50", "N 0.49"])],
)
def test_answers_txt_never_rounds_an_answer_away(name, expected, tmp_path):
    problem_folder(tmp_path / name)
    find_problems(tmp_path).write_answers(tmp_path, [(name, 0.9123), (name, 0.5), (name, 0.4999)])
    assert (tmp_path / "answers.txt").read_text() == "".join(f"{name} {answer}\n" for answer in expected)
