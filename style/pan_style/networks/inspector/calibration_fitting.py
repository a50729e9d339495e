"""Sets the gate on one-author documents, and counts what it then misses."""

import numpy as np
from sklearn.linear_model import QuantileRegressor

from pan_common.training.heads import Features
from pan_style.networks.inspector.calibration import (
    FALSE_ALARMS,
    GATE,
    MISSES,
    PASSAGE_LENGTHS,
    gate_of,
    gate_terms,
    nearest_length,
)
from pan_style.networks.inspector.division import divide
from pan_style.networks.inspector.findings import findings_of
from pan_style.networks.inspector.heads import Heads
from pan_style.networks.inspector.judging import Case
from pan_style.networks.inspector.trials import Trial, runs_of


def calibration_rows(trial: Trial, heads: Heads) -> Features:
    """A row for a one-author document, or else for each stranger's passage: any run but the main writer's."""
    manuscript, is_alone = trial.manuscript, len(set(trial.manuscript.authors)) == 1
    if is_alone and manuscript.from_one_work:  # too easy: real documents change topic and kind of section
        return {}
    case = Case(trial.blocks, trial.context, heads)
    findings, lengths, runs = findings_of(case), trial.blocks.lengths, runs_of(trial.authors)
    found = [(0, False)] if is_alone else []
    if len(runs) > 1 and not (manuscript.has_foreign or manuscript.known):
        said, main = divide(case, findings, 0).authors, np.bincount(trial.authors, lengths).argmax()

        def writer_of(blocks: np.ndarray) -> int:
            return int(np.bincount(said[blocks], lengths[blocks]).argmax())

        host = writer_of(trial.authors == main)
        strangers = [run for run in runs if trial.authors[run[0]] != main]
        found = [(lengths[run].sum(), writer_of(run) != host) for run in strangers]
    return {
        "terms": np.tile(gate_terms(case), (len(found), 1)),
        "strongest": np.full(len(found), findings[0].log_odds if findings else -20.0),
        "length": np.array([length for length, _ in found], int),
        "noticed": np.array([noticed for _, noticed in found], bool),
    }


def fit_calibration(rows: Features, false_alarms: float) -> Features:
    alone, terms = rows["length"] == 0, rows["terms"]
    regression = QuantileRegressor(quantile=1 - false_alarms, alpha=1e-4)
    regression.fit(terms[alone, :-1], rows["strongest"][alone] - terms[alone, -1])
    gate = regression.coef_ + regression.intercept_ * (np.arange(len(regression.coef_)) < 3)
    passes = rows["strongest"] > gate_of(terms, gate) + 1e-6
    misses = np.zeros((len(PASSAGE_LENGTHS), 2), np.int32)
    for length, noticed in zip(rows["length"][~alone], (rows["noticed"] & passes)[~alone], strict=True):
        misses[nearest_length(length)] += not noticed, 1
    return {GATE: gate, FALSE_ALARMS: np.array([passes[alone].mean()]), MISSES: misses}
