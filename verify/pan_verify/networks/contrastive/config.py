"""The settings of a contrastive recipe."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from pan_common.embedding.config import EmbeddingSettings
from pan_common.io.settings import Size
from pan_common.training.cost import Cost
from pan_common.training.recipes import Recipe

_SECONDS_PER_AUTHOR, _SECONDS_PER_STEP, _SECONDS_PER_TRIAL, _SECONDS_PER_PAIR = 0.1, 0.3, 0.4, 0.04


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
class ContrastiveRecipe(Recipe):
    SHAPE = ()

    encoder: None = None
    data: Data
    embedding: EmbeddingSettings
    trials: Trials
    kinds: dict[str, str] = field(default_factory=dict)
    """What reports call each corpus, by the name of its file or folder."""

    languages: dict[str, str] = field(default_factory=dict)
    """For a corpus whose language is told as another, the ISO 639 code that it serves too."""


def estimate_cost(recipe: ContrastiveRecipe, training_problems: int, answered_problems: int) -> Cost:
    authors = min(training_problems, recipe.data.most_authors)
    embeddings = (recipe.trials.folds + 1) * (60 + _SECONDS_PER_STEP * recipe.embedding.steps)
    trials = _SECONDS_PER_TRIAL * (recipe.trials.folds + 1) * recipe.trials.per_corpus
    return Cost(
        _SECONDS_PER_AUTHOR * authors + embeddings + trials, 20 + _SECONDS_PER_PAIR * answered_problems
    )
