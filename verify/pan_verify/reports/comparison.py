"""The page that compare writes."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from pan_common.documents import Document
from pan_common.io.display import CAUTION, opening
from pan_common.reports.page import write_page
from pan_common.reports.plots import Axis, Plot
from pan_common.text.ngrams import TOKEN
from pan_common.text.typography import uniform
from pan_verify.casework.comparison import Comparison, reference_strangers
from pan_verify.results import NO_ANSWER, Habit, HeldOutScores
from pan_verify.verifier import Verifier

HABITS_EACH_WAY = 8
SHOWN_CHARACTERS = 30_000
_DECADES = 3


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    total: int

    @classmethod
    def of(cls, hits: np.ndarray) -> "Rate":
        return cls(int(hits.sum()), len(hits))


def write_report(path: Path, comparison: Comparison, verifier: Verifier) -> None:
    # All of them: in a clear case, hundreds outrank the first that pulls the other way.
    evidence = (
        verifier.habits(*comparison.pair, sys.maxsize, comparison.reference) if comparison.judged else []
    )
    together = [habit for habit in evidence if habit.weight > 0][:HABITS_EACH_WAY]
    apart = [habit for habit in evidence if habit.weight < 0][:HABITS_EACH_WAY]
    habits = sorted(together + apart, key=lambda habit: -abs(habit.weight))
    held_out, probability = comparison.held_out, comparison.verdict.probability
    strangers = reference_strangers(verifier, comparison)
    write_page(
        path,
        "pan_verify.reports",
        "compare.html",
        comparison=comparison,
        model=verifier.name,
        caution=CAUTION,
        plot=held_out and _score_plot(held_out, probability),
        rates=held_out and error_rates(held_out, probability),
        reference_rates=strangers and false_matches(np.array(strangers), probability),
        together=together,
        apart=apart,
        known=[_excerpt(document, habits) for document in comparison.known],
        questioned=_excerpt(comparison.questioned, habits),
        shared=[opening(passage, 300) for passage in sorted(comparison.shared, key=len, reverse=True)[:10]],
    )


def error_rates(scores: HeldOutScores, probability: float) -> dict[str, Rate]:
    same = np.array(scores.same)
    at_this_score, at_even_odds = false_matches(np.array(scores.different), probability).items()
    return dict(
        [
            at_this_score,
            ("One author taken for two, were this score the threshold", Rate.of(same <= probability)),
            at_even_odds,
            ("One author taken for two, at even odds", Rate.of(same < NO_ANSWER)),
        ]
    )


def false_matches(different: np.ndarray, probability: float) -> dict[str, Rate]:
    return {
        "Different authors taken for one, were this score the threshold": Rate.of(different >= probability),
        "Different authors taken for one, at even odds": Rate.of(different > NO_ANSWER),
    }


def _log_ratio(probabilities: Sequence[float]) -> np.ndarray:
    values = np.clip(probabilities, 1e-9, 1 - 1e-9)
    return np.clip(np.log10(values / (1 - values)), -_DECADES, _DECADES)


def _score_plot(scores: HeldOutScores, probability: float) -> Plot:
    edges = np.linspace(-_DECADES, _DECADES, 8 * _DECADES + 1)
    same, different = (
        np.histogram(_log_ratio(s), edges)[0] / len(s) for s in (scores.same, scores.different)
    )
    top = np.ceil(max(same.max(), different.max()) * 11.5) / 10
    ticks = [
        (power, f"{10**power}" if power >= 0 else f"1/{10**-power}")
        for power in range(-_DECADES, _DECADES + 1)
    ]
    plot = Plot(
        "Likelihood ratios of held-out pairs, and of this pair",
        Axis("Likelihood ratio", -_DECADES, _DECADES, ticks),
        Axis("Share of pairs", 0, top, [(share, f"{share:.0%}") for share in (0, top / 2, top)]),
    )
    for shares, style, legend in ((different, "second", "different authors"), (same, "first", "one author")):
        plot.line(
            zip(np.repeat(edges, 2), [0, *np.repeat(shares, 2), 0], strict=True), f"filled {style}", legend
        )
    (here,) = _log_ratio([probability])
    plot.line([(here, 0), (here, top)], "")
    plot.note((here, top), "this pair")
    return plot


def _excerpt(document: Document, habits: Sequence[Habit]) -> dict[str, object]:
    shown = document.text[:SHOWN_CHARACTERS]
    return {
        "name": document.name,
        "length": len(document.text),
        "shown": len(shown),
        "paragraphs": [list(marked(paragraph, habits)) for paragraph in shown.split("\n")],
    }


def marked(paragraph: str, habits: Sequence[Habit]) -> Iterator[tuple[str, Habit | None]]:
    """The paragraph in pieces, each with the first of the habits that covers it."""
    seen = uniform(paragraph)
    owners: list[Habit | None] = [None] * len(seen)
    for habit in reversed(habits):
        for start, end in occurrences(habit, paragraph):
            owners[start:end] = [habit] * (end - start)
    # Spans count in the model's uniform typography. Where that moved nothing, show the author's own.
    shown = paragraph if len(paragraph) == len(seen) else seen
    for owner, pairs in groupby(zip(owners, shown, strict=True), key=lambda pair: pair[0]):
        yield "".join(character for _, character in pairs), owner


def occurrences(habit: Habit, text: str) -> Iterator[tuple[int, int]]:
    """Where `uniform(text)` shows the habit."""
    text = uniform(text)
    if habit.kind == "characters":
        at = -1
        while (at := text.find(habit.text, at + 1)) >= 0:
            yield at, at + len(habit.text)
        return
    wanted, tokens = TOKEN.findall(habit.text), list(TOKEN.finditer(text))
    lowered = [token[0].lower() for token in tokens]
    for at in range(len(tokens) - len(wanted) + 1):
        if lowered[at : at + len(wanted)] == wanted:
            yield tokens[at].start(), tokens[at + len(wanted) - 1].end()
