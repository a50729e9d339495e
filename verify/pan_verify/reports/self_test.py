"""An attribution's self-test, counted up for its page."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from pan_verify.collection_results import Attribution, LeftOut, SelfTest

_Key = TypeVar("_Key")


@dataclass(frozen=True, slots=True)
class Lengths:
    least: int
    median: int
    most: int

    @classmethod
    def of(cls, lengths: Sequence[int]) -> "Lengths":
        return cls(min(lengths), round(median(lengths)), max(lengths))


@dataclass(frozen=True, slots=True)
class Summary:
    test: SelfTest
    questioned: list[Attribution]
    """The texts that it speaks for."""

    @property
    def by_candidate(self) -> list[tuple[str, SelfTest]]:
        """Those whose texts fared worst come first."""
        parts = _split(self.test.texts, lambda text: text.author)
        return sorted(parts, key=lambda part: (part[1].first_choices_right / len(part[1].texts), part[0]))

    @property
    def confusions(self) -> list[tuple[tuple[str, str], SelfTest]]:
        """By the true author and the first choice, commonest first."""
        missed = (text for text in self.test.texts if text.first_choice != text.author)
        parts = _split(missed, lambda text: (text.author, text.first_choice))
        return sorted(parts, key=lambda part: (-len(part[1].texts), -part[1].named_wrongly, part[0]))

    @property
    def untested(self) -> list[str]:
        compared = {each.author for text in self.questioned for each in text.candidates if each.probability}
        return sorted(compared - {text.author for text in self.test.texts})

    @property
    def left_out_lengths(self) -> Lengths:
        return Lengths.of([text.length for text in self.test.texts])

    @property
    def questioned_lengths(self) -> Lengths:
        return Lengths.of([text.length for text in self.questioned])


def summaries(attributions: Iterable[Attribution]) -> list[Summary]:
    """One for each language that has a self-test."""
    found: dict[int, Summary] = {}
    for text in attributions:
        if text.judged and text.self_test and text.self_test.texts:
            # By identity, since hashing a test of thousands of texts for each attribution is slow.
            found.setdefault(id(text.self_test), Summary(text.self_test, [])).questioned.append(text)
    return list(found.values())


def _split(texts: Iterable[LeftOut], key: Callable[[LeftOut], _Key]) -> list[tuple[_Key, SelfTest]]:
    parts = defaultdict(list)
    for text in texts:
        parts[key(text)].append(text)
    return [(name, SelfTest(tuple(part))) for name, part in parts.items()]
