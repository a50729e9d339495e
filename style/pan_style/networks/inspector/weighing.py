"""The odds that a join puts two authors together, and how high they must be to split a document."""

from collections.abc import Sequence

import numpy as np

from pan_common.embedding.rates import LONGEST_PASSAGE
from pan_style.data.manuscripts import ONE_WORK
from pan_style.networks.inspector.blocks import Blocks
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.naming import log_ratio_apart
from pan_style.networks.inspector.tree import Join

REGRESSION, THRESHOLD = "change/regression", "change/threshold"
"""In the weights: a factor for each of `TERMS`, and for each of `threshold_terms`. Each has a row for any
document, and one for where `is_one_work`."""

TERMS = (
    *("cosine", "distance", "register", "smaller", "larger", "places", "scatter", "one"),
    *("enclosed", "enclosed_topic", "known_apart", "one_work_topic"),
)

_KNOTS = np.log([2500, 10_000, 40_000, 150_000])  # characters of a document
_USUAL_LENGTH, _USUAL_TOPIC = 3000, 0.03  # characters; a cosine of rare words
_USUAL_REGISTER_GAP = 0.03  # between one writer's passages
_FULL_REGISTER_GAP = 0.15  # one writer has wider ones too, so more says no more
_LONGEST_TRIAL = 300_000  # characters; a longer document is asked for no more
_FEW_KINDS = 5
_PASSAGE = 10_000  # characters


def terms_of(joins: Sequence[Join], blocks: Blocks, context: Context) -> np.ndarray:
    """Shape (joins, terms)."""
    rows = [_terms(join, blocks, is_one_work(blocks, context)) for join in joins]
    return np.array(rows, np.float32).reshape(-1, len(TERMS))


def _terms(join: Join, blocks: Blocks, one_work: bool) -> list[float]:
    """A short or scattered part could have been found in many ways, so it must differ more. Writers change
    their subject too, so rare words count only in a passage after which the text resumes, or in what
    is taken for one work, where they are set against how well the larger part keeps to its own."""
    parts, total = (join.smaller, join.larger), min(blocks.lengths.sum(), _LONGEST_TRIAL)
    lengths = [blocks.lengths[part] for part in parts]
    runs = np.add.reduceat(lengths[0], np.flatnonzero(np.diff(join.smaller, prepend=-2) > 1))
    sizes = lengths[0].sum(), lengths[1].sum(), np.average(runs, weights=runs)
    smaller, larger, run = np.log(np.minimum(sizes, LONGEST_PASSAGE) / _USUAL_LENGTH)
    between, within = (blocks.cohesion(own, join.larger)[1] / _USUAL_TOPIC + 0.3 for own in parts)
    enclosed = smaller < 0 and np.isin([join.smaller[0] - 1, join.smaller[-1] + 1], join.larger).all()
    return [
        *(
            join.cosine,
            join.distance,
            np.clip(join.register_gap - _USUAL_REGISTER_GAP, 0, _FULL_REGISTER_GAP),
        ),
        *(smaller, larger, max(np.log(total / max(sizes[0], _USUAL_LENGTH)), 0), smaller - run, 1),
        *(float(enclosed), enclosed * np.log(between)),
        *(log_ratio_apart(*join.known), one_work * np.log(between / within)),
    ]


def is_one_work(blocks: Blocks, context: Context) -> bool:
    """What is short and checked against known texts is taken for one essay or article."""
    return bool(context.writers and blocks.lengths.sum() < ONE_WORK)


def is_well_learnt(context: Context) -> bool:
    return context.kinds >= _FEW_KINDS


def threshold_terms(blocks: Blocks, context: Context) -> np.ndarray:
    """Each step of length adds to the last, so that a length which no trial had keeps the nearest one's."""
    steps = np.clip((np.log(blocks.lengths.sum()) - _KNOTS[:-1]) / np.diff(_KNOTS), 0, 1)
    steps[1:] *= not is_one_work(blocks, context)  # too few are that long to fit a step to
    return np.array([1, *steps, context.writers > 0, not is_well_learnt(context)])


def is_familiar(blocks: Blocks, context: Context) -> bool:
    """Which of the error rates apply."""
    middle = np.argsort(np.abs(np.arange(len(blocks)) - len(blocks) / 2), kind="stable")
    passage = np.sort(middle[: np.searchsorted(blocks.lengths[middle].cumsum(), _PASSAGE) + 1])
    return is_well_learnt(context) and context.is_familiar(context.sides(blocks.tallies, [passage]))
