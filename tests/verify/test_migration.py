"""Folders that release 0.2 saved with its learnt heads."""

import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import logit

from pan_common.artifacts.model_folder import ModelFolder
from pan_verify import Verifier
from pan_verify.cli import main
from pan_verify.evaluation.measures import auc
from pan_verify.networks.folder_migration import migrated
from pinned_answers import PINNED
from run_inputs import contents
from writers import new_pairs, write_author_folders, write_texts

PLAIN, CALIBRATED = (PINNED / f"format-2/verify/{name}" for name in ("contrastive", "contrastive-calibrated"))
PAIRS, SAME = new_pairs(24)


def test_the_embedding_stays_and_the_heads_and_their_error_rates_go():
    stored, weights = (
        load_file(PLAIN / "weights.safetensors"),
        migrated(ModelFolder.open("pan_verify", PLAIN)).weights,
    )
    embedding = [name for name in stored if name.startswith("embedding/")]
    assert embedding and all(np.array_equal(weights[name], stored[name]) for name in embedding)
    assert {"held_out", "familiar_scores/0", "attribution_range"} <= stored.keys() - weights.keys()
    assert Verifier.load(PLAIN).held_out_scores(2500) is None


def test_it_tells_authors_apart_within_the_hold_that_it_had():
    verdicts = Verifier.load(PLAIN).predict(PAIRS)
    assert auc(SAME, [verdict.probability for verdict in verdicts]) > 0.9
    unfamiliar = Verifier.load(PLAIN).predict([(a.title(), b.title()) for a, b in PAIRS])
    assert all("unfamiliar" in v.limits and 0.333 < v.likelihood_ratio < 3.001 for v in unfamiliar)


def test_the_users_calibration_still_applies():
    stored = load_file(CALIBRATED / "weights.safetensors")
    verifier = Verifier.load(CALIBRATED)
    raw = np.array([evidence.log_odds for _, evidence in verifier.uncalibrated(PAIRS, None)])
    verdicts = verifier.predict(PAIRS)
    assert abs(stored["slope"] - 1) > 0.1 and not any(verdict.limits for verdict in verdicts)
    expected = (stored["slope"] * raw + stored["intercept"]).clip(-12, 12)
    assert logit([verdict.probability for verdict in verdicts]) == pytest.approx(expected, abs=1e-4)


def test_it_is_calibrated_and_trained_on_from_and_stays_as_it_is(tmp_path):
    old = shutil.copytree(PLAIN, tmp_path / "old")
    before, data = contents(old), write_author_folders(tmp_path / "class", 12, works=3)
    assert main(["calibrate", "-i", data, "-o", tmp_path / "calibrated", "--model", old]) == 0
    for name in ("README.md", "recipe.toml"):
        assert (old / name).read_text() in (tmp_path / "calibrated" / name).read_text()
    data = write_texts(tmp_path / "more.jsonl", 20)
    assert main(["train", "--from", old, "-i", data, "-o", tmp_path / "trained"]) == 0
    for name in ("calibrated", "trained"):
        assert auc(SAME, [v.probability for v in Verifier.load(tmp_path / name).predict(PAIRS)]) > 0.9
    assert contents(old) == before
