"""The settings of a style embedding."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from pan_common.io.settings import Amount, Count, Size
from pan_common.training.recipes import Recipe

Habits = Annotated[int, Meta(ge=100, le=40_000)]  # training's wider vocabulary must still fit 16 bits

_SECONDS_PER_AUTHOR, _SECONDS_PER_STEP, _SECONDS_PER_TRIAL = 0.1, 0.3, 0.4


@dataclass(frozen=True)
class EmbeddingSettings:
    habits: Habits
    """Of the principal language, which is the one with the most authors."""

    whitened_rank: Size
    tuned_rank: Size
    """The nuisance axes of the embedding's two parts, in the principal language."""

    steps: Count
    authors_per_step: Annotated[int, Meta(ge=2)]
    learning_rate: Amount
    logit_scale: Amount
    """The inverse of InfoNCE's temperature."""

    other_habits: Habits | None = None
    """The most that another language has; by default half as many. One with little text has fewer."""

    shortest_crop: Annotated[int, Meta(ge=100, le=20_000)] = 600
    """Characters."""


@dataclass(frozen=True)
class Data:
    most_authors: Size
    """Of each corpus."""

    most_characters: Size
    """Of each author."""


@dataclass(frozen=True)
class Trials:
    folds: Annotated[int, Meta(ge=2)]
    """Each is an embedding that lacks its share of the corpora, and of the other corpora's authors."""

    per_corpus: Size
    """In each fold. A trial is the pairs among two texts each of up to 24 authors."""

    unseen: tuple[str, ...] = ()
    """Names of files or folders that the embedding must not learn from. They serve for trials alone."""


@dataclass(frozen=True, kw_only=True)
class EmbeddingRecipe(Recipe):
    """Of an embedding and its scoring."""

    SHAPE = ()

    encoder: None = None
    data: Data
    embedding: EmbeddingSettings
    trials: Trials
    kinds: dict[str, str] = field(default_factory=dict)
    """What reports call each corpus, by the name of its file or folder."""

    languages: dict[str, str] = field(default_factory=dict)
    """For a corpus whose language is told as another, the ISO 639 code that it serves too."""

    def training_seconds(self, authors: int) -> float:
        embeddings = 60 + _SECONDS_PER_STEP * self.embedding.steps
        each_fold = embeddings + _SECONDS_PER_TRIAL * self.trials.per_corpus
        return (
            _SECONDS_PER_AUTHOR * min(authors, self.data.most_authors) + (self.trials.folds + 1) * each_fold
        )
