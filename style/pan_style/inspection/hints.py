"""What the user knows besides the document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pan_common.embedding.reference import Reference
from pan_common.text.overlap import Remainder, apart, without
from pan_common.text.passages import PassageIndex
from pan_common.text.typography import uniform

_MOST_EXCERPTED = 1 / 3  # of a document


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

    def excerpts_in(self, units: Sequence[str]) -> tuple[list[str], set[int]]:
        """The writers of known texts that are a small part of the document itself, and those units."""
        if not self.texts:
            return [], set()
        lines = list(map(uniform, units))
        text, ends = " ".join(lines), np.cumsum([0, *(len(line) + 1 for line in lines)])
        index, most = PassageIndex([text]), _MOST_EXCERPTED * len(text)
        held = [
            (writer, own.line)
            for writer, texts in self.apart.items()
            for own in texts
            if len(own.line) <= most and without(own.unless_a_copy, index, range(1)).is_copy
        ]
        if not held or sum(len(own) for _, own in held) > most:
            return [], set()
        covered = np.zeros(ends[-1], bool)
        for start, end, _ in PassageIndex([own for _, own in held]).passages_of(text, range(len(held))):
            covered[start:end] = True
        inside = np.add.reduceat(covered, ends[:-1], dtype=int) > np.diff(ends) / 2
        return list(dict.fromkeys(writer for writer, _ in held)), set(np.flatnonzero(inside).tolist())


@dataclass(frozen=True)
class Hints:
    authors: int | None = None
    known: Known = field(default_factory=Known)
    reference: Reference | None = None
