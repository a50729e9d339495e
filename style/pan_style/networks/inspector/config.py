"""The settings of an inspector recipe."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from pan_common.embedding.config import EmbeddingSettings
from pan_common.io.settings import Size
from pan_common.training.cost import Cost
from pan_common.training.heads import Head
from pan_common.training.recipes import Recipe

_SECONDS_PER_STEP, _SECONDS_PER_DOCUMENT = 0.2, 0.06


@dataclass(frozen=True)
class Data:
    most_authors: Size
    """Of each kind."""

    most_characters: Size
    """Of each author, for the embedding. Documents are assembled from all of their text."""

    same_kind: dict[str, str]
    """Files that join another one, since they share authors with it."""


@dataclass(frozen=True)
class Generated:
    """A file in which an author is a language model, and a work is a prompt."""

    source: str
    people: str
    """The author that stands for many different people."""

    left_out: list[str]


@dataclass(frozen=True)
class Trials:
    folds: Annotated[int, Meta(ge=2)]
    """Each is an embedding that lacks its share of the kinds, and of the other kinds' authors."""

    scanner_documents: Annotated[int, Meta(ge=20)]
    judge_documents: Annotated[int, Meta(ge=20)]
    chapter_pairs: Annotated[int, Meta(ge=20)]
    calibration_documents: Annotated[int, Meta(ge=20)]
    false_alarms: Annotated[float, Meta(gt=0, lt=1)]


@dataclass(frozen=True, kw_only=True)
class InspectorRecipe(Recipe):
    SHAPE = ()

    encoder: None = None
    data: Data
    generated: Generated | None = None
    embedding: EmbeddingSettings
    trials: Trials
    scanner: Head
    judge: Head


def estimate_cost(recipe: InspectorRecipe, training_problems: int, answered_problems: int) -> Cost:
    trials = recipe.trials
    documents = trials.scanner_documents + trials.judge_documents + trials.calibration_documents
    embeddings = (trials.folds + 1) * (40 + _SECONDS_PER_STEP * recipe.embedding.steps)
    return Cost(embeddings + _SECONDS_PER_DOCUMENT * documents, _SECONDS_PER_DOCUMENT * answered_problems)
