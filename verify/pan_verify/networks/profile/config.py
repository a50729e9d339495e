"""As much of a profile recipe as answering takes."""

from dataclasses import dataclass

from pan_common.encoder.source import EncoderSettings
from pan_common.io.settings import Size
from pan_common.training.recipes import Recipe


@dataclass(frozen=True, kw_only=True)
class ProfileRecipe(Recipe):
    encoder: EncoderSettings | None = None
    fragments: Size
    """Of each passage, for the encoder."""

    head_width: Size
