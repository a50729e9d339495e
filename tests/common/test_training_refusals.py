"""`train` refuses what it cannot use before anything slow, and leaves things as they were."""

import json
import subprocess
import sys

import pytest

import pan_verify.cli
from pan_common.io.errors import PanError, UsageError
from pan_common.training.work_folder import work_folder
from run_inputs import CHECKOUT, SENTENCES, contents

TRAIN = """
import sys
from pan_{}.cli import main
status = main(["train", *sys.argv[1:]])
print(*sys.modules)
sys.exit(status)
"""


@pytest.mark.parametrize(
    ("system", "recipe", "data", "output", "status", "cause"),
    [
        ("verify", "best", "empty", "new/model", 2, "the folder is empty"),
        ("verify", "best", "few.jsonl", "new/model", 2, "Too few authors"),
        ("verify", "peng21", "one.jsonl", "new/model", 2, "both same-author and different"),
        ("verify", "peng21", "few.jsonl", "few.jsonl/model", 1, "a file is in the way"),
        ("style", "best", "empty", "new/model", 2, "the folder is empty"),
        ("style", "best", CHECKOUT / "examples/style/dataset1", "new/model", 2, "documents are too few"),
        ("style", "bbcg", "few.jsonl", "new/model", 2, "PAN's folders only"),
        ("style", "bbcg", CHECKOUT / "examples/style", "few.jsonl", 1, "a file is in the way"),
    ],
)
def test_a_refusal_comes_before_keras_and_the_encoder(system, recipe, data, output, status, cause, tmp_path):
    (tmp_path / "empty").mkdir()
    for name, authors in (("few.jsonl", 6), ("one.jsonl", 1)):
        lines = ({"author": n % authors, "text": f"{n} {'. '.join(SENTENCES[0])}"} for n in range(12))
        (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
    before = sorted(tmp_path.rglob("*"))
    command = [sys.executable, "-c", TRAIN.format(system), "--recipe", recipe, "-i", data, "-o", output]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status and cause in done.stderr
    assert not {"keras", "tensorflow", "huggingface_hub"} & set(done.stdout.split())
    assert sorted(tmp_path.rglob("*")) == before


def stop(output, error, after_a_checkpoint=True):
    with pytest.raises((KeyboardInterrupt, PanError)), work_folder(output, "setup", []) as work:
        if after_a_checkpoint:
            (work / "checkpoint").write_text("an hour's work")
        raise error


def test_a_mistyped_input_does_not_cost_an_interrupted_runs_work(tmp_path):
    stop(tmp_path / "model", KeyboardInterrupt())
    (tmp_path / "empty").mkdir()
    argv = ["train", "--recipe", "fast", "-i", tmp_path / "empty", "-o", tmp_path / "model"]
    assert pan_verify.cli.main(argv) == 2
    assert list(contents(tmp_path / "model").values()) == [b"an hour's work"]


@pytest.mark.parametrize(
    ("error", "after_a_checkpoint", "kept"),
    [
        (OSError("disk full"), True, True),
        (UsageError("too few"), True, False),
        (PanError("no BERT"), False, False),
    ],
)
def test_the_work_folder_stays_only_if_a_rerun_could_use_it(error, after_a_checkpoint, kept, tmp_path):
    stop(tmp_path, error, after_a_checkpoint)
    assert (tmp_path / ".training").exists() == kept
