"""What the scanner is told about each block, and about the boundary before it, at several scales."""

from collections.abc import Iterator

import numpy as np

from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.lens import KERNELS

_SCALES = 700, 2000, 6000, 16_000, 45_000  # characters on either side
_NEAR = 2  # blocks, which an inserted passage may also cover


class _Boxes:
    """The mean residual between any two runs of blocks, from sums that are made once."""

    def __init__(self, blocks: Blocks) -> None:
        self._sums = np.zeros((len(blocks) + 1, len(blocks) + 1, KERNELS + 1))
        self._sums[1:, 1:] = blocks.residuals
        self._sums.cumsum(0, out=self._sums).cumsum(1, out=self._sums)
        self._squares, self._fourths = (np.cumsum([0, *blocks.weights**power]) for power in (2, 4))

    def total(
        self, a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Between a..b and c..d, and its weight."""
        sums, squares, fourths = self._sums, self._squares, self._fourths
        diagonal = (fourths[np.minimum(b, d)] - fourths[np.maximum(a, c)]).clip(0)
        weight = (squares[b] - squares[a]) * (squares[d] - squares[c]) - diagonal
        return sums[b, d] - sums[a, d] - sums[b, c] + sums[a, c], weight[:, None].clip(0)

    def mean(self, a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
        total, weight = self.total(a, b, c, d)
        return total / (weight + 0.5)


def scan_features(blocks: Blocks, context: Context) -> np.ndarray:
    """Shape (blocks, features)."""
    boxes, edges = _Boxes(blocks), np.cumsum([0, *blocks.lengths])
    probed = blocks.probed.clip(-20, 20)
    columns = [
        *_against_the_rest(blocks, boxes),
        *_across_the_boundary(boxes, edges, probed),
        *_against_context(blocks, context, edges),
        np.column_stack([probed, probed / blocks.probed_spread, probed.clip(0) ** 2 * blocks.weights]),
        blocks.novelty,
        np.log([blocks.lengths, edges[:-1] + 100, edges[-1] - edges[1:] + 100]).T,
        np.array([np.log(edges[-1]), np.log(len(blocks)), probed.std(), *blocks.level, *context.conditions]),
    ]
    return np.hstack(
        [np.broadcast_to(own, (len(blocks), own.shape[-1])) for own in columns], dtype=np.float32
    )


def contrasts(blocks: Blocks, scale: int) -> np.ndarray:
    """For each block, how much more alike the text on either side of its start is within than across."""
    boxes, own = _Boxes(blocks), np.arange(len(blocks))
    start, end = _windows(np.cumsum([0, *blocks.lengths]), scale)
    within = boxes.mean(start, own, start, own) + boxes.mean(own, end, own, end)
    found = within - 2 * boxes.mean(start, own, own, end)
    return (found / (np.abs(blocks.residuals).mean((0, 1)) + 1e-6)).sum(1)


def _against_the_rest(blocks: Blocks, boxes: _Boxes) -> Iterator[np.ndarray]:
    count, own = len(blocks), np.arange(len(blocks))
    before = boxes.total(own, own + 1, 0 * own, (own - _NEAR).clip(0))
    after = boxes.total(own, own + 1, (own + _NEAR + 1).clip(max=count), 0 * own + count)
    far = (before[0] + after[0]) / (before[1] + after[1] + 0.5)
    weighted = (far - np.median(far, 0)) * blocks.weights[:, None]
    spread = np.abs(weighted).mean(0) + 1e-4
    yield from (far, weighted / spread, np.log(spread), np.log1p(before[1] + after[1]))
    yield boxes.mean(own, own + 1, 0 * own, 0 * own + count)
    scores = blocks.residuals / np.outer(blocks.weights, blocks.weights)[..., None]
    for lag in (1, 2, 3):
        yield scores[own, (own - lag).clip(0)] * (own >= lag)[:, None]
    scores[np.abs(own[:, None] - own) <= _NEAR] = 0
    yield scores.max(1)


def _across_the_boundary(boxes: _Boxes, edges: np.ndarray, probed: np.ndarray) -> Iterator[np.ndarray]:
    own = np.arange(len(probed))
    for scale in _SCALES:
        start, end = _windows(edges, scale)
        across = boxes.mean(start, own, own, end)
        left, right = boxes.total(start, own, start, own), boxes.total(own, end, own, end)
        within = sum(total / (weight + 3) for total, weight in (left, right)) / 2
        yield from (across, within - across, np.abs(_step(probed[:, None], edges, scale)))
        if scale in _SCALES[1::2]:  # which side the block takes after places a change exactly
            yield boxes.mean(own, own + 1, start, own) - boxes.mean(own, own + 1, own + 1, end)


def _against_context(blocks: Blocks, context: Context, edges: np.ndarray) -> Iterator[np.ndarray]:
    """The known writer who is most like the whole document, the likeliest other one, and the reference."""
    lens, weights = context.lens, blocks.weights[:, None, None]
    nobody = np.zeros((2, context.reference.shape[1]), np.float32)
    texts = np.concatenate([context.reference, context.known[:, 0], nobody[len(context.known) :]])
    products = lens.kernels(blocks.vectors, texts)  # (blocks, texts, kernels)
    levels = (products * weights).sum(0) / np.sum(weights**2)
    centred = products - levels * weights
    main = 1 + int(levels[1 : 1 + max(len(context.known), 1)].sum(-1).argmax())
    others = np.delete(centred, [0, main], 1)
    yield from (centred[:, 0], levels[0], centred[:, main], levels[main])
    yield others[np.arange(len(blocks)), others.sum(-1).argmax(1)]
    yield np.log(context.known_lengths[main - 1 : main] if len(context.known) else [1])
    for scale in _SCALES[1::2]:
        steps = _step(centred[:, 1:].sum(-1), edges, scale)
        yield np.column_stack([steps.max(1).clip(0), steps.min(1).clip(max=0)])


def _windows(edges: np.ndarray, scale: int) -> tuple[np.ndarray, np.ndarray]:
    """For each block, where the window before it starts, and where that from it on ends."""
    start = np.searchsorted(edges, edges[:-1] - scale, "right") - 1
    return start.clip(0), np.searchsorted(edges, edges[:-1] + scale).clip(max=len(edges) - 1)


def _step(values: np.ndarray, edges: np.ndarray, scale: int) -> np.ndarray:
    """The mean after each boundary less that before it."""
    (start, end), own = _windows(edges, scale), np.arange(len(values))
    sums = np.concatenate([0 * values[:1], values.cumsum(0)])
    after, before = (end - own + 1)[:, None], (own - start + 1)[:, None]
    return (sums[end] - sums[own]) / after - (sums[own] - sums[start]) / before
