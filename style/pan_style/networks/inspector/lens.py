"""The space that a document is embedded in, and the kernels that compare its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.kinds import SIGNS, Kinds, nearest
from pan_common.embedding.rates import unit_length
from pan_common.embedding.space import PARTS, Space
from pan_common.embedding.space_fitting import space_of_reference
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import rates_of
from pan_common.embedding.vocabulary import VIEWS

KERNELS = 5
"""The whitened part; the tuned part's characters, words and frames; and the authors' principal axes."""

PROBE = "probe/{}"
"""In the weights, with a language."""

_AT_ONCE = 32  # passages


@dataclass(frozen=True)
class Lens:
    space: Space
    kinds: Kinds | None = None
    probe: np.ndarray | None = None
    """The direction in the tuned part that best tells language models' texts from people's."""

    @classmethod
    def of_reference(cls, texts: Sequence[str]) -> "Lens":
        """For a language that the embedding lacks."""
        return cls(space_of_reference(texts))

    @property
    def author_axes(self) -> np.ndarray:
        """Shape (parts, axes, habits)."""
        habits = len(self.space.vocabulary)
        axes = self.kinds.author_axes if self.kinds else np.zeros((0, habits), np.float32)
        return axes.reshape(len(PARTS), len(axes) // len(PARTS), habits)

    def novelty(self, text: Tally) -> np.ndarray:
        """How unlike the nearest kind of text it is. Strangers look more alike in a kind that is new."""
        if not self.kinds:
            return np.zeros(len(SIGNS))
        return nearest(self.kinds.likeness(rates_of([text], len(self.space.vocabulary))))[1][0].clip(-4, 6)

    @property
    def conditions(self) -> list[float]:
        return [float(self.probe is not None), np.log1p(self.author_axes.shape[1])]

    def embed(self, passages: Sequence[Tally]) -> np.ndarray:
        """Shape (passages, columns), each kernel having a run of the columns."""
        habits = len(self.space.vocabulary)
        vectors = np.empty((len(passages), self._columns[-1].stop), np.float32)
        for start in range(0, len(passages), _AT_ONCE):
            parts = unit_length(self.space.project(rates_of(passages[start : start + _AT_ONCE], habits)))
            along = [parts[:, part] @ axes.T for part, axes in enumerate(self.author_axes)]
            np.concatenate([parts.reshape(len(parts), -1), *along], 1, out=vectors[start : start + _AT_ONCE])
        return vectors

    def kernels(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Shape (first, second, kernels)."""
        return np.stack([first[:, own] @ second[:, own].T for own in self._columns], -1)

    def tuned(self, vectors: np.ndarray) -> np.ndarray:
        return vectors[:, self._columns[1].start : self._columns[3].stop]

    def probed(self, vectors: np.ndarray) -> np.ndarray:
        return np.zeros(len(vectors)) if self.probe is None else self.tuned(vectors) @ self.probe

    @cached_property
    def _columns(self) -> list[slice]:
        views, kinds = self.space.vocabulary.views, [kind for kind, _ in VIEWS]
        words, frames = len(views) + np.searchsorted(views, [kinds.index("words"), kinds.index("frames")])
        ends = [len(views), words, frames, 2 * len(views), 2 * (len(views) + self.author_axes.shape[1])]
        return list(map(slice, [0, *ends[:-1]], ends))


def lens_of(weights: Weights, language: str) -> Lens:
    embedding = languages_of(weights)[language]
    return Lens(embedding.space, embedding.kinds, weights.get(PROBE.format(language)))
