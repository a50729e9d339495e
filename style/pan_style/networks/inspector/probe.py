"""Fits the direction in which language models' texts differ from people's."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from pan_common.embedding.space import Space
from pan_style.data.assembly import one_of
from pan_style.data.manuscripts import log_uniform
from pan_style.data.writers import Writer, by_venue
from pan_style.networks.inspector.blocks import vectors_of

_CROPS = 3000  # of models, and again of each group of people
_SHORTEST, _LONGEST, _INVERSE_PENALTY = 250, 1500, 4.0


def fit_probe(
    space: Space,
    models: Sequence[Writer],
    people: Sequence[Writer],
    others: Sequence[Writer],
    random: np.random.Generator,
) -> np.ndarray:
    """`people` wrote on the models' prompts, and `others` on anything. It lies in the tuned part."""

    def crop(writer: Writer) -> str:
        text = " ".join(one_of(writer.works, random))
        length = log_uniform(_SHORTEST, _LONGEST, random)
        start = random.integers(max(len(text) - length, 1))
        return text[start : start + length]

    def evenly(groups: Sequence[Sequence[Writer]]) -> list[str]:
        """Or the model with the most texts would stand for them all."""
        each = min(_CROPS, 3 * sum(map(len, groups))) // max(len(groups), 1)
        return [
            crop(own[n]) for own in groups for n in np.resize(random.permutation(len(own)), each).tolist()
        ]

    generated = evenly(by_venue(models))
    crops = [*generated, *evenly(by_venue(people)), *evenly([others])]
    tallies = list(map(space.vocabulary.tally, crops))
    tuned = slice(-len(space.vocabulary), None)
    rows = [vectors_of(tallies[n : n + 256], space)[:, tuned].copy() for n in range(0, len(crops), 256)]
    regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=200, tol=1e-3)
    regression.fit(np.concatenate(rows), np.arange(len(crops)) < len(generated))
    return regression.coef_[0].astype(np.float16)
