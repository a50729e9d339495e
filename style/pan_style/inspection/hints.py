"""What the user knows besides the document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pan_common.embedding.reference import Reference


@dataclass(frozen=True)
class Known:
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By writer, in uniform typography."""

    limits: Mapping[str, str] = field(default_factory=dict)
    """From reading them."""


@dataclass(frozen=True)
class Hints:
    authors: int | None = None
    known: Known = field(default_factory=Known)
    reference: Reference | None = None
