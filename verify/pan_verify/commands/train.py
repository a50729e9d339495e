"""pan-verify train."""

from collections.abc import Sequence
from pathlib import Path

from scipy.special import expit

from pan_common.artifacts.weights import array_of_names
from pan_common.cli.training import run_training
from pan_common.training.run import Trained
from pan_verify.data.training_corpus import Corpus, read_corpus
from pan_verify.networks.calibration import Calibration, TrainedAndScored
from pan_verify.networks.evidence import LANGUAGES, Basis
from pan_verify.networks.registry import NETWORKS


def train(
    recipe: str | Path | None,
    data: Sequence[Path],
    output: Path,
    encoder: Path | None = None,
    encoding: str = "utf-8",
    start: str | Path | None = None,
) -> None:
    languages: list[str] = []

    def read(paths: Sequence[Path]) -> Corpus:
        corpus = read_corpus(paths, encoding)
        languages.extend(corpus.languages)
        return corpus

    def finish(trained: Trained) -> Trained:
        trained = calibrated(trained)
        return Trained({LANGUAGES: array_of_names(languages), **trained.weights}, trained.facts)

    run_training(NETWORKS, read, recipe, data, output, encoder, start, finish)


def calibrated(trained: Trained) -> Trained:
    if not isinstance(trained, TrainedAndScored):
        return trained
    from pan_verify.evaluation import calibration_fitting  # slow, so not before a refusal
    from pan_verify.evaluation.measures import auc, cllr

    pairs = trained.held_out
    familiar = pairs[pairs.bases == Basis.FAMILIAR_KIND]
    same, probabilities = familiar.same, expit(familiar.log_odds)
    facts = {
        f"AUC on {len(same)} held-out pairs of all lengths": f"{auc(same, probabilities):.3f}",
        "Cllr on them": f"{cllr(same, probabilities):.3f}",
    }
    start = Calibration(surest_unfamiliar=calibration_fitting.surest_unfamiliar(pairs))
    calibration = calibration_fitting.calibration_weights(pairs, start)
    return Trained({**trained.weights, **calibration}, {**trained.facts, **facts})
