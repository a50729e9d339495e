"""The texts of an attribution as they are compared: each in its language, and without shared passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.text.language import language_of
from pan_common.text.prose import is_prose
from pan_verify.casework.repeats import NOBODY, Remainder, Repeats

Named = Sequence[tuple[str, str]]
"""Names, each with its clean text."""


@dataclass(frozen=True, slots=True)
class Exhibit:
    name: str
    text: str
    language: str
    shared_with: tuple[str, ...]
    is_copy: bool
    is_prose: bool
    """If not, its text is left empty."""


@dataclass(frozen=True)
class Exhibits:
    questioned: list[Exhibit]
    known: dict[str, list[Exhibit]]
    reference: list[Exhibit]

    @classmethod
    def of(cls, questioned: Named, candidates: Mapping[str, Named], reference: Named) -> "Exhibits":
        """A passage that one candidate repeats stays in their longest text, and one that two share in
        neither's. Questioned texts lose what known ones have, and the reference what any other has."""
        ordered = {
            author: sorted(own, key=lambda t: (-len(t[1]), t[1]))
            for author, own in sorted(candidates.items())
        }
        known = [text for own in ordered.values() for text in own]
        names, texts = zip(*known, *questioned, *reference, strict=True)
        repeats, ends = Repeats(texts), np.cumsum([len(known), len(questioned), len(reference)]).tolist()
        owners = np.repeat(np.arange(len(ordered)), [len(own) for own in ordered.values()])
        first, last = repeats.holders(range(ends[0])), repeats.holders(reversed(range(ends[0])))
        rivals, anyone = (
            np.where(owners[first] != owners[last], last, NOBODY),
            repeats.holders(range(ends[2])),
        )

        def exhibit(number: int, rest: Remainder, language: str | None = None) -> Exhibit:
            shared_with = tuple(names[source] for source in rest.sources)
            prose = len(rest.text) < SHORTEST_PASSAGE or is_prose(rest.text)
            text = rest.text if prose else ""
            return Exhibit(
                names[number], text, language or language_of(text), shared_with, rest.is_copy, prose
            )

        by_author = {}
        for place, author in enumerate(ordered):
            rests = {n: repeats.without(n, first, rivals) for n in np.flatnonzero(owners == place).tolist()}
            # A short text is too little to tell a language by, so it takes the one of all the author's.
            short = {n for n, rest in rests.items() if len(rest.text) < SHORTEST_PASSAGE}
            usual = language_of(" ".join(rest.text for rest in rests.values())) if short else None
            by_author[author] = [exhibit(n, rest, usual if n in short else None) for n, rest in rests.items()]
        return cls(
            [exhibit(n, repeats.without(n, first)) for n in range(*ends[:2])],
            by_author,
            [exhibit(n, repeats.without(n, anyone)) for n in range(*ends[1:])],
        )
