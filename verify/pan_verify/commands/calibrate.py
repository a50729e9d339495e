"""pan-verify calibrate."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from scipy.special import expit

from pan_common.artifacts.card import card
from pan_common.artifacts.model_folder import CARD, RECIPE, ModelFolder, new_model_folder, save_model
from pan_common.artifacts.provenance import CALIBRATIONS, provenance_of
from pan_common.documents.corpora.options import DEFAULT_OPTIONS, ReadingOptions
from pan_common.embedding.reference import Reference
from pan_common.encoder.source import EncoderSource, with_commit
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import open_input
from pan_common.io.progress import progress
from pan_common.scoring.scorer import Basis
from pan_verify.data.author_folders import pairs_of
from pan_verify.data.cleaning import clean
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import pairs_or_texts
from pan_verify.evaluation.calibration_fitting import fit_to_users_pairs
from pan_verify.evaluation.measures import auc, cllr
from pan_verify.networks.calibration import HELD_OUT, ONLY_KIND, WITH_REFERENCE, held_out_rows
from pan_verify.networks.folder_migration import migrated
from pan_verify.networks.registry import NETWORKS
from pan_verify.verifier import Verifier

log = logging.getLogger(__name__)

FEWEST_PAIRS = 10  # of each class
_REFERENCE_TEXTS = 30


class _Scored(NamedTuple):
    same: np.ndarray
    log_odds: np.ndarray
    cosine_test: np.ndarray
    lengths: np.ndarray
    bases: np.ndarray


def calibrate(
    model: str | Path | None,
    data: Path,
    output: Path,
    runtime: str = "auto",
    reading: ReadingOptions = DEFAULT_OPTIONS,
) -> None:
    """Saves a copy of `model` whose probabilities and band of doubt fit the labelled texts in `data`."""
    with new_model_folder(output):
        _calibrate(migrated(ModelFolder.open("pan_verify", model)), data, output, runtime, reading)


def _calibrate(folder: ModelFolder, data: Path, output: Path, runtime: str, reading: ReadingOptions) -> None:
    with open_input(data) as opened:
        pairs = _pairs_in(opened, reading)
        verifier = Verifier(folder, runtime)
        scored = {"": _scored(verifier, pairs, None)}
        if verifier.takes_reference and (reference := _reference_among(pairs)):
            scored[WITH_REFERENCE] = _scored(verifier, pairs, reference)
    most = max(scored.values(), key=lambda own: _fewest(own.same))
    _check_classes(most.same, " that are long enough to judge, and in a language that the model knows")
    scored = {prefix: own for prefix, own in scored.items() if _fewest(own.same) >= FEWEST_PAIRS}
    if verifier.takes_reference and WITH_REFERENCE not in scored:
        log.warning("too few writers to draw a reference from, so answers with one stay as they were")
    if auc(most.same, most.log_odds + most.cosine_test) <= 0.5:
        raise UsageError(
            f"The model scores the same-author pairs of {data} no higher than the others, so no calibration "
            "can help. Check that the truth is not reversed."
        )
    weights, rows, changes = dict(folder.weights), held_out_rows(folder.weights), []
    for prefix, (same, log_odds, cosine_test, lengths, bases) in scored.items():
        fitted = fit_to_users_pairs(log_odds, cosine_test, same)
        after = expit(fitted.apply(log_odds, cosine_test))
        own_rows = np.stack([lengths, same, after, bases, np.full(len(same), ONLY_KIND)], 1, dtype="f4")
        rows = np.concatenate([own_rows, rows[(rows[:, 3] >= Basis.COHORT) != bool(prefix)]])
        weights |= fitted.weights(prefix) | {HELD_OUT: rows}
        before, how = cllr(same, expit(log_odds)), " with a reference" if prefix else ""
        changes.append(f"{before:.3f} uncalibrated, {cllr(same, after):.3f} after{how}")
    change = "; ".join(changes)
    facts = {
        "Calibrated from": verifier.name,
        "Data": data.name,
        "Pairs": len(most.same),
        "Cllr on them": change,
    }
    record = provenance_of([data])
    provenance = folder.provenance | {CALIBRATIONS: [*folder.provenance.get(CALIBRATIONS, []), record]}
    texts = {CARD: card(output.absolute().name, facts, record) + _text_of(folder.path / CARD, "\n---\n\n")}
    texts[RECIPE] = _text_of(folder.path / RECIPE)
    published = None if folder.holds_whole_encoder else NETWORKS.recipe_of(folder).encoder
    tables = with_commit(folder.recipe, EncoderSource.of(published)) if published else folder.recipe
    try:
        save_model(output, "pan_verify", tables, weights, texts, folder.own_encoder_files, provenance)
    except OSError as error:
        raise PanError(f"cannot write a model to {output}: {error.strerror}. Nothing was saved.") from error
    log.info("Saved the model in %s. Cllr on these pairs: %s.", output, change)


def _scored(verifier: Verifier, pairs: Sequence[LabelledPair], reference: Reference | None) -> _Scored:
    """A network that gives a figure in any language can be calibrated for any."""
    shown = progress(pairs, len(pairs), "scoring with a reference" if reference else "scoring", "pairs")
    found = verifier.uncalibrated(((pair.known, pair.questioned) for pair in shown), reference)
    rows = [
        (pair.same, it.log_odds, it.cosine_test, blank.length, it.basis if reference else Basis.FAMILIAR_KIND)
        for pair, (blank, it) in zip(pairs, found, strict=True)
        if it and (it.basis >= Basis.COHORT) == bool(reference)
    ]
    same, *others = np.array(rows).reshape(-1, len(_Scored._fields)).T
    return _Scored(same == 1, *others)


def _reference_among(pairs: Sequence[LabelledPair]) -> Reference | None:
    """One text each of some of the writers, if there are enough."""
    texts = {(pair.authors or ("", ""))[1] or f"pair {pair.id}": pair.questioned for pair in pairs}
    try:
        return Reference(
            list(texts.items())[:: len(texts) // _REFERENCE_TEXTS or 1][:_REFERENCE_TEXTS], clean
        )
    except UsageError:
        return None


def _pairs_in(data: Path, reading: ReadingOptions) -> Sequence[LabelledPair]:
    found = pairs_or_texts(data, reading)
    if isinstance(found[0], AuthorText):
        pairs: Sequence[LabelledPair] = pairs_of(cast(Sequence[AuthorText], found))
        which = " of works, and the pieces of a work count as one"
    else:
        pairs, which = cast(Sequence[LabelledPair], found), ""
    _check_classes(np.array([pair.same for pair in pairs], bool), which)
    return pairs


def _fewest(same: np.ndarray) -> int:
    return int(min(same.sum(), (~same).sum()))


def _check_classes(same: np.ndarray, which: str) -> None:
    if _fewest(same) < FEWEST_PAIRS:
        raise UsageError(
            f"Calibration needs at least {FEWEST_PAIRS} same-author and {FEWEST_PAIRS} different-author "
            f"pairs{which}; found {same.sum()} and {(~same).sum()}."
        )


def _text_of(file: Path, prefix: str = "") -> str:
    return prefix + file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
