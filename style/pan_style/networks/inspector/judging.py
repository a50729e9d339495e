"""What the judge is told about two parts of a document, or about one and a known writer. Each is embedded
anew as one text, which tells far more than the mean of its blocks' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import Context, whole_and_halves
from pan_style.networks.inspector.heads import Heads
from pan_style.networks.inspector.lens import KERNELS
from pan_style.networks.inspector.proposals import Proposal, Scan
from pan_style.networks.inspector.scanning import scan_features

ONE_PAIR = np.array([[0, 1]])  # the `pairs` of just two sides
_KEPT_SIDES = 64


class Question(IntEnum):
    CUT = 0
    PASSAGE = 1
    PAIR = 2
    KNOWN = 3
    """Its answer is a log likelihood ratio; the others' are log odds."""


@dataclass(frozen=True, eq=False)
class Side:
    vectors: np.ndarray
    """Of the whole and of its halves."""

    length: int
    blocks: np.ndarray
    known_writer: int
    """-1 for a part of the document."""

    residuals: np.ndarray
    """Its blocks' sum of them, with each block."""

    with_known: np.ndarray
    with_reference: np.ndarray
    probed: float


class Case:
    """A scanned document of two blocks or more, about which the judge can be asked."""

    def __init__(self, blocks: Blocks, context: Context, heads: Heads) -> None:
        self.blocks, self.context, self.heads = blocks, context, heads
        self.scan = Scan.of(heads.scan(scan_features(blocks, context)))
        self._sides: dict[bytes, Side] = {}

    def side(self, blocks: np.ndarray) -> Side:
        side = self._sides.pop(blocks.tobytes(), None)
        if side is None:
            vectors = self.context.lens.embed(whole_and_halves([self.blocks.tallies[n] for n in blocks]))
            side = self._side(vectors, self.blocks.lengths[blocks].sum(), blocks, -1)
        self._sides[blocks.tobytes()] = side
        if len(self._sides) > _KEPT_SIDES:
            del self._sides[next(iter(self._sides))]
        return side

    def known_sides(self) -> list[Side]:
        writers = enumerate(zip(self.context.known, self.context.known_lengths, strict=True))
        return [
            self._side(vectors, length, np.zeros(0, int), number) for number, (vectors, length) in writers
        ]

    def ask(
        self, question: Question, sides: Sequence[Side], pairs: np.ndarray, proposals: Sequence[Proposal] = ()
    ) -> np.ndarray:
        """For each row of `pairs`, which holds places in `sides`, the log odds of two writers."""
        return self.heads.judge(self.features(question, sides, pairs, proposals))

    def features(
        self, question: Question, sides: Sequence[Side], pairs: np.ndarray, proposals: Sequence[Proposal]
    ) -> np.ndarray:
        """The shorter part comes first, and a known writer second."""
        lengths = np.array([side.length for side in sides])
        if question is not Question.KNOWN:
            pairs = np.take_along_axis(pairs, np.argsort(lengths[pairs], 1, kind="stable"), 1)
        probed = np.diff(np.array([side.probed for side in sides])[pairs]).clip(-25, 25)
        by_blocks = np.array([self._probed_blocks(side) for side in sides])[pairs] * (
            question is not Question.KNOWN
        )
        columns = [
            *self.likeness(sides, pairs),
            *self._by_blocks(sides, pairs),
            *self._with_known(sides, pairs),
            np.array([side.with_reference for side in sides])[pairs].reshape(len(pairs), -1),
            *(
                probed,
                np.abs(probed),
                by_blocks,
                by_blocks / self.blocks.probed_spread,
                np.log(lengths[pairs]),
            ),
            np.array([proposal[2:] for proposal in proposals]) if proposals else np.zeros(2),
            np.eye(len(Question))[question],
            np.log([self.blocks.lengths.sum()]),
            *(self.blocks.level, self.blocks.novelty, self.context.conditions),
            self.scan.conditions * (question is not Question.KNOWN),
        ]
        return np.hstack([np.broadcast_to(own, (len(pairs), own.shape[-1])) for own in columns], dtype="f4")

    def _side(self, vectors: np.ndarray, length: int, blocks: np.ndarray, known_writer: int) -> Side:
        lens, whole = self.context.lens, vectors[:1]
        with_known, with_reference = (
            lens.kernels(whole, others)[0] for others in (self.context.known[:, 0], self.context.reference)
        )
        residuals, probed = self.blocks.residuals[blocks].sum(0), lens.probed(whole)[0]
        return Side(vectors, length, blocks, known_writer, residuals, with_known, with_reference[0], probed)

    def _probed_blocks(self, side: Side) -> float:
        """Unlike that of the whole side, it does not grow with the side's length."""
        weights = self.blocks.weights[side.blocks]
        return float(self.blocks.probed[side.blocks] @ weights / (weights.sum() + 0.3))

    def likeness(self, sides: Sequence[Side], pairs: np.ndarray) -> list[np.ndarray]:
        """How alike the two are, beside how alike each one's halves are."""
        kernels, (first, second) = self.context.lens.kernels, pairs.T
        wholes = np.array([side.vectors[0] for side in sides])
        means = np.array([side.vectors[1:].mean(0) for side in sides])
        own = np.array([kernels(side.vectors[1:2], side.vectors[2:])[0, 0] for side in sides])
        between, halves = kernels(wholes, wholes), kernels(means, means)[first, second]
        apart = between[first, first] + between[second, second] - 2 * between[first, second]
        gap = (own[first] + own[second]) / 2 - halves
        return [between[first, second], halves, own[first], own[second], gap, apart[:, -1:]]

    def _by_blocks(self, sides: Sequence[Side], pairs: np.ndarray) -> list[np.ndarray]:
        """Mean residuals within and between the two, and between each and the rest of the document."""
        members, squares = np.zeros((len(sides), len(self.blocks)), np.float32), self.blocks.weights**2
        for row, side in zip(members, sides, strict=True):
            row[side.blocks] = 1
        sums = members @ np.array([side.residuals for side in sides])  # (sides, sides, kernels)
        totals = np.array([side.residuals.sum(0) for side in sides])
        masses, (first, second) = (members @ squares)[:, None], pairs.T
        within = np.einsum("ssk->sk", sums) / (masses**2 - (members @ squares**2)[:, None] + 1)
        across, rest = sums[first, second], (squares.sum() - masses[first] - masses[second]).clip(0)
        outside = [
            (totals[own] - sums[own, own] - across) / (masses[own] * rest + 1) for own in (first, second)
        ]
        between = across / (masses[first] * masses[second] + 0.3)
        return [within[first], within[second], between, *outside, np.log1p(rest)]

    def _with_known(self, sides: Sequence[Side], pairs: np.ndarray) -> list[np.ndarray]:
        """How like each is to its likeliest known writer, to the other's, and to them all. A writer whom the
        question is about is not among those."""
        products = np.array([side.with_known for side in sides])[pairs]  # (pairs, 2, writers, kernels)
        counts = np.arange(products.shape[2]) != np.array([side.known_writer for side in sides])[pairs[:, 1:]]
        if not counts.any():
            return [np.zeros(6 * KERNELS)]
        likeliest = np.where(counts[:, None], products.sum(-1), -np.inf).argmax(-1)
        chosen = np.take_along_axis(products, likeliest[:, None, :, None], 2)
        means = (products * counts[:, None, :, None]).sum(2) / counts.sum(1)[:, None, None]
        return [chosen.reshape(len(pairs), -1), means.reshape(len(pairs), -1)]
