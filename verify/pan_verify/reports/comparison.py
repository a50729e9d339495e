"""The page and the figures that compare writes."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from pan_common.documents import Document
from pan_common.io.display import CAUTION, opening, rate
from pan_common.reports.figures import Figure, matrix_figure, plot_figure
from pan_common.reports.page import write_page
from pan_common.reports.plots import Axis, Plot, ratio_axis
from pan_common.text.concordance import in_context
from pan_common.text.ngrams import TOKEN
from pan_common.text.typography import uniform
from pan_verify.casework.comparison import Comparison, reference_strangers
from pan_verify.data.cleaning import clean
from pan_verify.results import FEWEST_USES, NO_ANSWER, Habit, HeldOutScores, words_first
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
    together, apart = _habits_each_way(comparison, verifier)
    habits = sorted(together + apart, key=lambda habit: -abs(habit.weight))
    held_out, probability = comparison.held_out, comparison.verdict.probability
    sides = list(map(clean, comparison.pair))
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
        passages=lambda habit: [in_context(habit.kind, habit.text, side) for side in sides],
        known=[_excerpt(document, habits) for document in comparison.known],
        questioned=_excerpt(comparison.questioned, habits),
        shared=[opening(passage, 300) for passage in sorted(comparison.shared, key=len, reverse=True)[:10]],
    )


def figures_of(comparison: Comparison, verifier: Verifier) -> dict[str, Figure]:
    found = {}
    if comparison.held_out:
        found["ratios"] = plot_figure(_score_plot(comparison.held_out, comparison.verdict.probability))
    if habits := [habit for own in _habits_each_way(comparison, verifier) for habit in own]:
        names = [f"{habit.text} (towards {'one author' if habit.weight > 0 else 'two'})" for habit in habits]
        rates, key = np.array([habit.rates for habit in habits]), [(0.7, "the side that uses it more")]
        sides, shades = ("Text", ["Known", "Questioned"]), 0.7 * rates / rates.max(1, keepdims=True)
        title = "Uses in 1,000 characters"
        found["habits"] = matrix_figure(title, ("Word or mark", names), sides, rates, shades, key, rate)
    return found


def _habits_each_way(comparison: Comparison, verifier: Verifier) -> tuple[list[Habit], list[Habit]]:
    """Towards one author and towards two. In a clear case, hundreds outrank the first of the other way."""
    known, questioned = comparison.pair
    every = verifier.habits(known, questioned, sys.maxsize, comparison.reference) if comparison.judged else []
    thousands = sum(map(len, known)) / 1000, len(questioned) / 1000
    used = [habit for habit in every if round(np.dot(habit.rates, thousands)) >= FEWEST_USES]
    together, apart = ([habit for habit in used if (habit.weight > 0) == side] for side in (True, False))
    return words_first(together, HABITS_EACH_WAY), words_first(apart, HABITS_EACH_WAY)


def error_rates(scores: HeldOutScores, probability: float) -> dict[str, Rate]:
    same = np.array(scores.same)
    return false_matches(np.array(scores.different), probability) | {
        "Pairs by one author that looked no more alike than yours": Rate.of(same <= probability),
        "Pairs by one author where the evidence leant wrongly towards two": Rate.of(same < NO_ANSWER),
    }


def false_matches(different: np.ndarray, probability: float) -> dict[str, Rate]:
    return {
        "Pairs by different authors that looked at least as alike as yours": Rate.of(
            different >= probability
        ),
        "Pairs by different authors where the evidence leant wrongly towards one": Rate.of(
            different > NO_ANSWER
        ),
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
    plot = Plot(
        "Likelihood ratios of pairs whose authors are known, and of this pair",
        ratio_axis(_DECADES),
        Axis("Share of pairs", 0, top, [(share, f"{share:.0%}") for share in (0, top / 2, top)]),
    )
    for shares, style, legend in ((different, "second", "different authors"), (same, "first", "one author")):
        plot.line(
            zip(np.repeat(edges, 2), [0, *np.repeat(shares, 2), 0], strict=True), f"filled {style}", legend
        )
    (here,) = _log_ratio([probability])
    plot.line([(here, 0), (here, top)], "", "this pair's ratio")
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
