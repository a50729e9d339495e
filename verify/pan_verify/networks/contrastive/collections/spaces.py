"""The space that a collection is embedded in, and how familiar its texts are there."""

from collections.abc import Sequence

import numpy as np

from pan_common.embedding.kinds import Kinds, nearest
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import space_of_reference
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import rates_of
from pan_verify.networks.contrastive.gating import familiarity

_EXCERPTS, _EXCERPT_LENGTH = 80, 3000


def own_space(texts: Sequence[str]) -> Space:
    """For a language that the model lacks. Each text gives as many excerpts as any other, if it has them."""
    most = -(-_EXCERPTS // len(texts))
    excerpts = [
        text[start : start + _EXCERPT_LENGTH]
        for text in sorted(texts)[:: len(texts) // _EXCERPTS + 1]
        for start in range(
            0, max(len(text) - _EXCERPT_LENGTH // 2, 1), max(len(text) // most, _EXCERPT_LENGTH)
        )
    ]
    return space_of_reference(excerpts)


def likeness_of(passages: Sequence[Tally], space: Space, kinds: Kinds) -> np.ndarray:
    return kinds.likeness(rates_of(passages, len(space.vocabulary)))


def familiarity_of(likeness: np.ndarray) -> float:
    """Of some texts together."""
    kind, novelty = nearest(likeness.mean(0, keepdims=True))
    return familiarity({"kind": kind, "novelty": novelty, "kinds": np.array(likeness.shape[1:2])}).item()
