"""That the benchmark measures the right things. How fast anything is, only `make bench` says."""

import json
import shutil

import pytest

from benchmarks import __main__ as bench
from benchmarks import casework, commands, costs, samples
from benchmarks.table import Row
from pan_common.io.errors import PanError
from tools.images import ROOT


@pytest.mark.parametrize(
    ("row", "ending"),
    [
        (Row("", "", 3.0, "×", at_least=3), "| 3.00× | ≥ 3× | yes |"),
        (Row("", "", 2.9, "×", at_least=3), "| 2.90× | ≥ 3× | **no** |"),
        (Row("", "", 0.005, at_most=0.005), "| 0.0050 | ≤ 0.005 | yes |"),
        (Row("", "", 0.006, at_most=0.005), "| 0.0060 | ≤ 0.005 | **no** |"),
    ],
)
def test_a_missed_target_is_marked(row, ending):
    assert str(row).endswith(ending)


def test_the_noted_probabilities_and_figures_are_those_of_the_command(tmp_path):
    corpus = shutil.copytree(ROOT / "examples/style", tmp_path / "validation")
    drawn = samples.style_samples(corpus, tmp_path, size=3, units=2)
    problems = sorted(drawn.whole.folder.glob("*/problem-*.txt"))
    assert [problem.parent.name for problem in problems] == ["dataset1", "dataset2", "dataset3"]
    assert [len((s.folder / "problem-1.txt").read_bytes().split(b"\n")) for s in drawn.lengths] == [2, 20]

    run = commands.run_once(drawn.whole, "fast", commands.TUNED)
    boundaries = sorted(problem.read_bytes().count(b"\n") for problem in problems)
    assert sorted(map(len, run.probabilities.values())) == boundaries
    assert list(commands.figures(drawn.whole, run)) == [f"task{task}_f1_score" for task in (1, 2, 3)]


def test_the_probabilities_of_a_commands_forks_are_noted(tmp_path):
    pairs = [json.dumps({"id": n, "pair": [f"Text {n}.", "Another."]}) for n in range(70)]
    samples.write(tmp_path / "in/pairs.jsonl", pairs)
    run = commands.run_once(samples.Sample("verify", tmp_path / "in", ""), "fast", commands.TUNED)
    assert len(run.probabilities) == len(pairs)


def test_the_pairs_for_the_cost_of_one_share_no_text():
    lines = [json.dumps({"pair": list(pair)}).encode() for pair in ("ab", "bc", "cd", "ea")]
    assert list(casework.pairs_of_new_texts(lines)) == [lines[0], lines[2]]


def test_a_command_that_fails_is_not_timed():
    with pytest.raises(PanError, match="No module named absent"):
        costs.side_by_side([costs.Command(["absent"])], 1)


def test_a_sample_larger_than_the_corpus_is_refused(capsys):
    assert bench.main(["--verify-data", str(ROOT / "examples/verify"), "--sections", "speed"]) == 2
    assert "asked for 200" in capsys.readouterr().err
