"""The network of `best` and `fast`: the style embedding of each text, and the scoring of their pairs."""

from pan_common.embedding.examples import Examples
from pan_common.training.run import Trained, TrainingRun
from pan_verify.networks.contrastive.config import ContrastiveRecipe as Recipe
from pan_verify.networks.contrastive.config import estimate_cost
from pan_verify.networks.contrastive.examples import choose_examples
from pan_verify.networks.contrastive.model import ContrastiveModel as Model

__all__ = ["Model", "Recipe", "choose_examples", "estimate_cost", "train"]


def train(run: TrainingRun[Recipe], examples: Examples) -> Trained:
    from pan_verify.networks.contrastive.training import train  # imports Keras

    return train(run, examples)
