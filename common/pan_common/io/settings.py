"""The types of a recipe's settings. Each carries the range that `training.recipes` holds a value to."""

from typing import Annotated

from msgspec import Meta

Count = Annotated[int, Meta(ge=0)]
Size = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]  # the bound keeps out inf
Share = Annotated[float, Meta(ge=0, le=1)]
PartShare = Annotated[float, Meta(ge=0, lt=1)]
"""A share that must leave something over, as dropout and a held-out part must."""
