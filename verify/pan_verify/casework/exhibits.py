"""The texts of an attribution as they are compared: each in its language, and without shared passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.text.language import language_of
from pan_common.text.overlap import Remainder, apart, without
from pan_common.text.passages import PassageIndex
from pan_common.text.prose import is_prose

Named = Sequence[tuple[str, str]]
"""Names, each with its clean lines."""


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
        index, references = PassageIndex(texts), range(len(known) + len(questioned), len(texts))

        def exhibit(name: str, rest: Remainder, language: str | None = None) -> Exhibit:
            shared_with, text = tuple(names[source] for source in rest.sources), rest.unless_a_copy
            prose = len(text) < SHORTEST_PASSAGE or is_prose(text)
            text = text if prose else ""
            return Exhibit(name, text, language or language_of(text), shared_with, rest.is_copy, prose)

        by_author = {}
        for (author, own), rests in zip(
            ordered.items(),
            apart([[text for _, text in own] for own in ordered.values()], index),
            strict=True,
        ):
            # A short text is too little to tell a language by, so it takes the one of all the author's.
            short = [len(rest.unless_a_copy) < SHORTEST_PASSAGE for rest in rests]
            usual = language_of(" ".join(rest.unless_a_copy for rest in rests)) if any(short) else None
            by_author[author] = [
                exhibit(name, rest, usual if is_short else None)
                for (name, _), rest, is_short in zip(own, rests, short, strict=True)
            ]
        return cls(
            [exhibit(name, without(text, index, range(len(known)))) for name, text in questioned],
            by_author,
            [exhibit(names[n], without(texts[n], index, range(n))) for n in references],
        )
