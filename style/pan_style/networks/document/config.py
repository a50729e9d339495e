"""The settings of a document recipe."""

from dataclasses import dataclass

from pan_common.encoder.source import EncoderSettings
from pan_common.io.settings import Amount, Count, PartShare, Share, Size
from pan_common.training.cost import Cost, encoder_seconds
from pan_common.training.recipes import Recipe
from pan_style.data.layouts import TOKENS_PER_DOCUMENT

_SECONDS_PER_DOCUMENT_AND_EPOCH, _SECONDS_PER_ANSWER = 0.003, 0.05


@dataclass(frozen=True)
class Data:
    most_documents: Count
    """Of each PAN corpus; 0 for all."""

    held_out: PartShare
    retyped_share: Share
    assembled_documents: Count
    most_authors: Count
    """Of each file of texts; 0 for all."""

    texts_per_author: Count
    """It bounds the memory. On held-out training authors, 2, 6 and all showed no trend in macro F1."""

    sentence_share: Share


@dataclass(frozen=True)
class Layers:
    width: Size
    rounds: Count
    dropout: PartShare
    stylometry: bool
    context: bool

    def __post_init__(self) -> None:
        if self.context and self.width < (3 if self.rounds else 2):
            raise ValueError("With `context`, `width` must be at least 3")


@dataclass(frozen=True)
class Training:
    epochs: Amount
    batch_units: Size
    learning_rate: Amount
    weight_decay: Amount
    members: Size = 1
    """Networks that learn from different seeds. Their log odds are averaged."""


@dataclass(frozen=True)
class WithBert:
    """The second stage, which takes its other settings from the first."""

    most_characters: Count
    """Of each subset; 0 for all."""

    frozen: bool
    """Whether the first stage's layers stay as they are."""

    epochs: Amount
    learning_rate: Amount


@dataclass(frozen=True)
class Narrative:
    """A second network, for stories that are read by sentence. It has one member, and takes its other
    settings from the first."""

    documents: dict[str, Size]
    """How many to assemble from each of these files of texts. With none of them there is no such network."""

    exclusive: list[str]
    """Those of the files that the first network does not learn from."""

    epochs: Amount
    most_characters: Size | None = None
    """That BERT reads of each level, to learn from and again held out. By default as for the first."""


@dataclass(frozen=True, kw_only=True)
class DocumentRecipe(Recipe):
    SHAPE = tuple(f"layers.{key}" for key in ("width", "rounds", "stylometry", "context"))

    encoder: EncoderSettings | None = None
    data: Data
    layers: Layers
    training: Training
    with_bert: WithBert | None = None
    narrative: Narrative | None = None

    def __post_init__(self) -> None:
        if (self.encoder is None) != (self.with_bert is None):
            raise ValueError("The tables `encoder` and `with_bert` need each other")
        if self.encoder:
            self.encoder.require_pooling("mean", "cls")
            if self.layers.dropout >= 0.5:
                raise ValueError("`layers.dropout` must be under 0.5, since BERT's vectors get twice as much")


def estimate_cost(recipe: DocumentRecipe, training_problems: int, answered_problems: int) -> Cost:
    documents = min(training_problems, recipe.data.most_documents or training_problems)
    epochs = recipe.training.epochs + (recipe.with_bert.epochs if recipe.with_bert else 0)
    return Cost(
        _SECONDS_PER_DOCUMENT_AND_EPOCH * documents * epochs * recipe.training.members
        + encoder_seconds(recipe.encoder, documents * TOKENS_PER_DOCUMENT),
        _SECONDS_PER_ANSWER * answered_problems
        + encoder_seconds(recipe.encoder, answered_problems * TOKENS_PER_DOCUMENT),
    )
