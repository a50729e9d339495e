"""The settings of a profile recipe."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from pan_common.encoder.source import EncoderSettings
from pan_common.io.settings import FORMER_KEY, Amount, Count, Share, Size
from pan_common.training.cost import Cost, encoder_seconds
from pan_common.training.heads import Head
from pan_common.training.recipes import Recipe

_TOKENS_PER_TEXT = 5000  # in PAN 2020
_SECONDS_PER_TRAINING_TEXT = 0.15


@dataclass(frozen=True)
class Data:
    most_texts: Count
    """0 for all."""

    pairs_per_trial: Annotated[int, Meta(ge=2)]
    hard_share: Share
    """Of the different-author pairs: those that are hard negatives, chosen for being close in topic."""


@dataclass(frozen=True)
class Normalisation:
    """Of one channel: within-class covariance normalisation (WCCN), and a cohort for score normalisation."""

    wccn_rank: Size = field(metadata={FORMER_KEY: "topic_axes"})
    wccn_regularisation: Annotated[tuple[Amount, ...], Meta(min_length=1)] = field(
        metadata={FORMER_KEY: "lenses"}
    )
    """One for each strength of WCCN: the within-author variance that it leaves alone."""

    cohort: Size


@dataclass(frozen=True)
class Stylometry(Normalisation):
    habits: Size


@dataclass(frozen=True)
class Bert(Normalisation):
    fragments: Size
    """Of each passage."""


@dataclass(frozen=True, kw_only=True)
class ProfileRecipe(Recipe):
    encoder: EncoderSettings | None = None
    data: Data
    stylometry: Stylometry
    bert: Bert | None = None
    head: Head

    def __post_init__(self) -> None:
        if (self.encoder is None) != (self.bert is None):
            raise ValueError("The tables `encoder` and `bert` need each other")
        if self.encoder:
            self.encoder.require_pooling("mean", "cls")

    @property
    def channels(self) -> dict[str, Normalisation]:
        return {"stylometry": self.stylometry} | ({"bert": self.bert} if self.bert else {})


def estimate_cost(recipe: ProfileRecipe, training_problems: int, answered_problems: int) -> Cost:
    texts = min(2 * training_problems, recipe.data.most_texts or 2 * training_problems)
    return Cost(
        _SECONDS_PER_TRAINING_TEXT * texts + encoder_seconds(recipe.encoder, texts * _TOKENS_PER_TEXT),
        encoder_seconds(recipe.encoder, 2 * answered_problems * _TOKENS_PER_TEXT),
    )
