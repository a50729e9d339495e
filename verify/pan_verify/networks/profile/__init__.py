"""A profile of each text, and a small head that compares two. Release 0.1's `best` and `fast` use it."""

from pan_common.training.run import Trained, TrainingRun
from pan_verify.networks.profile.config import ProfileRecipe as Recipe
from pan_verify.networks.profile.config import estimate_cost
from pan_verify.networks.profile.examples import Examples, choose_examples
from pan_verify.networks.profile.model import ProfileModel as Model

__all__ = ["Model", "Recipe", "choose_examples", "estimate_cost", "train"]


def train(run: TrainingRun[Recipe], examples: Examples) -> Trained:
    from pan_verify.networks.profile.training import train  # imports Keras

    return train(run, examples)
