"""What the user knows besides the document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pan_common.embedding.reference import Reference
from pan_common.text.overlap import Remainder, apart


@dataclass(frozen=True)
class Known:
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By writer, in uniform typography."""

    limits: Mapping[str, str] = field(default_factory=dict)
    """From reading them."""

    @cached_property
    def apart(self) -> dict[str, list[Remainder]]:
        """Without what they share among themselves."""
        return dict(zip(self.texts, apart(list(self.texts.values())), strict=True))


@dataclass(frozen=True)
class Hints:
    authors: int | None = None
    known: Known = field(default_factory=Known)
    reference: Reference | None = None
