"""What the user knows besides the document: writers' other texts, and strangers' texts of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE
from pan_common.embedding.tally import Tally
from pan_style.networks.inspector.lens import KERNELS, Lens

_PIECE, _MOST_STRANGERS = 2000, 50


def whole_and_halves(parts: Sequence[Tally]) -> list[Tally]:
    """A longer text than the space knows gives parts from all along it."""
    count = max(round(len(parts) * LONGEST_PASSAGE / sum(part.length for part in parts)), 1)
    chosen = np.linspace(0, len(parts) - 1, min(count, len(parts))).astype(int)
    whole = Tally.joined([parts[number] for number in chosen])
    return [whole, *whole.split(2)]


@dataclass(frozen=True)
class Context:
    lens: Lens
    known: np.ndarray
    """The vectors of each writer's text and of its halves: shape (writers, 3, columns)."""

    known_lengths: np.ndarray
    reference: np.ndarray
    """The strangers' mean vector, or zeros: shape (1, columns)."""

    among_strangers: np.ndarray
    """For each kernel, the mean product of two of them; and their mean log length."""

    @classmethod
    def of(cls, lens: Lens, known: Sequence[str], reference: Sequence[str]) -> "Context":
        """The texts are clean."""
        tally = lens.space.vocabulary.tally
        thirds = [part for text in known for part in whole_and_halves(list(map(tally, _pieces(text))))]
        strangers = [tally(text[:LONGEST_PASSAGE]) for text in reference[:_MOST_STRANGERS]]
        writers, vectors, count = lens.embed(thirds), lens.embed(strangers), len(strangers)
        among = np.zeros(KERNELS + 1)
        if count > 1:
            level = lens.kernels(vectors, vectors)[np.triu_indices(count, 1)].mean(0)
            among = np.append(level, np.mean([np.log(text.length) for text in strangers]))
        return cls(
            lens,
            writers.reshape(len(known), 3, writers.shape[1]),
            np.array([part.length for part in thirds[::3]]),
            vectors.sum(0, keepdims=True) / max(count, 1),
            among,
        )

    @property
    def has_reference(self) -> bool:
        return bool(self.among_strangers[-1])

    @property
    def conditions(self) -> np.ndarray:
        count = len(self.known)
        return np.array(
            [*self.lens.conditions, count > 0, count > 1, self.has_reference, *self.among_strangers]
        )


def _pieces(text: str) -> list[str]:
    step = max(len(text) * _PIECE // LONGEST_PASSAGE, _PIECE)
    return [text[start : start + _PIECE] for start in range(0, max(len(text) - _PIECE // 10, 1), step)]
