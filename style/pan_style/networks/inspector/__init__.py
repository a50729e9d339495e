"""The model behind `inspect`: the style embedding and its scoring, on the parts of one document."""

from pan_common.training.run import Trained, TrainingRun
from pan_style.networks.inspector.config import InspectorRecipe as Recipe
from pan_style.networks.inspector.config import estimate_cost
from pan_style.networks.inspector.examples import Examples, choose_examples
from pan_style.networks.inspector.model import InspectorModel as Model

__all__ = ["Model", "Recipe", "choose_examples", "estimate_cost", "train"]


def train(run: TrainingRun[Recipe], examples: Examples) -> Trained:
    from pan_style.networks.inspector.training import train  # imports Keras

    return train(run, examples)
