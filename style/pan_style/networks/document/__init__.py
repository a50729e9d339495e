"""The network of `best` and `fast`, which compares all of a document's units at once."""

from pan_common.training.run import Trained, TrainingRun
from pan_style.networks.document.config import DocumentRecipe as Recipe
from pan_style.networks.document.config import estimate_cost
from pan_style.networks.document.examples import Examples, choose_examples
from pan_style.networks.document.model import DocumentModel as Model

__all__ = ["Model", "Recipe", "choose_examples", "estimate_cost", "train"]


def train(run: TrainingRun[Recipe], examples: Examples) -> Trained:
    from pan_style.networks.document.training import train  # imports Keras

    return train(run, examples)
