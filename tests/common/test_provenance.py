"""What a saved model records of its data, code and libraries."""

import hashlib
import json
import platform
import shutil
import subprocess
from importlib.metadata import version

import numpy as np
import pytest

from pan_common.artifacts.card import card, facts_on
from pan_common.artifacts.model_folder import ModelFolder, save_model
from pan_common.artifacts.provenance import checkout_state, data_record, provenance_of
from pan_verify.commands.calibrate import calibrate
from writers import write_author_folders, write_folder


def digest(path):
    return data_record([path])[0]["sha256"]


def git(folder, *arguments):
    settings = "-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"
    return subprocess.check_output(["git", "-C", folder, *settings, *arguments], text=True).strip()


def write_project(root, name="pan-authorship"):
    package = write_folder(root / "common" / "pan_common", ["code"])
    (root / "pyproject.toml").write_text(f'[project]\nname = "{name}"\n')
    return package


def commit_all(root):
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "First"]):
        git(root, *arguments)
    return git(root, "rev-parse", "HEAD")


def test_a_file_of_pairs_is_recorded_with_its_truth(tmp_path):
    files = {"small.jsonl": b"pairs", "small-truth.jsonl": b"truth"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    expected = [
        {"name": name, "sha256": hashlib.sha256(content).hexdigest()} for name, content in files.items()
    ]
    assert data_record([tmp_path / "small.jsonl"]) == expected


def test_a_folders_digest_follows_its_names_and_contents_alone(tmp_path):
    write_folder(tmp_path / "one" / "Ash", ["a", "b"])
    first = digest(tmp_path / "one")
    copy = shutil.copytree(tmp_path / "one", tmp_path / "two")
    (copy / ".DS_Store").write_text("litter")
    (copy / "Ash" / "back").symlink_to(copy)
    assert digest(copy) == first
    (copy / "Ash").rename(copy / "Elm")
    renamed = digest(copy)
    (copy / "Elm" / "00.txt").write_text("c")
    assert len({first, renamed, digest(copy)}) == 3


def test_a_checkout_gives_its_commit_and_whether_its_code_has_changed(tmp_path):
    package = write_project(tmp_path)
    commit = commit_all(tmp_path)
    write_folder(tmp_path / "models", ["a model that was just built"])
    assert checkout_state(package) == {"commit": commit, "dirty": False}
    (package / "new.py").touch()
    assert checkout_state(package) == {"commit": commit, "dirty": True}


def test_another_repository_is_not_taken_for_ours(tmp_path, monkeypatch):
    ours_in_theirs = write_project(tmp_path / "vendor")
    installed = write_folder(tmp_path / "site-packages" / "pan_common", ["code"])
    theirs = write_project(tmp_path, "another-project")
    commit_all(tmp_path)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    assert [checkout_state(package) for package in (ours_in_theirs, installed, theirs)] == [{}, {}, {}]


@pytest.mark.parametrize(
    ("state", "words"),
    [({}, "9.1.\n"), ({"commit": "abc", "dirty": True}, "9.1, commit `abc` with uncommitted changes.\n")],
)
def test_the_card_names_the_code(state, words):
    record = {"data": [], "code": {"version": "9.1", **state}, "versions": {}}
    facts = {"Narrative: pairs": "a: 3"}
    assert words in (text := card("mine", facts, record)) and facts_on(text) == facts


def test_the_record_changes_neither_the_fingerprint_nor_the_rest_of_the_config(tmp_path):
    records = {"without": {}, "with": provenance_of([write_folder(tmp_path / "data", ["a"])])}
    for name, record in records.items():
        save_model(tmp_path / name, "pan_verify", {"seed": 1}, {"w": np.ones(2)}, {}, [], record)
    old, new = (ModelFolder.open("pan_verify", tmp_path / name) for name in records)
    assert old.fingerprint == new.fingerprint and [old.provenance, new.provenance] == list(records.values())
    old_config, new_config = (json.loads((it.path / "config.json").read_bytes()) for it in (old, new))
    assert new_config == old_config | {"provenance": records["with"]} and old_config["format_version"] == 1


def test_training_records_its_data_and_calibration_adds_its_own(toy_verifier, verify_corpus, tmp_path):
    trained = ModelFolder.open("pan_verify", toy_verifier).provenance
    assert trained["data"] == [{"name": verify_corpus.name, "sha256": digest(verify_corpus)}]
    assert trained["code"]["version"] == version("pan-authorship")
    assert (
        trained["versions"].items() >= {"python": platform.python_version(), "numpy": np.__version__}.items()
    )
    for name in ("README.md", "config.json"):
        text = (toy_verifier / name).read_text()
        assert digest(verify_corpus) in text and str(verify_corpus.parent) not in text

    fast = ModelFolder.open("pan_verify", "fast")
    save_model(tmp_path / "first", "pan_verify", fast.recipe, fast.weights, {}, [], trained)
    essays = write_author_folders(tmp_path / "essays", 6, works=3)
    calibrate(tmp_path / "first", essays, tmp_path / "second")
    calibrated = ModelFolder.open("pan_verify", tmp_path / "second").provenance
    (added,) = calibrated.pop("calibrations")
    assert calibrated == trained and added["data"] == [{"name": "essays", "sha256": digest(essays)}]
    assert digest(essays) in (tmp_path / "second" / "README.md").read_text()
