"""pan-verify train."""

from collections.abc import Sequence
from pathlib import Path

from scipy.special import expit

from pan_common.cli.training import run_training
from pan_common.training.run import Trained
from pan_verify.data.training_corpus import read_corpus
from pan_verify.networks.calibration import TrainedAndScored
from pan_verify.networks.registry import NETWORKS


def train(recipe: str | Path, data: Sequence[Path], output: Path, encoder: Path | None = None) -> None:
    run_training(NETWORKS, read_corpus, recipe, data, output, encoder, _calibrated)


def _calibrated(trained: Trained) -> Trained:
    if not isinstance(trained, TrainedAndScored):
        return trained
    from pan_verify.evaluation.calibration_fitting import calibration_weights  # slow, so not before a refusal
    from pan_verify.evaluation.measures import auc, cllr

    same, probabilities = trained.same, expit(trained.log_odds)
    facts = {
        f"AUC on {len(same)} held-out pairs of all lengths": f"{auc(same, probabilities):.3f}",
        "Cllr on them": f"{cllr(same, probabilities):.3f}",
    }
    calibration = calibration_weights(trained.log_odds, same, trained.lengths)
    return Trained({**trained.weights, **calibration}, {**trained.facts, **facts})
