"""The settings of a peng21 recipe."""

from dataclasses import dataclass

from pan_common.encoder.source import EncoderSettings, TuningSettings
from pan_common.encoder.tokenizer import MAX_TOKENS
from pan_common.io.settings import Amount, Count, PartShare, Size
from pan_common.training.cost import Cost, encoder_seconds
from pan_common.training.recipes import Recipe

_TOKENS_PER_FRAGMENT_PAIR = 225  # in PAN 2020


@dataclass(frozen=True)
class Data:
    most_given_pairs: Count
    """0 for all."""

    drawn_pairs: Count
    """From author-labelled texts."""

    held_out: PartShare


@dataclass(frozen=True)
class FineTuning:
    epochs: Amount
    """0 leaves BERT frozen."""

    most_steps: Count
    """0 for no limit."""

    batch_size: Size
    learning_rate: Amount
    dropout: PartShare
    fragments: Count = 0
    """Of each training pair; 0 for as many as prediction reads."""


@dataclass(frozen=True)
class Head:
    fragments: Size
    """Of each training pair."""

    epochs: Amount
    batch_size: Size
    learning_rate: Amount
    weight_decay: Amount
    centre: bool


@dataclass(frozen=True, kw_only=True)
class Peng21Recipe(Recipe):
    SHAPE = ()

    fragments: Size
    encoder: EncoderSettings
    data: Data
    fine_tuning: FineTuning
    tuning: TuningSettings | None = None
    """Without it all of BERT learns, at a steady rate."""

    head: Head

    def __post_init__(self) -> None:
        self.encoder.require_pooling("cls", "mean")
        if self.tuning:
            self.tuning.require_layers(self.encoder)


def estimate_cost(recipe: Peng21Recipe, training_problems: int, answered_problems: int) -> Cost:
    pairs, settings = (
        min(training_problems, recipe.data.most_given_pairs or training_problems),
        recipe.fine_tuning,
    )
    tuned = pairs * (settings.fragments or recipe.fragments) * settings.epochs
    tuned = min(tuned, settings.most_steps * settings.batch_size or tuned)
    if recipe.tuning:
        tuned *= 1 - recipe.tuning.frozen_layers / max(recipe.encoder.layers)
    encoded, answered = pairs * recipe.head.fragments, answered_problems * recipe.fragments
    return Cost(
        encoder_seconds(recipe.encoder, encoded * _TOKENS_PER_FRAGMENT_PAIR, tuned * MAX_TOKENS),
        encoder_seconds(recipe.encoder, answered * _TOKENS_PER_FRAGMENT_PAIR),
    )
