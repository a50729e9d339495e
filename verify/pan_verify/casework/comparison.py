"""What a verdict on two people's documents amounts to, and what limits it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from pan_common.documents import Document
from pan_common.documents.document import reading_limits
from pan_common.io.display import counted
from pan_verify.casework.overlap import without_shared
from pan_verify.results import HeldOutScores, Verdict

SHORT_TEXT = 5_000
LARGEST_RATIO = 1_000
"""A calibration on some thousands of pairs cannot vouch for more."""

# The scale of the ENFSI guideline for evaluative reporting, as far as LARGEST_RATIO.
VERBAL_SCALE = ((1_000, "strong"), (100, "moderately strong"), (10, "moderate"), (2, "weak"))


def support(ratio: float) -> str | None:
    return next((words for least, words in VERBAL_SCALE if ratio >= least or ratio <= 1 / least), None)


@dataclass(frozen=True, slots=True)
class Comparison:
    known: list[Document]
    questioned: Document
    """Both sides as compared: without the shared passages."""

    shared: list[str]
    verdict: Verdict
    held_out: HeldOutScores | None
    as_read: Sequence[Document] = ()

    @property
    def pair(self) -> tuple[list[str], str]:
        return [document.text for document in self.known], self.questioned.text

    @property
    def likelihood_ratio(self) -> float:
        return min(max(self.verdict.likelihood_ratio, 1 / LARGEST_RATIO), LARGEST_RATIO)

    @property
    def judged(self) -> bool:
        """False where the model's figures mean nothing."""
        return self.verdict.english and not self.verdict.too_short

    @property
    def support(self) -> str | None:
        answered = self.judged and self.verdict.same_author is not None
        return support(self.likelihood_ratio) if answered else None

    @property
    def same_author(self) -> bool | None:
        return self.verdict.same_author if self.support else None

    @property
    def headline(self) -> str:
        if self.support is None:
            return "Cannot tell"
        return f"{self.support.capitalize()} support for {self._favoured}"

    @property
    def _favoured(self) -> str:
        return "one author" if self.likelihood_ratio > 1 else "different authors"

    @property
    def ratio_in_words(self) -> str:
        ratio = self.likelihood_ratio
        times = max(ratio, 1 / ratio)
        figure = f"{float(f'{times:.2g}'):,g}"
        if figure == "1":
            return "1, favouring neither"
        return f"{'at least ' if times >= LARGEST_RATIO else ''}{figure} to 1 for {self._favoured}"

    @property
    def limits(self) -> dict[str, str]:
        found = reading_limits(self.as_read)
        length = counted(self.verdict.length, "character")
        if self.verdict.too_short:
            found["too_short"] = f"The shorter side has {length} to compare, too few to judge."
        elif self.verdict.length < SHORT_TEXT:
            found["short"] = (
                f"The shorter side has only {length}. Errors are commoner in short texts, "
                "where two authors of one genre often pass for one."
            )
        if not self.verdict.english:
            found["not_english"] = "A text is not in English, and the shipped models know only English."
        if self.shared:
            words = sum(len(passage.split()) for passage in self.shared)
            found["shared_passages"] = (
                f"The two sides share {counted(len(self.shared), 'passage')} ({counted(words, 'word')}). "
                "Copying and quoting are no evidence of authorship, so shared text was left out of both."
            )
        if self.judged and self.support is None:
            found["inconclusive"] = "The evidence is about as likely with one author as with two."
        return found


class PairScorer(Protocol):
    """As much of a Verifier as casework needs."""

    def predict(self, pairs: Iterable[tuple[Sequence[str], str]]) -> list[Verdict]: ...

    def held_out_scores(self, length: int) -> HeldOutScores | None: ...


def compare(verifier: PairScorer, known: Sequence[Document], questioned: Document) -> Comparison:
    distinct: dict[str, Document] = {}
    for document in known:
        distinct.setdefault(document.text, document)  # a second copy is no more evidence
    rest = without_shared(questioned.paragraphs, [document.paragraphs for document in distinct.values()])
    sides = [
        Document(document.name, without_shared(document.paragraphs, [questioned.paragraphs]).paragraphs)
        for document in distinct.values()
    ]
    as_read = [*distinct.values(), questioned]
    questioned = Document(questioned.name, rest.paragraphs)
    (verdict,) = verifier.predict([([document.text for document in sides], questioned.text)])
    held_out = verifier.held_out_scores(verdict.length) if verdict.english and not verdict.too_short else None
    return Comparison(sides, questioned, rest.passages, verdict, held_out, as_read)
