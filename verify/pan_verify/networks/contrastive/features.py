"""What the head is told about a pair. Nothing here depends on the order of the two texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.kinds import SIGNS, Kinds, nearest
from pan_common.embedding.rates import Passage, Rates
from pan_common.embedding.space import PARTS, Space, Styles
from pan_common.training.heads import Features

NO_KIND = -1
_BANDS = (0, 4, 16, 48)  # where each begins among the author axes
_RATIO_RANGE = 0.3, 20
_LEAST_SPREAD = 0.005  # of cosines


@dataclass(frozen=True)
class Measured:
    styles: Styles
    likeness: np.ndarray
    """From `Kinds.likeness`. A space that was fitted to a reference has no kinds."""

    @classmethod
    def of(cls, texts: Sequence[Sequence[Passage]], space: Space, kinds: Kinds | None) -> "Measured":
        if kinds is None:
            return cls(space.embed(texts), np.zeros((len(texts), 0, 1 + len(SIGNS))))
        middles = Rates.of([text[len(text) // 2] for text in texts], len(space.vocabulary))
        return cls(space.embed(texts), kinds.likeness(middles))

    @classmethod
    def joined(cls, parts: Sequence["Measured"]) -> "Measured":
        styles = Styles.joined([part.styles for part in parts])
        return cls(styles, np.concatenate([part.likeness for part in parts]))


def pair_features(texts: Measured, pairs: np.ndarray, space: Space, kinds: Kinds | None) -> Features:
    """`pairs` holds rows of `texts`: shape (pairs, 2)."""
    styles, count = texts.styles, len(pairs)
    products = (styles.vectors[first] * styles.vectors[second] for first, second in pairs)
    similarities = np.array([product @ space.vocabulary.view_matrix for product in products])
    # Whatever two texts of one kind share cancels in their distance.
    norms = np.sqrt(styles.power.sum(-1, keepdims=True))[pairs].prod(1)
    distance, chance = styles.power[pairs].sum(1) - 2 * norms * similarities, styles.chance[pairs].sum(1)
    ratios = (distance / (chance + 1e-6), distance.sum(-1) / (chance.sum(-1) + 1e-6))
    lasting = (styles.power - styles.chance) / (styles.power.sum(-1, keepdims=True) + 1e-6)
    features = {
        "similarities": _flat(similarities),
        "distance_ratios": np.log(_flat(*ratios).clip(*_RATIO_RANGE)),
        "lasting_power": _flat(lasting[pairs].mean(1)),
        "self_similarity": _flat(np.sort(styles.self_similarity[pairs], 1)),
        "lengths": _flat(np.sort(np.log(styles.lengths[pairs]), 1)),
    }
    if kinds:
        return features | _among_kinds(texts, pairs, kinds)
    widths = {"along_kind": 2 * len(PARTS), "bands": 2 * len(PARTS) * len(_BANDS), "novelty": len(SIGNS)}
    blanks = {name: np.zeros((count, width), np.float32) for name, width in widths.items()}
    return features | blanks | {"kind": np.full(count, NO_KIND), "kinds": np.zeros(count, int)}


def _among_kinds(texts: Measured, pairs: np.ndarray, kinds: Kinds) -> Features:
    place, novelty = nearest(texts.likeness[pairs].mean(1))
    vectors = texts.styles.vectors.transpose(1, 0, 2)  # (parts, texts, habits)
    centres = kinds.centres.reshape(len(kinds.corpora), len(PARTS), -1).transpose(1, 2, 0)
    along = (vectors @ centres)[:, pairs, place[:, None]].transpose(1, 2, 0)  # (pairs, 2, parts)
    axes = kinds.author_axes.reshape(len(PARTS), -1, vectors.shape[-1])
    first, second = (vectors @ axes.transpose(0, 2, 1)).transpose(1, 0, 2)[pairs.T]  # (pairs, parts, axes)
    bands = np.eye(len(_BANDS))[np.digitize(np.arange(axes.shape[1]), _BANDS) - 1]
    return {
        "along_kind": _flat(along.prod(1), along.sum(1)),
        "bands": _flat(first * second @ bands, (first - second) ** 2 @ bands),
        "novelty": _flat(novelty),
        "kind": kinds.corpora[place],
        "kinds": np.full(len(pairs), len(kinds.corpora)),
    }


def reference_features(texts: Measured, pairs: np.ndarray, space: Space, reference: Measured) -> Features:
    """The pair's similarity less what strangers of its kind share, and how widely theirs vary.
    No mean holds a text's product with itself, so none is biased by the reference's size."""
    vectors, cohort, size = texts.styles.vectors, reference.styles.vectors, len(reference.styles)
    views, (first, second) = space.vocabulary.view_matrix, pairs.T
    total = cohort.sum(0)
    with_mean = np.array([vector * total @ views for vector in vectors]) / size  # (texts, parts, views)
    among = (total**2 - np.einsum("rph,rph->ph", cohort, cohort)) @ views / (size * (size - 1))
    plain = np.array([vectors[a] * vectors[b] @ views for a, b in pairs])  # (pairs, parts, views)
    centred = plain - with_mean[first] - with_mean[second] + among

    cosine, shift, level, shared = plain.sum(-1), centred.sum(-1), with_mean.sum(-1), among.sum(-1)
    gram = cohort.transpose(1, 0, 2) @ cohort.transpose(1, 2, 0)  # (parts, size, size)
    across = (vectors.transpose(1, 0, 2) @ cohort.transpose(1, 2, 0)).transpose(1, 0, 2)
    column_means = (gram.sum(-1) - np.einsum("prr->pr", gram)) / (size - 1)
    residuals = across - level[..., None] - column_means + shared[:, None]  # (texts, parts, size)
    variances = residuals.var(-1)
    spread = np.sqrt((variances[first] + variances[second]) / 2 + _LEAST_SPREAD**2)
    # What the two share with some of the reference's texts, such as a topic, and not with all.
    centring = np.eye(size) - 1 / size
    inverse = np.linalg.inv(centring @ gram @ centring + 0.05 * np.eye(size))
    residuals = residuals @ centring
    explained = np.einsum("npr,prs,nps->np", residuals[first], inverse, residuals[second])
    remaining = np.sqrt((1 - 2 * level + shared).clip(0.05))
    levels = level[first] + level[second]
    every = np.ones((len(pairs), 1))
    return {
        "centred": _flat(centred),
        "normalised": _flat(
            shift / spread,
            (shift - explained) / spread,
            (cosine - levels / 2) / spread,
            shift / (remaining[first] * remaining[second]),
            cosine - level[first] * level[second] / (shared.clip(0) + 0.03),
            explained,
        ),
        "reference": _flat(
            np.log(spread),
            levels,
            every * shared,
            every * reference.styles.self_similarity.mean(0),
            every * [np.log(reference.styles.lengths).mean(), size**-0.5],
        ),
        "narrowness": np.full(len(pairs), shared.mean()),
        "mismatch": _flat(_mismatch(texts.likeness[pairs].mean(1), reference.likeness)),
    }


def _mismatch(pairs: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """How far from the reference's texts each pair lies, in its likeness to the known kinds."""
    if not reference.shape[1]:
        return np.zeros(len(pairs))
    signs = reference[..., 1:]
    deviations = (pairs[..., 1:] - signs.mean(0)) ** 2 / (signs.var(0) + 0.5)
    return np.log1p(deviations.mean((1, 2)))


def _flat(*arrays: np.ndarray) -> np.ndarray:
    return np.concatenate([array.reshape(len(array), -1) for array in arrays], 1, dtype=np.float32)
