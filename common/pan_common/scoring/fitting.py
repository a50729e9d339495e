"""Fits a scorer to trials."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from pan_common.scoring import regressions
from pan_common.scoring.bounds import elub
from pan_common.scoring.regressions import BY_KIND, RANGE, Regression
from pan_common.scoring.scorer import BOUNDS, MODERATE, Basis, Scorer, Tests
from pan_common.scoring.statistics import Statistics
from pan_common.training.features import concatenated

_KIND_SCALE = 0.6  # the prior spread of a kind's correction; the best for authors of other folds
_RAREST = 0.0015  # of the trials at either end of a condition, which are too few to extend a line to
_NARROW_SHARE = 0.2  # about what strangers have in common in the narrowest unseen domains


def fit_scorer(trials: Statistics) -> Scorer:
    """Besides what `trials.trials` gives, each pair has its `corpus`, and whether that is `unseen` by the
    embedding. What there are no trials for is taken from `Scorer.general`."""
    same, ngrams, seen = trials["same"], trials["own_ngrams"], ~trials["unseen"]
    lessons = {
        # In an unseen domain the cosine is inflated by an unknown amount, which no regression can mend.
        regressions.COSINE: (~ngrams & seen, same),
        regressions.DISTANCE: (~ngrams, same),
        regressions.UNFAMILIAR_DISTANCE: (~ngrams & ~seen, same),
        regressions.COHORT: (~ngrams, same),
        regressions.NGRAM_DISTANCE: (ngrams, same),
        regressions.NGRAM_LINEUP: (ngrams & ~trials["is_reference"], same),
        regressions.NGRAM_REFERENCE: (ngrams & trials["is_reference"], same),
        regressions.FAMILIARITY: (~ngrams & (trials["kinds"] > 1), seen),
        regressions.ONE_KIND_FAMILIARITY: (~ngrams & (trials["kinds"] == 1), seen),
    }
    weights, kinds = dict(Scorer.general().weights), trials["corpus"].max() + 1
    for regression, (rows, labels) in lessons.items():
        if _has_both(labels[rows]):
            weights |= fit_regression(regression, selected(trials, rows), labels[rows], kinds)
    if (familiar := ~ngrams & seen).any():
        weights |= fit_regression(regressions.BREADTH, *_with_narrowed(selected(trials, familiar)), kinds)
    for basis, (pairs, tests) in by_basis(Scorer(weights), trials).items():
        if _has_both(labels := pairs["same"]):
            weights[BOUNDS][basis] = elub(tests.guarded, labels, even_weights(pairs, labels))
    weights[BOUNDS][Basis.UNFAMILIAR_KIND] = weights[BOUNDS][Basis.UNFAMILIAR_KIND].clip(-MODERATE, MODERATE)
    return Scorer(weights)


def fit_regression(
    regression: Regression, pairs: Statistics, labels: np.ndarray, kinds: int
) -> dict[str, np.ndarray]:
    """For even prior odds."""
    scores, conditions = regression.factors(pairs)
    scaler = StandardScaler()
    terms = scaler.fit_transform(_products(scores, conditions)[:, 1:])
    if width := regression.scores_by_kind:  # a pair has one kind among many
        columns = pairs["kind"][:, None] * width + np.arange(width)
        rows = np.arange(len(scores) + 1) * width
        by_kind = scores[:, :width].ravel() * _KIND_SCALE, columns.ravel(), rows
        design = sparse.hstack(
            [sparse.csr_array(terms), sparse.csr_array(by_kind, (len(scores), kinds * width))]
        )
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        design if width else terms, labels, even_weights(pairs, labels)
    )
    slopes, corrections = np.split(fitted.coef_[0], [terms.shape[1]])
    slopes = slopes / scaler.scale_
    found = {
        "": np.append(fitted.intercept_ - slopes @ scaler.mean_, slopes).reshape(scores.shape[1], -1),
        RANGE: np.quantile(conditions, [_RAREST, 1 - _RAREST], 0),
        BY_KIND: corrections.reshape(kinds, -1) * _KIND_SCALE,
    }
    return {regression.name + end: array.astype(np.float32) for end, array in found.items() if array.size}


def by_basis(scorer: Scorer, trials: Statistics) -> dict[Basis, tuple[Statistics, Tests]]:
    """The trials that are judged on each basis. Without an embedding, a reference stands for all."""
    embedded = selected(trials, ~trials["own_ngrams"])
    ngrams = selected(trials, trials["own_ngrams"] & trials["is_reference"])
    bases, found = scorer.alone(embedded).basis, {}
    for basis in (Basis.FAMILIAR_KIND, Basis.UNFAMILIAR_KIND):
        found[basis] = (pairs := selected(embedded, bases == basis)), scorer.alone(pairs)
    return found | {
        Basis.COHORT: (embedded, scorer.in_cohort(embedded, own_ngrams=False, is_reference=True)),
        Basis.COHORT_NGRAMS: (ngrams, scorer.in_cohort(ngrams, own_ngrams=True, is_reference=True)),
    }


def even_weights(pairs: Statistics, labels: np.ndarray) -> np.ndarray:
    """The domains weigh the same, however many authors they have. So do the two labels at each length, or
    the lengths that a corpus happens to have would pass for evidence."""
    cells = (pairs["corpus"] * 2 + pairs["unseen"]) * 2 + pairs["same"]
    weights = 1 / np.bincount(cells)[cells]
    bands = np.unique(pairs["log_length"].round(), return_inverse=True)[1]
    totals = np.bincount(2 * bands + labels, weights, 2 * bands.max() + 2).reshape(-1, 2)
    weights *= totals.mean(1)[bands] / totals[bands, labels.astype(int)]
    return weights * 2 * pairs["same"].sum() / weights.sum()


def _with_narrowed(pairs: Statistics) -> tuple[Statistics, np.ndarray]:
    """The pairs, labelled true, and the same as they would be if all texts shared a part of their vectors."""
    narrowed = pairs | {"self_similarity": _NARROW_SHARE + (1 - _NARROW_SHARE) * pairs["self_similarity"]}
    return concatenated([pairs, narrowed]), np.repeat([True, False], len(pairs["same"]))


def _products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first[:, :, None] * second[:, None].astype(np.float64)).reshape(len(first), -1)


def selected(pairs: Statistics, rows: np.ndarray) -> Statistics:
    return {name: array[rows] for name, array in pairs.items()}


def _has_both(labels: np.ndarray) -> bool:
    return bool(labels.any() and not labels.all())
