"""The settings of a contrastive recipe."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from pan_common.embedding.config import EmbeddingSettings
from pan_common.encoder.source import EncoderSettings, TuningSettings
from pan_common.io.settings import Amount, Count, Size
from pan_common.training.cost import Cost, encoder_seconds
from pan_common.training.heads import Head
from pan_common.training.recipes import Recipe

FRAGMENT_TOKENS = 126  # between [CLS] and [SEP]
_DOUBTFUL_SHARE = 0.4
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
    """In each fold. A trial is some dozens of pairs, and a reference for them."""

    pools: Size
    """Of each corpus in each fold, for attribution and again for grouping. A pool is up to 100 authors."""


@dataclass(frozen=True)
class SecondOpinion:
    """From a BERT that is fine-tuned to put an author's fragments together, where the head is unsure."""

    language: str
    """The encoder's. Pairs in other languages get no second opinion."""

    doubt: Amount
    """The head is unsure while its log odds are nearer to 0 than this."""

    most_fragments: Size
    """That are read of a text."""

    width: Size
    steps: Count
    authors_per_step: Size
    fragments_per_side: Size
    learning_rate: Amount
    logit_scale: Amount


@dataclass(frozen=True, kw_only=True)
class ContrastiveRecipe(Recipe):
    SHAPE = ("second_opinion.width",)

    encoder: EncoderSettings | None = None
    tuning: TuningSettings | None = None
    second_opinion: SecondOpinion | None = None
    data: Data
    embedding: EmbeddingSettings
    trials: Trials
    head: Head
    kinds: dict[str, str] = field(default_factory=dict)
    """What reports call each corpus, by the name of its file or folder."""

    def __post_init__(self) -> None:
        if (self.encoder is None) != (self.second_opinion is None):
            raise ValueError("The tables `encoder` and `second_opinion` need each other")
        if self.tuning and (not self.encoder or self.tuning.frozen_layers):
            raise ValueError("`tuning` needs `encoder`, and no frozen layers, since no input is read twice")
        if self.encoder:
            self.encoder.require_pooling("mean", "cls")


def estimate_cost(recipe: ContrastiveRecipe, training_problems: int, answered_problems: int) -> Cost:
    authors = min(training_problems, recipe.data.most_authors)
    embeddings = (recipe.trials.folds + 1) * (60 + _SECONDS_PER_STEP * recipe.embedding.steps)
    trials = _SECONDS_PER_TRIAL * recipe.trials.folds * (recipe.trials.per_corpus + 2 * recipe.trials.pools)
    training, answering = _SECONDS_PER_AUTHOR * authors + embeddings + trials, 0.0
    if second := recipe.second_opinion:
        tokens_per_step = second.authors_per_step * 2 * second.fragments_per_side * FRAGMENT_TOKENS
        training += 2 * encoder_seconds(recipe.encoder, tuned_tokens=second.steps * tokens_per_step)
        answering = answered_problems * 2 * _DOUBTFUL_SHARE * second.most_fragments * FRAGMENT_TOKENS
    return Cost(training, _SECONDS_PER_PAIR * answered_problems + encoder_seconds(recipe.encoder, answering))
