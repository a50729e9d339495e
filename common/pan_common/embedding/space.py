"""The embedding of one language. It is a few matrix products, so NumPy runs it wherever it is used."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import groupby

import numpy as np

from pan_common.embedding.rates import Passage, Rates, length_basis, split_evenly, unit_length
from pan_common.embedding.vocabulary import Vocabulary

PARTS = ("whitened", "tuned")
_PASSAGES_AT_ONCE = 32


@dataclass(frozen=True)
class Styles:
    """Texts as a space sees them."""

    vectors: np.ndarray
    """Shape (texts, parts, habits). Each part of a passage has length 1."""

    self_similarity: np.ndarray
    """The cosine of a text's two halves: shape (texts, parts). It shows how much of a vector is chance."""

    power: np.ndarray
    chance: np.ndarray
    """A vector's squared length before it was made 1, and how much of that is chance, to judge by its
    halves: shape (texts, parts, views)."""

    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def joined(cls, parts: Sequence["Styles"]) -> "Styles":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def means(self, counts: Sequence[int]) -> "Styles":
        """Of runs of rows."""
        if len(counts) == len(self):
            return self
        runs = (
            np.split(getattr(self, field.name), np.cumsum(counts[:-1], dtype=int)) for field in fields(self)
        )
        return Styles(*(np.array([run.mean(0) for run in own]) for own in runs))


@dataclass(frozen=True)
class Space:
    """The whitened part is within-class covariance normalisation, which is best on long texts. The tuned
    part starts as that and is trained contrastively; `network.py` is its Keras form."""

    vocabulary: Vocabulary
    length_means: np.ndarray
    scale: np.ndarray
    nuisance_axes: np.ndarray
    """The directions in which one author's texts, and kinds of text, differ most: shape (axes, habits)."""

    shrinkage: np.ndarray
    """How much of each is removed."""

    saturation: np.ndarray
    """The most that a habit can stand out in the tuned part, so that a topic's word cannot take it over."""

    tuned_down: np.ndarray
    tuned_up: np.ndarray
    tuned_gain: np.ndarray

    def standardise(self, rates: Rates) -> np.ndarray:
        return (rates.roots - length_basis(rates.lengths) @ self.length_means) * self.scale

    def saturate(self, standard: np.ndarray) -> np.ndarray:
        return np.tanh(standard / self.saturation) * self.saturation

    def tune(self, saturated: np.ndarray) -> np.ndarray:
        return (saturated - saturated @ self.tuned_down.T @ self.tuned_up) * self.tuned_gain

    def project(self, rates: Rates) -> np.ndarray:
        """Shape (passages, parts, habits)."""
        standard = self.standardise(rates)
        whitened = standard - (standard @ self.nuisance_axes.T * self.shrinkage) @ self.nuisance_axes
        return np.stack([whitened, self.tune(self.saturate(standard))], 1)

    def passages(self, text: str) -> list[Passage]:
        return [Passage(self.vocabulary.uses(part), len(part)) for part in split_evenly(text)]

    def embed(self, texts: Sequence[Sequence[Passage]]) -> Styles:
        """A text's vector is the mean of its passages', left short, so it scores as its parts do."""
        found: list[Styles] = []
        # A group holds few passages besides its first text's, so memory follows the longest text alone.
        ends = (np.cumsum([len(text) for text in texts]) - 1) // _PASSAGES_AT_ONCE
        for _, numbers in groupby(range(len(texts)), ends.__getitem__):
            group = [texts[number] for number in numbers]
            passages = [passage for text in group for passage in text]
            starts = range(0, len(passages), _PASSAGES_AT_ONCE)
            each = Styles.joined([self._embed(passages[at : at + _PASSAGES_AT_ONCE]) for at in starts])
            found.append(each.means([len(text) for text in group]))
        return Styles.joined(found)

    def _embed(self, passages: Sequence[Passage]) -> Styles:
        rows = [row for passage in passages for row in (passage, *passage.halves())]
        projected, views = self.project(Rates.of(rows, len(self.vocabulary))), self.vocabulary.view_matrix
        whole, first, second = (projected[start::3] for start in range(3))
        norms = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))
        return Styles(
            unit_length(whole),
            np.vecdot(first, second) / (norms + 1e-9),
            whole**2 @ views,
            (first - second) ** 2 @ views / 4,
            np.array([passage.length for passage in passages], np.float32),
        )
