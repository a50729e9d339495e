"""The page and the figures that attribute writes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pan_common.io.display import CAUTION
from pan_common.reports.figures import Figure, matrix_figure
from pan_common.reports.page import write_page
from pan_verify.collection_results import NAMED_FROM, NONE_OF_THESE, PRIOR_OF_NONE, Attribution
from pan_verify.reports import attribution_words as words
from pan_verify.reports.confusion import confusion_figure
from pan_verify.reports.self_test import summaries

MOST_WITH_HABITS = 300
_MOST_UNFOLDED = 20  # texts
_LEADING, _MOST_DRAWN = 5, 50  # candidates
_MOST_RANKED = 10_000  # rows on the page, beyond which the trailing candidates are only summed


@dataclass(frozen=True, slots=True)
class Ranking:
    leading: list[tuple[str | None, float]]
    """Likeliest first. None stands for none of the candidates."""

    trailing: list[tuple[str, float]]
    uncompared: list[str]


def habits_wanted(number_of_texts: int) -> int:
    """How many habits of each text the page has room for."""
    if number_of_texts > MOST_WITH_HABITS:
        return 0
    return 12 if number_of_texts == 1 else 6


def write_report(
    path: Path, attributions: Sequence[Attribution], model_name: str, closed: bool, notes: Mapping[str, str]
) -> None:
    candidates = {candidate.author for text in attributions for candidate in text.candidates}
    common = _common_limits(attributions)
    write_page(
        path,
        "pan_verify.reports",
        "attribute.html",
        texts=attributions,
        headline=words.headline(attributions),
        figure=words.figure,
        second_opinion=words.second_opinion,
        ranking=lambda text: _ranking(text, closed),
        named=Counter(text.author for text in attributions if text.author is not None).most_common(),
        unnamed=Counter(text.answer for text in attributions if text.author is None),
        candidates=sorted(candidates),
        model=model_name,
        closed=closed,
        caution=CAUTION,
        limits=list(dict.fromkeys([*notes.values(), *common])),
        prior_of_none=PRIOR_OF_NONE,
        named_from=NAMED_FROM,
        folded=len(attributions) > _MOST_UNFOLDED,
        ranks_all=len(attributions) * len(candidates) <= _MOST_RANKED,
        most_with_habits=MOST_WITH_HABITS,
        self_tests=summaries(attributions),
    )


def figures_of(attributions: Sequence[Attribution], closed: bool) -> dict[str, Figure]:
    tried = [text for summary in summaries(attributions) for text in summary.test.texts]
    found = {"confusion": confusion_figure((t.author, t.first_choice) for t in tried)} if tried else {}
    judged = [text for text in attributions if text.judged][:MOST_WITH_HABITS]
    return found | ({"probabilities": _probabilities(judged, closed)} if judged else {})


def _probabilities(texts: Sequence[Attribution], closed: bool) -> Figure:
    shares = [dict(text.candidates) for text in texts]
    authors = sorted(sorted(shares[0], key=lambda name: -max(own[name] for own in shares))[:_MOST_DRAWN])
    values = np.array([[*map(own.get, authors), text.none] for own, text in zip(shares, texts, strict=True)])
    columns = authors + [NONE_OF_THESE] * (not closed)
    values, key = values[:, : len(columns)], [(1, "near 1"), (0.5, "0.5"), (0, "near 0")]
    rows = "Text", [text.name for text in texts]
    title = "Probability of each candidate"
    return matrix_figure(title, rows, ("Candidate", columns), values, values, key, words.figure)


def _common_limits(texts: Sequence[Attribution]) -> list[str]:
    """Those of every text, or of every text that was judged: the others have no answer to limit."""
    judged = [text for text in texts if text.judged] or texts
    if len(judged) == 1 < len(texts):
        judged = texts
    counts = Counter(limit for text in judged for limit in dict.fromkeys(text.limits.values()))
    return [limit for limit, count in counts.items() if count == len(judged)]


def _ranking(text: Attribution, closed: bool) -> Ranking:
    compared: list[tuple[str, float]] = [each for each in text.candidates if each.probability > 0]
    # A lone trailing candidate takes no more room than the line that would stand for them.
    shown = _LEADING + (len(compared) == _LEADING + 1)
    leading: list[tuple[str | None, float]] = [*compared[:shown], *([] if closed else [(None, text.none)])]
    return Ranking(
        sorted(leading, key=lambda row: -row[1]),
        compared[shown:],
        [each.author for each in text.candidates[len(compared) :]],
    )
