"""What `best` and `fast` can say about collections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.cosine_table import cosine_table
from pan_common.embedding.embedding import LanguageEmbedding, kinds_in
from pan_common.embedding.reference import FEWEST_TEXTS
from pan_common.embedding.space_fitting import space_of_collection
from pan_common.scoring import statistics
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.scorer import Scorer
from pan_common.text.language import language_name
from pan_verify.networks.contrastive.candidates import Candidates

_ENOUGH_WRITERS = 50


@dataclass(frozen=True)
class Collections:
    """Texts are clean, in the language given, and none is shorter than `SHORTEST_PASSAGE`.
    A method gives None where there are too few."""

    languages: Mapping[str, LanguageEmbedding]
    scorer: Scorer
    kind_names: Sequence[str]
    writers: Mapping[str, int]
    """Of each language, if the model says."""

    def narrowly_learnt(self, language: str) -> str:
        """In words, if a language other than the principal one had few writers or one kind of text."""
        if (writers := self.writers.get(language, 0)) in (0, max(self.writers.values(), default=0)):
            return ""
        kinds = [self.kind_names[number] for number in self.languages[language].kinds.corpora]
        if writers >= _ENOUGH_WRITERS and len(kinds) > 1:
            return ""
        return (
            f"The model learnt {language_name(language)} only from {' and '.join(kinds)}, by {writers} "
            "writers. Errors are commoner with few writers, and in other kinds of text."
        )

    def candidates(self, known: Sequence[Sequence[str]], language: str) -> Candidates | None:
        return Candidates(known, self.languages.get(language), self.scorer) if known[1:] else None

    def log_ratios(self, texts: Sequence[str], language: str) -> np.ndarray | None:
        """Of one writer against two, for every pair: shape (texts, texts)."""
        embedding = self.languages.get(language)
        if len(texts) < (2 if embedding else FEWEST_TEXTS):
            return None
        cosines, measures = cosine_table(texts, embedding.space if embedding else space_of_collection(texts))
        if not embedding or len(texts) > 2:
            return Cohort(self.scorer, kinds_in(embedding), cosines, measures).among_themselves()
        # Two texts have no cohort.
        first, second = embedding.likeness(list(map(embedding.space.vocabulary.tally, texts)))[:, None]
        pair = statistics.of_pairs(cosines[0, 1:], *measures[:, None])
        tests = self.scorer.alone(pair | statistics.among_kinds(first, second, embedding.kinds.corpora))
        return self.scorer.log_ratios(tests) * (1 - np.eye(2))
