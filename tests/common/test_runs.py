"""The shared engine, driven by a model small enough to see every question that it is asked."""

import errno
import os
import re
import resource
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.batch.runs import start_run
from pan_common.batch.tasks import System, Task
from pan_common.batch.workspace import WORK_FOLDER, open_workspace, writing_to
from pan_common.cli.parser import Parser
from pan_common.io.errors import PanError

ANSWERS = Path("set/answers.txt")
ENDING = " 0.500\n"  # makes them a line of answers.txt, which the next run may replace
NUMBERS = [str(number) for number in range(1, 11)]


class Reciprocals:
    """Answers a number with its reciprocal, which for 1 needs no work. It is interrupted when asked for
    `stop_at`, and runs out of memory on those that are `too_large`."""

    def __init__(self, fingerprint="one", stop_at=None, too_large=()):
        self.fingerprint, self.stop_at, self.too_large, self.asked = fingerprint, stop_at, too_large, []

    def predict(self, texts):
        if self.stop_at in texts:
            raise KeyboardInterrupt
        if set(self.too_large) & set(texts):
            raise MemoryError
        self.asked += texts
        return [1 / float(text) for text in texts]


SYSTEM = System(
    lambda model, runtime: model, Reciprocals.predict, lambda result: result == 1, "numbers", 3, 100
)


def task(text):
    if not text:
        return Task(text, "blank", fault="numbers.txt: blank line")
    return Task(text, f"number {text}", text, len(text))


def run(output, texts, model):
    with (
        open_workspace(output, [ANSWERS], 100) as workspace,
        start_run(SYSTEM, workspace, model, "", None) as job,
    ):
        lines = [f"{done.problem}={result}" for done, result in job.results(map(task, texts), len(texts))]
        (workspace.staging / ANSWERS).parent.mkdir()
        (workspace.staging / ANSWERS).write_text(" ".join(lines) + ENDING)
    return job.finish(), answers_in(output)


def answers_in(output):
    return (output / ANSWERS).read_text().removesuffix(ENDING)


def interrupt(output, texts, stop_at):
    with pytest.raises(KeyboardInterrupt):
        run(output, texts, Reciprocals(stop_at=stop_at))


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(1, 150)))
def test_chunks_keep_the_order_and_both_bounds(lengths):
    tasks = [task("x" * length) for length in lengths]
    chunks = list(SYSTEM.chunks(tasks))
    assert [each for chunk in chunks for each in chunk] == tasks
    for chunk in chunks:
        assert len(chunk) == 1 or (1 < len(chunk) <= 3 and sum(each.characters for each in chunk) <= 100)


def test_the_input_is_read_at_most_a_chunk_ahead(tmp_path):
    source = iter(NUMBERS)
    with (
        open_workspace(tmp_path, [], 0) as workspace,
        start_run(SYSTEM, workspace, Reciprocals(), "", None) as job,
    ):
        next(job.results(map(task, source), 10))
    assert list(source) == NUMBERS[4:]


def test_a_question_with_half_an_emoji_costs_no_other(tmp_path):
    with (
        open_workspace(tmp_path, [], 0) as workspace,
        start_run(SYSTEM, workspace, Reciprocals(), "", None) as job,
    ):
        tasks = [task("2"), Task("", "half", "\ud83d")]
        assert [result for _, result in job.results(tasks, 2)] == [0.5, None]


def test_success_leaves_the_answers_and_other_peoples_files(tmp_path):
    (tmp_path / ".tracking-results.yml").write_text("theirs")
    assert run(tmp_path, ["2", "4"], Reciprocals()) == (0, "2=0.5 4=0.25")
    assert files(tmp_path) == [".tracking-results.yml", "set", "set/answers.txt"]


def test_an_interrupted_run_keeps_the_earlier_answers_and_resumes(tmp_path):
    earlier = run(tmp_path, ["2"], Reciprocals())[1]
    interrupt(tmp_path, NUMBERS, "5")
    interrupt(tmp_path, NUMBERS, "8")
    assert answers_in(tmp_path) == earlier
    model = Reciprocals()
    assert run(tmp_path, NUMBERS, model) == run(tmp_path / "plain", NUMBERS, Reciprocals())
    assert model.asked == NUMBERS[6:]


def test_a_journal_cut_or_damaged_at_any_byte_gives_the_same_answers(tmp_path, monkeypatch):
    monkeypatch.setattr("pan_common.process.one_blas_thread", nullcontext)  # nine tenths of the time
    expected = run(tmp_path / "plain", NUMBERS, Reciprocals())
    interrupt(tmp_path, NUMBERS, "8")
    journal = tmp_path / WORK_FOLDER / "journal"
    whole = journal.read_bytes()
    for length in range(len(whole)):
        for tail in (b"", b"\0\0\n"):
            journal.parent.mkdir(exist_ok=True)
            journal.write_bytes(whole[:length] + tail)
            model = Reciprocals()
            assert run(tmp_path, NUMBERS, model) == expected
            assert model.asked == NUMBERS[3 * whole[:length].count(b"\n") :]


@pytest.mark.parametrize(
    ("texts", "fingerprint", "asked"),
    [(NUMBERS, "two", NUMBERS), (["20", *NUMBERS[1:]], "one", ["20", "2", "3", *NUMBERS[6:]])],
)
def test_leftovers_of_another_model_or_input_are_not_used(tmp_path, texts, fingerprint, asked):
    interrupt(tmp_path, NUMBERS, "8")
    (tmp_path / WORK_FOLDER / "staged").mkdir()
    (tmp_path / WORK_FOLDER / "staged" / "half-written").write_text("{")
    model = Reciprocals(fingerprint)
    assert run(tmp_path, texts, model)[1] == " ".join(f"{text}={1 / float(text)}" for text in texts)
    assert model.asked == asked
    assert files(tmp_path) == ["set", "set/answers.txt"]


def test_bad_problems_are_named_and_cost_nothing_else_even_after_resuming(tmp_path, caplog):
    texts = ["0", "2", "", "nan", "4", "5", "8"]
    interrupt(tmp_path, texts, "8")
    caplog.clear()
    assert run(tmp_path, texts, Reciprocals()) == (1, "0=None 2=0.5 =None nan=None 4=0.25 5=0.2 8=0.125")
    for message in ("number 0: the model failed", "numbers.txt: blank line", "number nan: the model failed"):
        assert message in caplog.text


def test_a_model_that_fails_on_everything_ends_the_run(tmp_path):
    with pytest.raises(PanError, match="failed on every problem"):
        run(tmp_path, ["0"] * 10, Reciprocals())
    assert files(tmp_path) == []


@pytest.mark.parametrize("texts", [["2"], ["2", "4"], ["1", "2", ""], ["1", "1", "1", "4"]])
def test_a_model_that_fails_on_all_of_a_small_input_leaves_the_earlier_answers(tmp_path, texts):
    earlier = run(tmp_path, texts, Reciprocals())[1]
    with pytest.raises(PanError, match=r"failed on every problem.*out of memory"):
        run(tmp_path, texts, Reciprocals(too_large=["2", "4"]))
    assert answers_in(tmp_path) == earlier
    assert run(tmp_path, texts, Reciprocals())[1] == earlier


def test_a_passing_failure_is_tried_again_and_the_work_after_it_is_kept(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, NUMBERS, Reciprocals(stop_at="10", too_large=["5"]))
    model = Reciprocals()
    assert run(tmp_path, NUMBERS, model) == run(tmp_path / "plain", NUMBERS, Reciprocals())
    assert model.asked == ["4", "5", "6", "10"]


def test_a_second_run_into_one_folder_is_refused_and_harms_nothing(tmp_path):
    with open_workspace(tmp_path, [], 0) as first:
        (first.staging / "answer").write_text("first")
        with pytest.raises(PanError, match="another run"):
            run(tmp_path, NUMBERS, Reciprocals())
    assert files(tmp_path) == ["answer"]


@pytest.mark.parametrize(
    ("obstacle", "make", "message"),
    [
        ("out", Path.touch, "A file is in the way"),
        ("out/set", Path.touch, "A file is in the way"),
        ("out/set/answers.txt", Path.mkdir, "not an ordinary file"),
    ],
)
def test_an_unusable_output_is_found_before_any_work(tmp_path, obstacle, make, message):
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    make(tmp_path / obstacle)
    model = Reciprocals()
    with pytest.raises(PanError, match=message):
        run(tmp_path / "out", NUMBERS, model)
    assert model.asked == []


@pytest.mark.skipif(os.getuid() != 0, reason="needs root, to make a root-owned folder")
def test_a_user_who_meets_a_root_owned_output_is_told_what_to_do(tmp_path, monkeypatch):
    tmp_path.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir(0o755)
    os.setresuid(1000, 1000, 0)
    try:
        with pytest.raises(PanError, match=r"belongs to root, and this is user 1000.*mkdir out"):
            run(Path("out"), NUMBERS, Reciprocals())
    finally:
        os.setresuid(0, 0, 0)


def test_a_disk_that_fills_midway_is_a_clear_error_and_keeps_the_finished_work(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        with pytest.raises(PanError, match="Make room"):
            run(tmp_path, NUMBERS, Reciprocals())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    model = Reciprocals()
    assert run(tmp_path, NUMBERS, model) == run(tmp_path / "plain", NUMBERS, Reciprocals())
    assert model.asked == NUMBERS[3:]


def test_a_read_only_output_is_told_what_to_do():
    with pytest.raises(PanError, match="no :ro"), writing_to(Path("out")):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))


def test_progress_counts_whole_chunks_so_the_time_left_is_not_inflated(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("pan_common.io.progress.SECONDS_BETWEEN_LINES", 0)
    Parser("pan", "", "pan_verify", lambda _: run(tmp_path, NUMBERS, Reciprocals())[0]).main([])
    assert re.findall(r"answering: (\d+) of 10", capsys.readouterr().err) == ["3", "6", "9", "10"]
