"""The settings of a contrastive recipe."""

from pan_common.embedding.config import EmbeddingRecipe
from pan_common.training.cost import Cost

_SECONDS_PER_PAIR = 0.04


class ContrastiveRecipe(EmbeddingRecipe):
    pass


def estimate_cost(recipe: ContrastiveRecipe, training_problems: int, answered_problems: int) -> Cost:
    return Cost(recipe.training_seconds(training_problems), 20 + _SECONDS_PER_PAIR * answered_problems)
