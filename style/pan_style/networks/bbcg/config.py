"""The settings of a bbcg recipe."""

from dataclasses import dataclass
from typing import Literal

from pan_common.encoder.source import EncoderSettings, TuningSettings
from pan_common.encoder.tokenizer import MAX_TOKENS
from pan_common.io.settings import Amount, Count, PartShare, Size
from pan_common.training.cost import Cost, encoder_seconds
from pan_common.training.recipes import Recipe
from pan_style.data.layouts import TOKENS_PER_DOCUMENT, UNITS_PER_DOCUMENT

_HEAD_SECONDS_PER_DOCUMENT = 0.05


@dataclass(frozen=True)
class Data:
    most_documents: Count
    """Of each corpus; 0 for all."""

    far_pairs_per_unit: Amount
    held_out: PartShare


@dataclass(frozen=True)
class Head:
    lstm_units: Size
    filters: Size
    kernel_size: Size
    dense_units: Size
    dropout: PartShare


@dataclass(frozen=True)
class Training:
    epochs: Amount
    most_steps: Count
    """0 for no limit."""

    batch_size: Size
    learning_rate: Amount


@dataclass(frozen=True, kw_only=True)
class BbcgRecipe(Recipe):
    SHAPE = (
        "joined_after_bert",
        *(f"head.{key}" for key in ("lstm_units", "filters", "kernel_size", "dense_units")),
    )

    joined_after_bert: bool
    """BERT reads each unit alone and stays frozen. Otherwise it reads the pair and is fine-tuned."""

    lookback: Size
    numbering: Literal["greedy", "search"] = "greedy"
    encoder: EncoderSettings
    data: Data
    head: Head
    training: Training
    tuning: TuningSettings | None = None
    """Without it, all of a fine-tuned BERT learns."""

    def __post_init__(self) -> None:
        self.encoder.require_pooling("tokens")
        if self.tuning and self.joined_after_bert:
            raise ValueError("`tuning` needs `joined_after_bert` to be false")
        if self.tuning:
            self.tuning.require_layers(self.encoder)


def estimate_cost(recipe: BbcgRecipe, training_problems: int, answered_problems: int) -> Cost:
    documents, settings = (
        min(training_problems, recipe.data.most_documents or training_problems),
        recipe.training,
    )
    if recipe.joined_after_bert:
        readings = 1
        training = _HEAD_SECONDS_PER_DOCUMENT * documents * settings.epochs
        training += encoder_seconds(recipe.encoder, documents * TOKENS_PER_DOCUMENT)
    else:
        readings = 2 * recipe.lookback  # a unit is read again for every comparison
        pairs = documents * UNITS_PER_DOCUMENT * settings.epochs
        pairs = min(pairs, settings.most_steps * settings.batch_size or pairs)
        training = encoder_seconds(recipe.encoder, tuned_tokens=MAX_TOKENS * pairs)
    answering = encoder_seconds(recipe.encoder, answered_problems * TOKENS_PER_DOCUMENT * readings)
    return Cost(training, answering + _HEAD_SECONDS_PER_DOCUMENT * answered_problems)
