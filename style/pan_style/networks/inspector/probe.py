"""Fits the directions in which language models' texts differ from people's."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from pan_common.embedding.space import Space
from pan_style.data.assembly import one_of
from pan_style.data.manuscripts import log_uniform
from pan_style.data.writers import Writer, by_venue
from pan_style.networks.inspector.blocks import vectors_of
from pan_style.networks.inspector.examples import Prompted

_CROPS, _CROPS_OF_OTHERS = 3000, 24_000  # of each file's models and of the people on their prompts; of others
_MOST_OF_A_WRITER = 4  # crops, on average
_SHORTEST, _LONGEST, _INVERSE_PENALTY = 250, 900, 20.0


def fit_probes(
    space: Space, prompted: Prompted, others: Sequence[Sequence[Writer]], random: np.random.Generator
) -> np.ndarray:
    """A row for each file of models: its weights in the tuned part, and last its intercept. `others` are
    people who wrote on anything, by kind of text."""

    def crop(writer: Writer) -> str:
        """Whole paragraphs, as a document's blocks are."""
        work = one_of(writer.works, random)
        ends, length = np.cumsum([0, *map(len, work)]), log_uniform(_SHORTEST, _LONGEST, random)
        start = random.integers(max(np.searchsorted(ends, ends[-1] - length), 1))
        return " ".join(work[start : np.searchsorted(ends, ends[start] + length)])

    def evenly(groups: Sequence[Sequence[Writer]], count: int) -> np.ndarray:
        """Or the group with the most texts would stand for them all."""
        each = -(-min(count, _MOST_OF_A_WRITER * sum(map(len, groups))) // max(len(groups), 1))
        tallies = [
            space.vocabulary.tally(crop(own[n]))
            for own in filter(None, groups)
            for n in np.resize(random.permutation(len(own)), each).tolist()
        ]
        rows = np.empty((len(tallies), len(space.vocabulary)), np.float32)
        for n in range(0, len(rows), 256):
            rows[n : n + 256] = vectors_of(tallies[n : n + 256], space)[:, -rows.shape[1] :]
        return rows

    people = np.concatenate([evenly(by_venue(prompted.people), _CROPS), evenly(others, _CROPS_OF_OTHERS)])
    probes = []
    for models in prompted.models:
        rows = np.concatenate([people, evenly(by_venue(models), _CROPS)])
        regression = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=200, tol=1e-4)
        regression.fit(rows, np.arange(len(rows)) >= len(people))
        probes.append(np.append(regression.coef_, regression.intercept_))
    return np.array(probes, np.float16)
