"""pan-verify train."""

from collections.abc import Sequence
from pathlib import Path

from pan_common.artifacts.weights import array_of_names
from pan_common.cli.training import run_training
from pan_common.documents.corpora.options import DEFAULT_OPTIONS, ReadingOptions
from pan_common.scoring.scorer import Basis
from pan_common.training.run import Trained
from pan_verify.data.training_corpus import Corpus, read_corpus
from pan_verify.networks.calibration import HELD_OUT, Calibration
from pan_verify.networks.evidence import LANGUAGES
from pan_verify.networks.registry import NETWORKS


def train(
    recipe: str | Path | None,
    data: Sequence[Path],
    output: Path,
    encoder: Path | None = None,
    reading: ReadingOptions = DEFAULT_OPTIONS,
    start: str | Path | None = None,
) -> None:
    languages: list[str] = []

    def read(paths: Sequence[Path]) -> Corpus:
        corpus = read_corpus(paths, reading)
        languages.extend(corpus.languages)
        return corpus

    def finish(trained: Trained) -> Trained:
        trained = calibrated(trained)
        return Trained({LANGUAGES: array_of_names(languages), **trained.weights}, trained.facts)

    run_training(NETWORKS, read, recipe, data, output, encoder, start, finish)


def calibrated(trained: Trained) -> Trained:
    """With its band of doubt, for a network that scored pairs by authors whom it never saw."""
    if HELD_OUT not in trained.weights:
        return trained
    from pan_verify.evaluation.calibration_fitting import with_band_of_doubt  # slow, so not before a refusal
    from pan_verify.evaluation.measures import auc, cllr

    _, labels, probabilities, bases, _ = trained.weights[HELD_OUT].T
    same, own = labels[bases < Basis.COHORT] == 1, probabilities[bases < Basis.COHORT]
    figures = f"{auc(same, own):.3f} and {cllr(same, own):.3f}"
    return Trained(
        {**trained.weights, **with_band_of_doubt(Calibration(), own, same).weights()},
        {**trained.facts, f"AUC and Cllr on {len(same)} of the trials' pairs, with no reference": figures},
    )
