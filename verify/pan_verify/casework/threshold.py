"""The likelihood ratio below which a submission is flagged, from a test on the class's earlier work."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.progress import progress
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.trial_results import ClassTest

ENOUGH_TRIALS, UNTESTED_THRESHOLD = 20, 0.1
MOST_ROUNDS = 5  # each has one trial of a writer
_FALSE_ALARMS = 0.02  # the aim, as a share of honest submissions
_MOST_SWAPS = 20  # of each trial


class _Trial(NamedTuple):
    questioned: str
    rest: list[str]


def class_test(
    model: Collections, known: Sequence[Sequence[str]], language: str, lengths: Sequence[int]
) -> tuple[ClassTest, bool]:
    """Some writer has twice the shortest passage, and `lengths` are the submissions'. Also says
    whether the test had enough trials across different works."""
    length = int(np.median(lengths))
    trials = [list(_across_works(own, length))[:MOST_ROUNDS] for own in known]
    if not (is_enough := sum(map(len, trials)) >= ENOUGH_TRIALS):
        trials = [
            found or list(_halves(" ".join(own), length)) for found, own in zip(trials, known, strict=True)
        ]
    honest, swapped, kept = [], [], []
    rounds = list(zip_longest(*trials))
    for tried in progress(rounds, len(rounds), "self-test", "rounds"):
        taking_part = {writer: trial for writer, trial in enumerate(tried) if trial}
        rest = [trial.rest if trial else own for trial, own in zip(tried, known, strict=True)]
        texts = [trial.questioned for trial in taking_part.values()]
        checked = model.candidates(rest, language).check(texts, list(taking_part))
        for writer, (log_ratios, _) in zip(taking_part, checked, strict=True):
            own, *others = np.exp(np.roll(log_ratios, -writer)[: _MOST_SWAPS + 1]).tolist()
            honest.append(own)
            swapped += others
            kept.append(sum(map(len, rest[writer])) / sum(map(len, known[writer])))
    # A trial has only part of a writer's work to go by, and so errs more often than a submission will.
    share = _FALSE_ALARMS / max(float(np.mean(kept)), 0.5)
    threshold = float(np.exp(np.quantile(np.log(honest), share, method="weibull")))
    threshold = min(threshold, 1.0 if is_enough else UNTESTED_THRESHOLD)
    return ClassTest(language, tuple(honest), tuple(swapped), threshold, len(lengths)), is_enough


def _across_works(texts: Sequence[str], length: int) -> Iterator[_Trial]:
    """Short works are joined to about a submission's length, as far as that leaves half of the whole."""
    total, taken = sum(map(len, texts)), list[int]()
    for place in range(len(texts)):
        taken.append(place)
        size = sum(len(texts[number]) for number in taken)
        if size >= max(0.8 * min(length, total / 2), SHORTEST_PASSAGE):
            if total - size >= SHORTEST_PASSAGE:
                rest = [text for number, text in enumerate(texts) if number not in taken]
                yield _Trial(" ".join(texts[number] for number in taken)[:length], rest)
            taken = []


def _halves(text: str, length: int) -> Iterator[_Trial]:
    if (size := min(len(text) // 2, length)) >= SHORTEST_PASSAGE:
        yield _Trial(text[:size], [text[size:]])
        yield _Trial(text[-size:], [text[:-size]])
