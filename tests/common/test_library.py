"""What a Python program may expect of both packages."""

import copy
import json
import os
import pickle
import shutil
import subprocess
import sys
from importlib.resources import files

import joblib
import pytest

import pan_style
import pan_verify
from essays import essay
from pan_common.io.errors import PanError, UsageError
from pinned_answers import PINNED

WALKING, BREAD = essay("formal-walking"), essay("chatty-bread")
PROBLEMS = {pan_verify.Verifier: [(WALKING, BREAD)], pan_style.Detector: [WALKING[:2] + BREAD[:2]]}


@pytest.mark.parametrize("package", [pan_verify, pan_style])
def test_the_exceptions_are_exported_and_the_types_declared(package):
    assert (package.PanError, package.UsageError) == (PanError, UsageError)
    model = package.Verifier if package is pan_verify else package.Detector
    with pytest.raises(package.UsageError, match="neither a folder"):
        model.load("no-such-model")
    with pytest.raises(package.LimitError) as caught:
        model.load("fast").predict([["x" * 5_000_001, "y"]])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert files(package).joinpath("py.typed").is_file()


@pytest.mark.parametrize(
    ("kind", "model", "runtime"),
    [
        (pan_verify.Verifier, "fast", "auto"),
        (pan_style.Detector, "fast", "auto"),
        (pan_verify.Verifier, PINNED / "format-1/verify/peng21", "keras"),
        (pan_style.Detector, PINNED / "format-1/style/bbcg-frozen", "auto"),
    ],
)
def test_a_model_survives_pickle_and_deepcopy(kind, model, runtime):
    original = kind.load(model, runtime)
    expected = original.predict(PROBLEMS[kind])
    for twin in (pickle.loads(pickle.dumps(original)), copy.deepcopy(original)):
        assert (twin.predict(PROBLEMS[kind]), twin.fingerprint) == (expected, original.fingerprint)


@pytest.mark.parametrize("kind", PROBLEMS)
def test_a_model_works_in_other_processes_without_its_folder(kind, tmp_path):
    model = kind.load(shutil.copytree(kind.load("fast").folder, tmp_path / "mine"))
    shutil.rmtree(tmp_path / "mine")
    answers = joblib.Parallel(n_jobs=2)(joblib.delayed(model.predict)(PROBLEMS[kind]) for _ in range(2))
    (expected,) = model.predict(PROBLEMS[kind])
    key = "probability" if kind is pan_verify.Verifier else "probabilities"
    assert [getattr(answer, key) for (answer,) in answers] == [
        pytest.approx(getattr(expected, key), 1e-4)
    ] * 2


FIRST_USE = """
import json, logging, os, signal, sys
import pan_style, pan_verify

def state():
    return {
        "environment": dict(os.environ),
        "blocked": "openvino_telemetry" in sys.modules,
        "standard error": os.fstat(2).st_ino,
        "signals": [str(signal.getsignal(number)) for number in (signal.SIGINT, signal.SIGTERM)],
        "filters": len(logging.getLogger("tensorflow").filters),
    }

before = state()
pan_verify.Verifier.load(sys.argv[1]).predict([("One text.", "Another.")])
after = state()
telemetry = {m.tm.__name__ for name, m in list(sys.modules.items()) if "openvino" in name and "tm" in vars(m)}
with open(sys.argv[2], "w") as file:
    json.dump([before, after, sorted(telemetry), logging.getLogger("tensorflow").level], file)
"""


def test_the_first_use_prints_nothing_reports_to_nobody_and_leaves_the_process_as_it_was(tmp_path):
    """With an empty cache it imports TensorFlow, keras-nlp and OpenVINO, and exports two networks."""
    command = [sys.executable, "-c", FIRST_USE, PINNED / "format-1/verify/peng21", tmp_path / "state.json"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    done = subprocess.run(command, capture_output=True, env=environment | {"PAN_CACHE": str(tmp_path)})
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    before, after, telemetry, level = json.loads((tmp_path / "state.json").read_text())
    ours = ("TF_CPP_MIN", "TF_NUM", "HF_", "RAY_", "LOKY_")  # importing TensorFlow sets a few of its own
    for state in (before, after):
        state["environment"] = {k: v for k, v in state["environment"].items() if k.startswith(ours)}
    assert after == before and level == 0
    assert telemetry == ["openvino.tools.ovc.telemetry_stub"]
