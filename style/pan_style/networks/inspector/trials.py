"""Assembled documents' joins with the truth about each, and what is fitted to them."""

from itertools import pairwise

import numpy as np
from sklearn.linear_model import LogisticRegression, QuantileRegressor

from pan_common.training.features import Features
from pan_style.data.manuscripts import Manuscript
from pan_style.networks.inspector.blocks import Blocks, block_starts
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.error_rates import FALSE_ALARMS, MISSES, PASSAGE_LENGTHS, nearest_length
from pan_style.networks.inspector.passages import PASSAGE_THRESHOLD, length_terms, strongest_passages
from pan_style.networks.inspector.segments import segments_of
from pan_style.networks.inspector.tree import joins_of
from pan_style.networks.inspector.weighing import (
    REGRESSION,
    TERMS,
    THRESHOLD,
    is_familiar,
    is_one_work,
    terms_of,
    threshold_terms,
)

_PURE = 0.7  # of a side, by one author
_FOREIGN_WORTH = 4  # what people paste in is more often from elsewhere than from a like writer
_WORTH_OF_SHARE = 1.5  # a power; or a long document's many short passages would use up its false alarms
_FEWEST_TRIALS = 30
_NO_JOIN = -10.0  # log odds


def rows_of(manuscript: Manuscript, context: Context) -> Features:
    """`terms`, `differ` and `is_clear` have a row for each join, `probe` and `passage_score` one for each
    probe's strongest passage, and the rest one for the document."""
    starts, lengths = block_starts(manuscript.units), [len(unit) for unit in manuscript.units]
    if len(starts) < 2:
        return {}
    blocks, count = (
        Blocks.of(manuscript.units, starts, context.space, context.probes),
        max(manuscript.authors) + 1,
    )
    spans = (slice(*ends) for ends in pairwise([*starts, len(lengths)]))
    written = np.array([np.bincount(manuscript.authors[own], lengths[own], count) for own in spans])
    joins = list(joins_of(blocks, segments_of(blocks), context))
    sides = np.array([[written[join.smaller].sum(0), written[join.larger].sum(0)] for join in joins])
    sides = sides.reshape(len(joins), 2, count)
    differ, is_pure = np.ptp(sides.argmax(2), 1) > 0, (sides.max(2) >= _PURE * sides.sum(2)).all(1)
    passages = strongest_passages(blocks, np.arange(len(blocks)))
    document = {
        "joins": len(joins),
        "passages": len(passages),
        "length_terms": length_terms(blocks),
        "threshold_terms": threshold_terms(blocks, context),
        "second_author": np.sort(np.append(written.sum(0), 0))[-2],
        "familiar": is_familiar(blocks, context),
        "one_work": is_one_work(blocks, context),
        "has_known": bool(manuscript.known),
        "has_foreign": manuscript.has_foreign,
        "leaps": manuscript.leaps,
    }
    return {
        "terms": terms_of(joins, blocks, context),
        "differ": differ,
        "is_clear": is_pure | ~differ,
        "probe": np.arange(len(passages)),
        "passage_score": np.array([passage.score for passage in passages]),
        **{name: np.array([value]) for name, value in document.items()},
    }


def fit_weighing(rows: Features, shares_split: tuple[float, float, float]) -> Features:
    """If any document or one work has too few trials, all serve."""
    *at_a_join, by_a_probe = shares_split
    document = np.repeat(np.arange(len(rows["joins"])), rows["joins"])
    is_single = rows["second_author"] == 0
    # With nothing known, a writer who leaps between works must stay whole too.
    hardest = is_single & np.where(rows["one_work"], ~rows["leaps"], rows["leaps"] | rows["has_known"])
    worth = np.minimum(2 * np.exp(-rows["terms"][:, TERMS.index("places")]), 1) ** _WORTH_OF_SHARE
    worth *= np.where((rows["has_foreign"] & ~rows["one_work"])[document], _FOREIGN_WORTH, 1)
    worth[~rows["differ"]] = 1
    factors, thresholds, strongest = [], [], np.full((2, 2, len(is_single)), _NO_JOIN)
    for row, share in enumerate(at_a_join):
        own = rows["one_work"] == row
        own |= min(np.sum(own & hardest), np.sum(own[document] & rows["differ"])) < _FEWEST_TRIALS
        joins = own[document] & rows["is_clear"]
        regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        factors.append(
            regression.fit(rows["terms"][joins].astype(float), rows["differ"][joins], worth[joins]).coef_[0]
        )
        log_odds = rows["terms"] @ factors[-1]
        np.maximum.at(strongest[row, 0], document, log_odds)
        np.maximum.at(strongest[row, 1], document[rows["differ"]], log_odds[rows["differ"]])
        own &= hardest
        thresholds.append(_passed_by(share, rows["threshold_terms"][own], strongest[row, 0, own]))
    is_split, is_found = strongest[0] > rows["threshold_terms"] @ thresholds[0] + 1e-6
    fitted = {REGRESSION: np.array(factors, np.float32), THRESHOLD: np.array(thresholds, np.float32)}
    fitted[PASSAGE_THRESHOLD], has_passage = fit_passage_thresholds(rows, by_a_probe)
    return fitted | _errors(rows, hardest, is_split | has_passage, is_found)


def fit_passage_thresholds(rows: Features, share: float) -> tuple[np.ndarray, np.ndarray]:
    """With whether each document has a passage past one."""
    document = np.repeat(np.arange(len(rows["passages"])), rows["passages"])
    terms, scores = rows["length_terms"][document], rows["passage_score"]
    thresholds = np.zeros((rows["passages"].max(), terms.shape[1]), np.float32)
    for probe in range(len(thresholds)):
        own = (rows["probe"] == probe) & (rows["second_author"][document] == 0)
        thresholds[probe] = _passed_by(share, terms[own], scores[own])
    passes = scores > np.vecdot(terms, thresholds[rows["probe"]]) + 1e-4
    return thresholds, np.bincount(document, passes, len(rows["passages"])) > 0


def _passed_by(share: float, terms: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The factors of the threshold that this share of the scores pass."""
    return QuantileRegressor(quantile=1 - share, alpha=1e-6, fit_intercept=False).fit(terms, scores).coef_


def _errors(rows: Features, hardest: np.ndarray, is_split: np.ndarray, is_found: np.ndarray) -> Features:
    split, missed = np.zeros((2, 2), np.int32), np.zeros((2, len(PASSAGE_LENGTHS), 2), np.int32)
    for n in np.flatnonzero(~rows["has_known"] & ~rows["has_foreign"]):
        familiar, length = int(rows["familiar"][n]), rows["second_author"][n]
        if length:
            missed[familiar, nearest_length(length)] += not is_found[n], 1
        elif hardest[n]:
            split[familiar] += is_split[n], 1
    return {FALSE_ALARMS: split, MISSES: missed}
