"""Inspects with a model that was made for PAN's documents, and judges each boundary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from pan_common.text.language import is_plainly_not_english
from pan_style.inspection.answer import MAP_CELLS, Answer
from pan_style.inspection.hints import Hints
from pan_style.results import Analysis

_MOST_AUTHORS = 5


class _Detector(Protocol):
    def predict(self, documents: Iterable[Sequence[str]], max_authors: int | None) -> list[Analysis]: ...

    def similarity(self, document: Sequence[str], size: int) -> np.ndarray: ...


@dataclass(frozen=True)
class ByBoundaries:
    detector: _Detector

    def __call__(self, units: Sequence[str], text: str, hints: Hints) -> Answer:
        (analysis,), limits = self.detector.predict([units], _MOST_AUTHORS), {}
        if is_plainly_not_english(" ".join(units)):
            limits["not_english"] = "The text is not in English, and this model may know only English."
        if max(analysis.authors) == _MOST_AUTHORS:
            limits["most_authors"] = f"This model tells no more than {_MOST_AUTHORS} authors apart."
        suspicion = (max(analysis.probabilities) + analysis.multi_author) / 2
        return Answer(analysis, suspicion, partial(self.detector.similarity, units, MAP_CELLS), limits)
