"""make reproduce, for both systems."""

import hashlib
import json
import shutil
import sys
from argparse import Namespace
from pathlib import Path

import pytest

from pan_common.cli.reproduction import Record
from pan_common.io.errors import PanError, UsageError
from pan_style.commands import reproduce as style
from pan_verify.commands import reproduce as verify

EXAMPLES = Path(__file__).parents[2] / "examples"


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


def test_without_keras_it_says_what_to_install_before_any_work(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)
    assert verify.main(["--data", EXAMPLES / "verify", "--output", tmp_path / "out"]) == 2
    assert "pip install 'pan-authorship[keras]'" in capsys.readouterr().err and not list(tmp_path.iterdir())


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


def reproduce_twice(system, corpus, encoder, capsys, *flags):
    """From the zip, and then from the folder, which has nothing left to do."""
    output = corpus.with_name("out")
    flags = ["--recipe", "toy", "--encoder", encoder, "--output", output, *flags]
    archive = shutil.make_archive(str(corpus), "zip", corpus.parent, corpus.name)
    assert system.main(["--data", archive, *flags]) == 0
    table, messages = capsys.readouterr()
    assert messages.index("takes roughly") < messages.index("training ...")
    assert table == (output / "results.md").read_text() and (output / "model/config.json").exists()
    assert system.main(["--data", corpus, *flags]) == 0
    again, messages = capsys.readouterr()
    assert again == table and "training: already done" in messages and "predicting: already done" in messages
    return table, json.loads((output / "record.json").read_text())


def test_peng21_from_the_zip_to_the_table(tmp_path, tiny_encoder, capsys):
    corpus = tmp_path / "pan20-training-small"
    corpus.mkdir()
    for source, suffix in (("pairs", ""), ("truth", "-truth")):
        lines = (EXAMPLES / f"verify/{source}.jsonl").read_text(encoding="utf-8").splitlines() * 20
        records = (json.dumps(json.loads(line) | {"id": number}) for number, line in enumerate(lines[:20]))
        (corpus / f"{corpus.name}{suffix}.jsonl").write_text("\n".join(records))
    table, record = reproduce_twice(verify, corpus, tiny_encoder, capsys, "--split", "2")
    assert f"| overall | {record['figures']['overall']:.4f} | 0.9460 |" in table and "not comparable" in table
    assert record["pairs"] == {"train": 17, "validation": 3} and record["seed"] == record["recipe"]["seed"]
    pairs = (corpus / f"{corpus.name}.jsonl").read_bytes()
    assert record["data_sha256"]["pairs"] == hashlib.sha256(pairs).hexdigest()
    assert len((tmp_path / "out/answers/answers.jsonl").read_text().splitlines()) == 3


def test_bbcg_from_the_zip_to_the_table(tmp_path, tiny_encoder, capsys):
    for dataset in (EXAMPLES / "style").iterdir():
        for split in ("train", "validation"):
            shutil.copytree(dataset, tmp_path / "pan22" / dataset.name / split)
    table, record = reproduce_twice(style, tmp_path / "pan22", tiny_encoder, capsys)
    assert f"| Task 2 macro F1 | {record['figures']['task2_f1_score']:.4f} | 0.4295 |" in table
    assert f"| Task 3 accuracy | {record['figures']['task3_accuracy']:.4f} | 0.6767 |" in table
    assert len(record["data_sha256"]) == 6 and "keras" in record["steps"]["training"]["versions"]
