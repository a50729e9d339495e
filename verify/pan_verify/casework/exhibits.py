"""The texts of an attribution as they are compared: each in its language, and without shared passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.io.forks import in_forks
from pan_common.text.language import language_of
from pan_common.text.overlap import Remainder, ranges_apart, remainders
from pan_common.text.prose import is_prose
from pan_verify.networks.evidence import MOST_IN_USE

_MOST_OWN_PASSAGES, _MOST_PASSAGES = 40, 2000  # of a candidate; of all
_TEXTS_AT_ONCE = 200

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
    def of(
        cls, questioned: Named, candidates: Mapping[str, Named], reference: Named, claimed: Sequence[str] = ()
    ) -> "Exhibits":
        """A passage that one candidate repeats stays in their longest text, and one that two share in
        neither's. Questioned texts lose what known ones have, and the reference what any other has. Where a
        writer is `claimed` for each questioned text, and each writer's come together, they also lose what
        other writers' have."""
        ordered = {
            author: sorted(own, key=lambda t: (-len(t[1]), t[1]))
            for author, own in sorted(candidates.items())
        }
        known = [text for own in ordered.values() for text in own]
        names, texts = zip(*known, *questioned, *reference, strict=True)
        references = range(len(known) + len(questioned), len(texts))

        def sources(number: int) -> list[range]:
            if not claimed:
                return [range(len(known))]
            own = [len(known) + n for n, writer in enumerate(claimed) if writer == claimed[number]]
            return [range(own[0]), range(own[-1] + 1, references.start)]

        among = ranges_apart(list(map(len, ordered.values())))
        among += [*map(sources, range(len(questioned))), *([range(n)] for n in references)]
        rests, languages = remainders(texts, among), list[str | None]()
        for own in ordered.values():
            kept = [rest.unless_a_copy for rest in rests[len(languages) : len(languages) + len(own)]]
            # A short text is too little to tell a language by, so it takes the one of all the author's.
            short = [len(text) < SHORTEST_PASSAGE for text in kept]
            usual = language_of(" ".join(kept)) if any(short) else None
            languages += [usual if is_short else None for is_short in short]
        languages += [None] * (len(texts) - len(known))

        def traits(start: int) -> list[tuple[str, bool]]:
            some = slice(start, start + _TEXTS_AT_ONCE)
            return list(map(_language_and_prose, rests[some], languages[some]))

        def exhibit(name: str, rest: Remainder, own: tuple[str, bool]) -> Exhibit:
            (language, prose), shared_with = own, tuple(names[source] for source in rest.sources)
            return Exhibit(
                name, rest.unless_a_copy if prose else "", language, shared_with, rest.is_copy, prose
            )

        found = map(exhibit, names, rests, [*chain(*in_forks(traits, range(0, len(texts), _TEXTS_AT_ONCE)))])
        by_author = {author: list(islice(found, len(own))) for author, own in ordered.items()}
        return cls(list(islice(found, len(questioned))), by_author, list(found))

    def known_in(self, language: str) -> dict[str, list[Exhibit]]:
        """The candidates who have enough in it, with as much of that as is read."""
        found = {
            author: [text for text in own if text.language == language and text.text]
            for author, own in self.known.items()
        }
        found = {author: own for author, own in found.items() if characters_in(own) >= SHORTEST_PASSAGE}
        return {author: _shortened(own, len(found)) for author, own in found.items()}

    def reference_in(self, language: str) -> list[Exhibit]:
        usable = (text for text in self.reference if len(text.text) >= SHORTEST_PASSAGE)
        return [text for text in usable if text.language == language][:MOST_IN_USE]


def characters_in(texts: Sequence[Exhibit]) -> int:
    return sum(len(text.text) for text in texts)


def middle(text: str, length: int) -> str:
    """Where there is no title, greeting or signature."""
    start = max(len(text) - length, 0) // 2
    return text[start : start + length]


def _language_and_prose(rest: Remainder, language: str | None) -> tuple[str, bool]:
    text = rest.unless_a_copy
    prose = len(text) < SHORTEST_PASSAGE or is_prose(text)
    return language or language_of(text if prose else ""), prose


def _shortened(texts: list[Exhibit], candidates: int) -> list[Exhibit]:
    """More of a candidate adds little, so past that each text gives its share, from its middle."""
    most = min(max(_MOST_PASSAGES // candidates, 1), _MOST_OWN_PASSAGES) * LONGEST_PASSAGE
    if (spare := 1 - most / characters_in(texts)) <= 0:
        return texts
    margins = [int(len(text.text) * spare / 2) for text in texts]
    return [replace(t, text=t.text[n : len(t.text) - n]) for t, n in zip(texts, margins, strict=True)]
