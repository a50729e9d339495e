"""What a verdict on two people's documents amounts to, and what limits it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pan_common.documents import Document
from pan_common.documents.document import reading_limits
from pan_common.embedding.reference import Reference
from pan_common.io.display import counted
from pan_verify.casework.limits import Abilities, limits_in_words
from pan_verify.casework.sides import Sides
from pan_verify.data.cleaning import clean
from pan_verify.networks.evidence import MOST_IN_USE
from pan_verify.results import HeldOutScores, Limit, Verdict

_MOST_STRANGERS = 60  # pairs

SHORT_TEXT = 5_000
LARGEST_RATIO = 1_000
"""A calibration on some thousands of pairs cannot vouch for more."""

# The scale of the ENFSI guideline for evaluative reporting, as far as LARGEST_RATIO.
VERBAL_SCALE = ((1_000, "strong"), (100, "moderately strong"), (10, "moderate"), (2, "weak"))


def support(ratio: float) -> str | None:
    return next((words for least, words in VERBAL_SCALE if ratio >= least or ratio <= 1 / least), None)


def ratio_of(verdict: Verdict) -> float:
    return min(max(verdict.likelihood_ratio, 1 / LARGEST_RATIO), LARGEST_RATIO)


def answer_of(verdict: Verdict) -> bool | None:
    """None unless there is weak support or more."""
    return verdict.same_author if verdict.judged and support(ratio_of(verdict)) else None


def ratio_in_words(ratio: float) -> str:
    times = min(max(ratio, 1 / ratio), LARGEST_RATIO)
    figure = f"{float(f'{times:.2g}'):,g}"
    if figure == "1":
        return "1, favouring neither"
    return f"{'at least ' if times >= LARGEST_RATIO else ''}{figure} to 1 for {_favoured(ratio)}"


def _favoured(ratio: float) -> str:
    return "one author" if ratio > 1 else "different authors"


@dataclass(frozen=True, slots=True)
class Comparison:
    known: list[Document]
    questioned: Document
    """Both sides as compared: without the shared passages."""

    shared: list[str]
    verdict: Verdict
    held_out: HeldOutScores | None
    as_read: Sequence[Document] = ()
    verdict_limits: Mapping[str, str] = field(default_factory=dict)
    reference: Reference | None = None

    @property
    def pair(self) -> tuple[list[str], str]:
        return [document.text for document in self.known], self.questioned.text

    @property
    def likelihood_ratio(self) -> float:
        return ratio_of(self.verdict)

    @property
    def judged(self) -> bool:
        return self.verdict.judged

    @property
    def support(self) -> str | None:
        return None if self.same_author is None else support(self.likelihood_ratio)

    @property
    def same_author(self) -> bool | None:
        return answer_of(self.verdict)

    @property
    def headline(self) -> str:
        if self.support is None:
            return "Cannot tell"
        return f"{self.support.capitalize()} support for {_favoured(self.likelihood_ratio)}"

    @property
    def ratio_in_words(self) -> str:
        return ratio_in_words(self.likelihood_ratio)

    @property
    def judged_against(self) -> str:
        if self.verdict.reference_size:
            return f"{self.verdict.reference_size} reference texts"
        if {Limit.UNFAMILIAR, Limit.WORDS_ONLY}.intersection(self.verdict.limits):
            return "texts in general"
        return self.verdict.kind or "the model's training texts"

    @property
    def limits(self) -> dict[str, str]:
        found = reading_limits(self.as_read)
        length = counted(self.verdict.length, "character")
        if self.verdict.too_short:
            found["too_short"] = f"The shorter side has {length} to compare, too few to judge."
        elif self.verdict.length < SHORT_TEXT:
            found["short"] = f"The shorter side has only {length}. Errors are commoner in short texts."
        found |= self.verdict_limits
        disagree = {Limit.ALIKE_BUT_DISTANT, Limit.NEAR_BUT_UNALIKE}.intersection(found)
        if self.judged and self.support is None and not disagree:
            found["inconclusive"] = "The evidence is about as likely with one author as with two."
        return found


class PairScorer(Abilities, Protocol):
    """As much of a Verifier as casework needs."""

    def predict(
        self, pairs: Iterable[tuple[Sequence[str], str]], reference: Reference | None = None
    ) -> list[Verdict]: ...

    def held_out_scores(self, length: int, like: Verdict | None = None) -> HeldOutScores | None: ...


def compare(
    verifier: PairScorer, known: Sequence[Document], questioned: Document, reference: Reference | None = None
) -> Comparison:
    distinct: dict[str, Document] = {}
    for document in known:
        distinct.setdefault(document.text, document)  # a second copy is no more evidence
    as_read = [*distinct.values(), questioned]
    (verdict,) = verifier.predict([(list(distinct), questioned.text)], reference)
    # Again in the writers' own typography, to be shown.
    sides = Sides.of(list(distinct), [questioned.text])
    *known, questioned = (
        Document(document.name, rest.text.splitlines())
        for document, rest in zip(as_read, sides.known + sides.questioned, strict=True)
    )
    held_out = verifier.held_out_scores(verdict.length, verdict) if verdict.judged else None
    held_out = held_out if held_out and held_out.alike else None  # others' error rates would mislead
    limits = limits_in_words(verdict, verifier)
    return Comparison(known, questioned, list(sides.shared), verdict, held_out, as_read, limits, reference)


def reference_strangers(verifier: PairScorer, comparison: Comparison) -> list[float]:
    """What pairs of the reference's own texts score against the rest of it. They are cut to the
    lengths of the compared sides."""
    if not (comparison.reference and comparison.verdict.reference_size):
        return []
    known, questioned = comparison.pair
    texts, _ = comparison.reference.serving(
        (clean(known), clean(questioned)), comparison.verdict.languages[0]
    )
    texts = texts[:MOST_IN_USE]
    lengths = sum(map(len, known)), len(questioned)
    pairs = [
        ([texts[number - step][: lengths[0]]], text[: lengths[1]])
        for number, text in enumerate(texts)
        for step in range(1, min(_MOST_STRANGERS // len(texts), (len(texts) - 1) // 2) + 1)
    ]
    verdicts = verifier.predict(pairs, comparison.reference)
    return [verdict.probability for verdict in verdicts if verdict.judged and verdict.reference_size]
