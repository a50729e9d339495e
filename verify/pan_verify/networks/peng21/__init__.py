"""Peng et al. 2021: BERT over pairs of fragments, then a small head on their mean."""

from pan_common.training.run import Trained, TrainingRun
from pan_verify.networks.peng21.config import Peng21Recipe as Recipe
from pan_verify.networks.peng21.config import estimate_cost
from pan_verify.networks.peng21.examples import Examples, choose_examples
from pan_verify.networks.peng21.model import Peng21Model as Model

__all__ = ["Model", "Recipe", "choose_examples", "estimate_cost", "train"]


def train(run: TrainingRun[Recipe], examples: Examples) -> Trained:
    from pan_verify.networks.peng21.training import train  # imports Keras

    return train(run, examples)
