"""A profile of each text, and a small head that compares two. Release 0.1's `best` and `fast` use it.
Its folders still answer; its recipes train `contrastive`."""

from pan_verify.networks.profile.config import ProfileRecipe as Recipe
from pan_verify.networks.profile.model import ProfileModel as Model

__all__ = ["Model", "Recipe"]
