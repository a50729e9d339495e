"""Attributions in words, for the terminal and the page alike."""

from collections.abc import Sequence

from pan_common.io.display import counted, probability
from pan_verify.collection_results import NAMED_FROM, Attribution


def headline(texts: Sequence[Attribution]) -> str:
    if len(texts) == 1:
        return texts[0].answer if texts[0].author is None else f"Attributed to {texts[0].author}"
    names = [text.author for text in texts if text.author is not None]
    if not names:
        return f"No name for any of the {counted(len(texts), 'text')}"
    share = "All" if len(names) == len(texts) else f"{len(names):,} of"
    whom = names[0] if len(set(names)) == 1 else counted(len(set(names)), "candidate")
    return f"{share} {counted(len(texts), 'text')} attributed to {whom}"


def figure(value: float) -> str:
    """A probability, not rounded up to what would have earned a name."""
    spelt = probability(value)
    return f"<{spelt}" if value < NAMED_FROM and spelt == f"{NAMED_FROM:.2f}" else spelt


def second_opinion(text: Attribution) -> str:
    if text.delta_choice is None:
        return ""
    how = "also" if text.delta_choice == text.candidates[0].author else "differs: it"
    return f"Cosine Delta, a second opinion, {how} puts {text.delta_choice} first."
