"""What `best` and `fast` can say about collections."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pan_common.embedding.cosine_table import cosine_table, embedded_in_half_precision
from pan_common.embedding.embedding import LanguageEmbedding, kinds_in
from pan_common.embedding.reference import FEWEST_TEXTS
from pan_common.embedding.resampling import resampled_cosines
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import space_of_collection
from pan_common.embedding.words_only import WordsOnlyEmbedding, words_only_space
from pan_common.scoring import statistics
from pan_common.scoring.cohorts import Cohort
from pan_common.scoring.scorer import Scorer
from pan_common.scoring.words_only import WordsOnlyScorer
from pan_common.text.language import language_name
from pan_verify.networks.contrastive.candidates import Candidates

_ENOUGH_WRITERS = 50


@dataclass(frozen=True)
class Collections:
    """Texts are clean, in the language given, and none is shorter than `SHORTEST_PASSAGE`."""

    languages: Mapping[str, LanguageEmbedding]
    scorer: Scorer
    kind_names: Sequence[str]
    writers: Mapping[str, int]
    """Of each language, if the model says."""

    words_only: bool = False

    def on_words_only(self) -> "Collections":
        languages = {
            code: WordsOnlyEmbedding(own.weights, own.prefix) for code, own in self.languages.items()
        }
        return replace(self, languages=languages, scorer=WordsOnlyScorer.beside(self.scorer), words_only=True)

    def own_space(self, texts: Sequence[str]) -> Space:
        """For a language that the model lacks."""
        return words_only_space(texts) if self.words_only else space_of_collection(texts)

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

    def candidates(self, known: Sequence[Sequence[str]], language: str) -> Candidates:
        """Two or more."""
        return Candidates(known, self.languages.get(language), self.scorer, self.own_space)

    def resampled_log_ratios(self, texts: Sequence[str], language: str, draws: int) -> Iterator[np.ndarray]:
        """As `log_ratios` of three texts or more, each time from a random part of the habits."""
        embedding = self.languages.get(language)
        embedded = embedded_in_half_precision(texts, embedding.space if embedding else self.own_space(texts))
        for cosines in resampled_cosines(embedded, draws):
            yield Cohort(self.scorer, kinds_in(embedding), cosines, embedded.measures).among_themselves(True)

    def log_ratios(self, texts: Sequence[str], language: str) -> np.ndarray | None:
        """Of one writer against two, for every pair: shape (texts, texts). None if they are too few."""
        embedding = self.languages.get(language)
        if len(texts) < (2 if embedding else FEWEST_TEXTS):
            return None
        cosines, measures = cosine_table(texts, embedding.space if embedding else self.own_space(texts))
        if not embedding or len(texts) > 2:
            return Cohort(self.scorer, kinds_in(embedding), cosines, measures).among_themselves()
        # Two texts have no cohort.
        first, second = embedding.likeness(embedding.space.vocabulary.tallies(texts))[:, None]
        pair = statistics.of_pairs(cosines[0, 1:], *measures[:, None])
        tests = self.scorer.alone(pair | statistics.among_kinds(first, second, embedding.kinds.corpora))
        return self.scorer.log_ratios(tests) * (1 - np.eye(2))
