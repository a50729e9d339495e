"""The two sides of a pair as they are compared."""

from collections.abc import Sequence
from typing import NamedTuple

from pan_common.text.overlap import Remainder, apart
from pan_verify.results import Limit


class Sides(NamedTuple):
    """Without what they share. What one side's texts repeat stays in the first of them."""

    known: list[Remainder]
    questioned: list[Remainder]

    @classmethod
    def of(cls, known: Sequence[str], questioned: Sequence[str]) -> "Sides":
        return cls(*apart([known, questioned]))

    @property
    def pair(self) -> tuple[str, str]:
        known, questioned = (" ".join(rest.line for rest in side if rest.text) for side in self)
        return known, questioned

    @property
    def shared(self) -> tuple[str, ...]:
        """As the questioned side has them."""
        return tuple(self._lost(1, to=0) or self._lost(0, to=1))

    @property
    def limits(self) -> tuple[str, ...]:
        found = {
            Limit.SHARED_PASSAGES: self.shared,
            Limit.REPEATED_PASSAGES: self._lost(0, to=0) or self._lost(1, to=1),
        }
        return tuple(name.value for name, passages in found.items() if passages)

    def _lost(self, side: int, to: int) -> list[str]:
        return [
            passage
            for rest in self[side]
            if any(to == (source >= len(self.known)) for source in rest.sources)
            for passage in rest.passages
        ]
