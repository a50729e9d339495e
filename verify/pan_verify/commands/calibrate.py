"""pan-verify calibrate."""

import logging
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from pan_common.artifacts.card import card
from pan_common.artifacts.model_folder import CARD, RECIPE, ModelFolder, new_model_folder, save_model
from pan_common.encoder.source import EncoderSource, with_commit
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import open_input
from pan_common.io.progress import progress
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.calibration_fitting import calibration_weights, fit_line
from pan_verify.evaluation.measures import cllr
from pan_verify.networks.calibration import Calibration
from pan_verify.networks.registry import NETWORKS
from pan_verify.verifier import Verifier

log = logging.getLogger(__name__)

FEWEST_PAIRS = 10  # of each class


def calibrate(model: str | Path | None, data: Path, output: Path, runtime: str = "auto") -> None:
    """Saves a copy of `model` whose probabilities and band of doubt fit the labelled pairs in `data`."""
    with new_model_folder(output):
        _calibrate(ModelFolder.open("pan_verify", model), data, output, runtime)


def _calibrate(folder: ModelFolder, data: Path, output: Path, runtime: str) -> None:
    with open_input(data) as opened:
        pairs = labelled_pairs(opened)
        same = np.array([pair.same for pair in pairs])
        _check_classes(same, "")
        verifier = Verifier(folder, runtime)
        verdicts = verifier.predict(
            (p.known, p.questioned) for p in progress(pairs, len(pairs), "scoring", "pairs")
        )
    judged = np.array([not verdict.too_short for verdict in verdicts])
    before, lengths = np.array([(v.probability, v.length) for v in verdicts])[judged].T
    same = same[judged]
    _check_classes(same, " that are long enough to judge")

    old = Calibration.from_weights(folder.weights)
    log_odds = (logit(before) - old.intercept) / old.slope
    line = fit_line(log_odds, same)
    if line[0] <= 0:
        raise UsageError(
            f"The model scores the same-author pairs of {data} no higher than the others, so no calibration "
            "can help. Check that the truth is not reversed."
        )
    change = (
        f"{cllr(same, before):.3f} before, {cllr(same, expit(Calibration(*line).apply(log_odds))):.3f} after"
    )
    facts = {"Calibrated from": verifier.name, "Data": data.name, "Pairs": len(same), "Cllr on them": change}
    texts = {CARD: card(output.absolute().name, facts) + _text_of(folder.path / CARD, "\n---\n\n")}
    texts[RECIPE] = _text_of(folder.path / RECIPE)
    weights = folder.weights | calibration_weights(log_odds, same, lengths, line)
    published = None if folder.own_encoder_files else NETWORKS.recipe_of(folder).encoder
    tables = with_commit(folder.recipe, EncoderSource.of(published)) if published else folder.recipe
    try:
        save_model(output, "pan_verify", tables, weights, texts, folder.own_encoder_files)
    except OSError as error:
        raise PanError(f"cannot write a model to {output}: {error.strerror}. Nothing was saved.") from error
    log.info("Saved the model in %s. Cllr on these pairs: %s.", output, change)


def _check_classes(same: np.ndarray, which: str) -> None:
    if min(same.sum(), (~same).sum()) < FEWEST_PAIRS:
        raise UsageError(
            f"Calibration needs at least {FEWEST_PAIRS} same-author and {FEWEST_PAIRS} different-author "
            f"pairs{which}; found {same.sum()} and {(~same).sum()}."
        )


def _text_of(file: Path, prefix: str = "") -> str:
    return prefix + file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
