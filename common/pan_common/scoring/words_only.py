"""The scoring of texts without their punctuation and case. tools/words_only.py fits its weights."""

import json
from importlib.resources import files

import numpy as np

from pan_common.scoring.regressions import COSINE, DISTANCE
from pan_common.scoring.scorer import Basis, Scorer, Tests
from pan_common.scoring.statistics import Statistics

WEIGHTS = "words_only.json"


class WordsOnlyScorer(Scorer):
    @classmethod
    def beside(cls, whole: Scorer) -> "WordsOnlyScorer":
        """A space of the texts' own n-grams is fitted to the bare words, so its regressions still hold."""
        stored = json.loads(files(__package__).joinpath(WEIGHTS).read_bytes())
        own_ngrams = {name: array for name, array in whole.weights.items() if name.startswith("ngram")}
        return cls(own_ngrams | {name: np.array(values, np.float32) for name, values in stored.items()})

    def alone(self, pairs: Statistics) -> Tests:
        """The kinds of text were learnt with their punctuation, so none can vouch for a lead."""
        cosine, distance = (test.log_odds(pairs, self.weights) for test in (COSINE, DISTANCE))
        return Tests(cosine, distance, np.zeros_like(cosine), np.full(cosine.shape, Basis.FAMILIAR_KIND))
