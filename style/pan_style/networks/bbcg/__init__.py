"""Zi et al. 2022: BERT, BiLSTM, convolution and global max pooling over a pair of units."""

from pan_common.training.run import Trained, TrainingRun
from pan_style.networks.bbcg.config import BbcgRecipe as Recipe
from pan_style.networks.bbcg.config import estimate_cost
from pan_style.networks.bbcg.examples import Examples, choose_examples
from pan_style.networks.bbcg.model import BbcgModel as Model

__all__ = ["Model", "Recipe", "choose_examples", "estimate_cost", "train"]


def train(run: TrainingRun[Recipe], examples: Examples) -> Trained:
    from pan_style.networks.bbcg.training import train  # imports Keras

    return train(run, examples)
