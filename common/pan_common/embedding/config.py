"""The settings of a style embedding."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from pan_common.io.settings import Amount, Count, Size

Habits = Annotated[int, Meta(ge=100, le=40_000)]  # training's wider vocabulary must still fit 16 bits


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

    author_axes: Count = 0
    """Of each part, in the principal language: the directions in which authors differ most. Only the
    inspector reads them."""
