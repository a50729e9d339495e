"""Candidates as vectors: each one's known texts as a whole, and in pieces to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.space import Space
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import Vectors

_PIECE_LENGTH = 4000  # characters
_MOST_OWN_PIECES, _MOST_PIECES = 30, 240  # of a candidate; of all, unless they have more passages


@dataclass(frozen=True)
class Amounts:
    """Of each candidate's known text."""

    lengths: np.ndarray
    """Of a passage."""

    passages: np.ndarray
    pieces: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, candidates: np.ndarray) -> "Amounts":
        return Amounts(self.lengths[candidates], self.passages[candidates], self.pieces[candidates])

    @property
    def owners(self) -> np.ndarray:
        """Of the pieces."""
        return np.repeat(np.arange(len(self)), self.pieces)


@dataclass(frozen=True)
class Cosines:
    """Of some texts: shapes (texts, candidates, kernels) and (texts, pieces, kernels)."""

    with_wholes: np.ndarray
    with_pieces: np.ndarray

    def __getitem__(self, texts: slice) -> "Cosines":
        return Cosines(self.with_wholes[texts], self.with_pieces[texts])

    def among(self, texts: np.ndarray, candidates: np.ndarray, amounts: Amounts) -> "Cosines":
        """`candidates` is a mask."""
        return Cosines(
            self.with_wholes[texts][:, candidates], self.with_pieces[texts][:, candidates[amounts.owners]]
        )


@dataclass(frozen=True)
class Profiles:
    wholes: Vectors
    pieces: Vectors
    amounts: Amounts

    @classmethod
    def of(cls, known: Sequence[Tally], space: Space) -> "Profiles":
        """`known` has each candidate's texts joined, since a longer passage has surer rates."""
        passages = [own.passages() for own in known]
        counts = np.array([len(own) for own in passages])
        most = min(_MOST_OWN_PIECES, _MOST_PIECES // len(known))
        wanted = np.maximum([min(round(own.length / _PIECE_LENGTH), most) for own in known], counts)
        pieces = Vectors.of(
            [piece for own, count in zip(known, wanted.tolist(), strict=True) for piece in own.split(count)],
            space,
        )
        are_passages = np.array_equal(wanted, counts)
        wholes = pieces.means(counts.tolist()) if are_passages else Vectors.of_texts(passages, space)
        return cls(wholes, pieces, Amounts(np.array([own[0].length for own in passages]), counts, wanted))

    def cosines(self, texts: Vectors) -> Cosines:
        with_pieces = texts.cosines(self.pieces)
        return Cosines(with_pieces if self.wholes is self.pieces else texts.cosines(self.wholes), with_pieces)
