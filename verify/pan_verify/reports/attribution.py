"""The page that attribute writes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pan_common.io.display import CAUTION, counted, probability
from pan_common.reports.page import write_page
from pan_verify.collection_results import NAMED_FROM, PRIOR_OF_NONE, Attribution
from pan_verify.reports.self_test import summaries

NONE_OF_THESE, CANNOT_TELL = "None of these", "Cannot tell"
MOST_WITH_HABITS = 300
_MOST_UNFOLDED = 20  # texts
_LEADING = 5  # candidates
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
    return 16 if number_of_texts == 1 else 10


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
        headline=_headline(attributions),
        answer=answer,
        figure=_figure,
        ranking=lambda text: _ranking(text, closed),
        named=Counter(text.author for text in attributions if text.author is not None).most_common(),
        unnamed=Counter(answer(text) for text in attributions if text.author is None),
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


def answer(text: Attribution) -> str:
    if text.author is not None:
        return text.author
    if text.judged and all(text.none > candidate.probability for candidate in text.candidates[:1]):
        return NONE_OF_THESE
    return CANNOT_TELL


def _figure(value: float) -> str:
    """Not rounded up to what would have earned a name."""
    figure = probability(value)
    return f"<{figure}" if value < NAMED_FROM and figure == f"{NAMED_FROM:.2f}" else figure


def _headline(texts: Sequence[Attribution]) -> str:
    if len(texts) == 1:
        return answer(texts[0]) if texts[0].author is None else f"Attributed to {texts[0].author}"
    names = [text.author for text in texts if text.author is not None]
    if not names:
        return f"No name for any of the {counted(len(texts), 'text')}"
    share = "All" if len(names) == len(texts) else f"{len(names):,} of"
    whom = names[0] if len(set(names)) == 1 else counted(len(set(names)), "candidate")
    return f"{share} {counted(len(texts), 'text')} attributed to {whom}"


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
