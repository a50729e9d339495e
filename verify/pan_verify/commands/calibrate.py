"""pan-verify calibrate."""

import logging
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import cast

import numpy as np
from scipy.special import expit, logit

from pan_common.artifacts.card import card
from pan_common.artifacts.model_folder import CARD, RECIPE, ModelFolder, new_model_folder, save_model
from pan_common.encoder.source import EncoderSource, with_commit
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import open_input
from pan_common.io.progress import progress
from pan_verify.data.author_folders import pairs_of
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import pairs_or_texts
from pan_verify.evaluation.calibration_fitting import calibration_weights, fit_line
from pan_verify.evaluation.measures import cllr
from pan_verify.networks.calibration import HELD_OUT, Calibration, HeldOut, held_out_rows
from pan_verify.networks.evidence import Basis
from pan_verify.networks.registry import NETWORKS
from pan_verify.verifier import Verifier

log = logging.getLogger(__name__)

FEWEST_PAIRS = 10  # of each class


def calibrate(
    model: str | Path | None, data: Path, output: Path, runtime: str = "auto", encoding: str = "utf-8"
) -> None:
    """Saves a copy of `model` whose probabilities and band of doubt fit the labelled texts in `data`."""
    with new_model_folder(output):
        _calibrate(ModelFolder.open("pan_verify", model), data, output, runtime, encoding)


def _calibrate(folder: ModelFolder, data: Path, output: Path, runtime: str, encoding: str) -> None:
    uncalibrated = {field.name: np.array(field.default) for field in fields(Calibration)}
    with open_input(data) as opened:
        pairs = _pairs_in(opened, encoding)
        same = np.array([pair.same for pair in pairs], bool)
        _check_classes(same, "")
        verifier = Verifier(replace(folder, weights=folder.weights | uncalibrated), runtime)
        verdicts = verifier.predict(
            (p.known, p.questioned) for p in progress(pairs, len(pairs), "scoring", "pairs")
        )
    # A network that gives a figure in any language can be calibrated for any.
    scored = np.array([v.judged if verifier.takes_reference else not v.too_short for v in verdicts])
    _check_classes(same[scored], " that are long enough to judge, and in a language that the model knows")
    probabilities, lengths = np.array([(v.probability, v.length) for v in verdicts])[scored].T
    same, log_odds = same[scored], logit(probabilities)
    line = fit_line(log_odds, same)
    if line[0] <= 0:
        raise UsageError(
            f"The model scores the same-author pairs of {data} no higher than the others, so no calibration "
            "can help. Check that the truth is not reversed."
        )
    fitted = Calibration(*line)
    change = (
        f"{cllr(same, probabilities):.3f} uncalibrated, {cllr(same, expit(fitted.apply(log_odds))):.3f} after"
    )
    facts = {"Calibrated from": verifier.name, "Data": data.name, "Pairs": len(same), "Cllr on them": change}
    texts = {CARD: card(output.absolute().name, facts) + _text_of(folder.path / CARD, "\n---\n\n")}
    texts[RECIPE] = _text_of(folder.path / RECIPE)
    weights = folder.weights | calibration_weights(HeldOut.of_one_kind(log_odds, same, lengths), fitted)
    former = held_out_rows(folder.weights)
    weights[HELD_OUT] = np.concatenate([weights[HELD_OUT], former[former[:, 3] >= Basis.REFERENCE]])
    published = None if folder.holds_whole_encoder else NETWORKS.recipe_of(folder).encoder
    tables = with_commit(folder.recipe, EncoderSource.of(published)) if published else folder.recipe
    try:
        save_model(output, "pan_verify", tables, weights, texts, folder.own_encoder_files)
    except OSError as error:
        raise PanError(f"cannot write a model to {output}: {error.strerror}. Nothing was saved.") from error
    log.info("Saved the model in %s. Cllr on these pairs: %s.", output, change)


def _pairs_in(data: Path, encoding: str) -> Sequence[LabelledPair]:
    found = pairs_or_texts(data, encoding)
    if isinstance(found[0], AuthorText):
        return pairs_of(cast(Sequence[AuthorText], found))
    return cast(Sequence[LabelledPair], found)


def _check_classes(same: np.ndarray, which: str) -> None:
    if min(same.sum(), (~same).sum()) < FEWEST_PAIRS:
        raise UsageError(
            f"Calibration needs at least {FEWEST_PAIRS} same-author and {FEWEST_PAIRS} different-author "
            f"pairs{which}; found {same.sum()} and {(~same).sum()}."
        )


def _text_of(file: Path, prefix: str = "") -> str:
    return prefix + file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
