"""A second opinion on doubtful pairs, from a fine-tuned BERT that reads fragments of each text alone."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pan_common.encoder.encoder import Encoder
from pan_common.text.sentences import spread_fragments
from pan_verify.networks.contrastive.config import SecondOpinion

PROJECTION, STACK = "second_opinion/projection", "second_opinion/stack"
_PER_COSINE = 10  # brings it to about the spread of the log odds


class FragmentReader(NamedTuple):
    encoder: Encoder
    projection: np.ndarray
    """Turns the encoder's vectors into style."""

    settings: SecondOpinion

    def read_doubtful(
        self, pairs: Sequence[tuple[str, str]], log_odds: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the pairs that the head is unsure of, and for each what the stack weighs."""
        rows = np.flatnonzero(np.abs(log_odds) < self.settings.doubt)
        texts = [text for row in rows.tolist() for text in pairs[row]]
        return rows, _opinions(log_odds[rows], self._styles(texts).reshape(-1, 2, self.projection.shape[1]))

    def _styles(self, texts: Sequence[str]) -> np.ndarray:
        """Each text's mean of unit vectors, which is the shorter the more its fragments differ."""
        fragments = [spread_fragments(text, self.settings.most_fragments) for text in texts]
        vectors = iter(self.encoder.encode(list(chain.from_iterable(fragments)), self._unit_style))
        return np.array([np.mean([next(vectors) for _ in own], 0) for own in fragments])

    def _unit_style(self, vector: np.ndarray) -> np.ndarray:
        style = vector @ self.projection
        return style / np.linalg.norm(style)


def _opinions(log_odds: np.ndarray, styles: np.ndarray) -> np.ndarray:
    """`styles` has the shape (pairs, 2, width). Nothing here depends on the order of the two texts."""
    product, norms = styles.prod(1).sum(1), np.linalg.norm(styles, axis=2).prod(1)
    measures = _PER_COSINE * np.column_stack([product / norms, product, norms])
    return np.column_stack([log_odds, measures, np.ones(len(styles))])
