"""make reproduce, for both systems."""

from argparse import Namespace

import pytest

from pan_common.errors import PanError, UsageError
from pan_common.reproduction import Record
from pan_style import reproduce as style
from pan_verify import reproduce as verify


@pytest.mark.parametrize(
    ("pairs", "split", "sizes"),
    [(52_601, 1, [36_821, 15_780]), (52_601, 2, [45_000, 7_601]), (500, 1, [350, 150])],
)
def test_the_published_splits(pairs, split, sizes):
    parts = verify.split_indices(pairs, split, seed=1)
    assert [len(parts["train"]), len(parts["validation"])] == sizes
    assert sorted(parts["train"] + parts["validation"]) == list(range(pairs))
    assert parts == verify.split_indices(pairs, split, seed=1) != verify.split_indices(pairs, split, seed=2)


@pytest.mark.parametrize(("system", "place"), [(verify, "pan.webis.de"), (style, "zenodo.org")])
def test_without_data_it_says_where_to_get_it(system, place, tmp_path, capsys):
    for flags in ([], ["--data", tmp_path / "absent.zip"]):
        assert system.main(flags) == 2 and place in capsys.readouterr().err


def test_the_output_may_not_lie_in_the_corpus(tmp_path, capsys):
    assert style.main(["--data", tmp_path, "--output", tmp_path / "out"]) == 2
    assert "must lie outside" in capsys.readouterr().err


def test_a_record_repeats_only_what_is_unfinished_or_stale(tmp_path):
    arguments = Namespace(output=tmp_path, recipe="toy", encoder=None)

    def run(seed=1, failing=""):
        record, done = Record(arguments, {"seed": seed}, {"pairs": "0a"}), []
        for name in "ab":

            def work(name=name):
                done.append(name)
                (tmp_path / name).touch()
                return name == failing

            record.step(name, tmp_path / name, work)
        return done

    with pytest.raises(PanError, match="b failed"):
        run(failing="b")
    assert (run(), run()) == (["b"], [])
    (tmp_path / "a").unlink()
    assert run() == ["a", "b"]
    with pytest.raises(UsageError, match="differs in recipe, seed"):
        run(seed=2)
    assert run() == []
