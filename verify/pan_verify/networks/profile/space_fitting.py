"""Fits a space to passages whose authors are known."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from pan_common.embedding.rates import unit_length
from pan_verify.networks.profile.config import Normalisation
from pan_verify.networks.profile.passages import SHORT, WHOLE
from pan_verify.networks.profile.space import BANDED_AXES, Space, length_basis


def fit_space(
    vectors: np.ndarray, labels: np.recarray, view_starts: np.ndarray, settings: Normalisation, seed: int
) -> Space:
    """`vectors` and `labels` have a row for each passage. The vectors are used up."""
    length_means, corpus_effects = _length_means(vectors, labels)
    vectors -= length_basis(labels.length) @ length_means
    corpus = np.unique(labels.corpus, return_inverse=True)[1]
    is_whole, is_short = labels.kind == WHOLE, labels.kind == SHORT
    whole, authors = vectors[is_whole], labels.author[is_whole]
    levelled = [vectors[rows] - corpus_effects[corpus[rows]] for rows in (is_whole, is_short)]
    scale = _scale(levelled.pop(0), levelled.pop(), labels)
    whole *= scale

    author_means, author = _group_means(whole, authors)
    residuals = (whole - author_means[author])[np.bincount(author)[author] > 1]
    if not len(residuals):
        residuals = np.zeros_like(whole[:1])
    rank = min(settings.wccn_rank, *residuals.shape)
    _, singular, axes = randomized_svd(residuals, rank, n_iter=1, random_state=seed)
    variances = singular**2 / max(len(whole) - len(author_means), 1)
    floors = np.array(settings.wccn_regularisation, np.float32)[:, None] + 1e-6
    shrinkage = (1 - np.sqrt(floors / (floors + variances))).astype(np.float32)
    none = np.zeros(0)
    space = Space(length_means, scale, np.array(view_starts), axes.astype(np.float16), shrinkage, none, none)

    chosen = np.random.default_rng(seed).permutation(len(author_means))[: settings.cohort]
    cohort = space.wccn(author_means[chosen])
    cohort = np.rint(cohort * (127 / (np.abs(cohort).max(-1, keepdims=True) + 1e-9))).astype(np.int8)
    return replace(space, cohort=cohort, cohort_axes=_principal_axes(unit_length(cohort.astype(np.float32))))


def _length_means(vectors: np.ndarray, labels: np.recarray) -> tuple[np.ndarray, np.ndarray]:
    """A short passage lacks most habits, so the mean depends on the length. The corpora's own effects are
    fitted beside that, or a corpus of shorter texts would pass for an effect of length."""
    basis, corpora = length_basis(labels.length), np.equal.outer(labels.corpus, np.unique(labels.corpus))
    design = np.concatenate([basis, corpora - corpora.mean(1, keepdims=True)], 1, dtype=np.float32)
    # A knot with no passage near it follows its neighbour.
    steps = np.diff(np.eye(design.shape[1])[: basis.shape[1]], axis=0)
    fitted = np.linalg.pinv(design.T @ design + 0.1 * steps.T @ steps, 1e-7) @ (design.T @ vectors)
    length_means, effects = np.split(fitted.astype(np.float32), [basis.shape[1]])
    return length_means, effects - effects.mean(0)


def _scale(whole: np.ndarray, short: np.ndarray, labels: np.recarray) -> np.ndarray:
    """Favours what an author keeps from work to work over what varies by chance in a short passage."""
    spread, noise = (s + 0.13 * s.mean() + 1e-6 for s in (whole.std(0), short.std(0)))
    labels = labels[labels.kind == WHOLE].view(np.recarray)
    work_means, work = _group_means(whole, labels.work)
    author_of_work = np.zeros(len(work_means), int)
    author_of_work[work] = labels.author
    author_means, author = _group_means(work_means, author_of_work)
    squares, works = _group_means(work_means**2, author_of_work)[0], np.bincount(author)[:, None]
    across_works = (works * author_means**2 - squares) / np.maximum(works - 1, 1)
    kept = across_works.sum(0) / max((works > 1).sum(), 1)
    scale = np.sqrt(kept.clip(0) + 0.02 * spread**2) / noise**2
    return (scale / np.sqrt(np.mean((scale * spread) ** 2))).astype(np.float32)


def _group_means(vectors: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's mean, and each row's group."""
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    averaging = csr_array(((1 / sizes[group]).astype(np.float32), (group, np.arange(len(keys)))))
    return averaging @ vectors, group


def _principal_axes(cohort: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(cohort @ cohort.transpose(0, 2, 1))
    axes = (axes / np.sqrt(variances.clip(1e-2))[:, None])[..., ::-1][..., :BANDED_AXES]
    return np.pad(axes, [(0, 0), (0, 0), (0, BANDED_AXES - axes.shape[-1])]).astype(np.float32)
