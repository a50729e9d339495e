"""Tells the hyphen with which a typesetter broke a word from one that belongs to it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pan_common.documents.lines import SOFT_HYPHEN, Line

_HYPHENS = "-‐‑⸗"
_ONLY_BREAKS = f"¬{SOFT_HYPHEN}"  # OCR programs write these
_WORD = re.compile(rf"\w+(?:[{_HYPHENS}]\w+)*")
_HYPHEN = re.compile(f"[{_HYPHENS}]")
_OPENS_COMPOUND = re.compile(
    r"well|self|half|ill|non|good|old|long|short|middle|first|second|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_INFLECTION = re.compile(r"e[nr]s?|est|ary|ish|age")
_ENDING = re.compile(r"(\w?ings?|\w?ed|[st]ions?|ments?|ly|ness|ful|\w?ous|\w?ity|tures?|bles?)")
_LONGEST_SYLLABLE = 4
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "bzw", "sowie", "och", "og", "eller"])


def breaks_word(line: str, following: str) -> bool:
    return line[-1] in _HYPHENS + _ONLY_BREAKS and line[-2:-1].isalpha() and following[0].islower()


class Hyphens:
    """Goes by the rest of the document: how it spells the word, and whether it breaks words at all."""

    def __init__(self, lines: Sequence[Line]) -> None:
        breaks = [halves for a, b in pairwise(lines) if (halves := _halves(a.text, b.text))]
        text = " ".join(line.text for line in lines).lower() if breaks else ""
        self._words = Counter(_HYPHEN.sub("-", word) for word in _WORD.findall(text))
        self._words -= Counter(half for halves in breaks for half in halves)
        self.hyphenates = bool(breaks) and self._shows_hyphenation(breaks, lines)

    def ending(self, line: str, following: str) -> str:
        """The line with whatever joins it to the next."""
        if line[-1] in _ONLY_BREAKS and line[-2:-1].isalpha():
            return line[:-1]
        if line[-1] not in _HYPHENS + "—–" or not line[-2:-1].strip():
            return line + " "
        if not (halves := _halves(line, following)):
            return line
        whole = self._seen_whole(*halves)
        if whole is None and halves[1] in _CONJUNCTIONS and following[len(halves[1]) :][:1] in " .":
            return line + " "  # "pre- and post-war"
        if whole is None:
            whole = self.hyphenates and following[0].islower() and not _looks_compound(*halves)
        return line[:-1] if whole else line

    def _seen_whole(self, start: str, end: str) -> bool | None:
        if f"{start}-{end}" in self._words:
            return False
        return True if start + end in self._words else None

    def _shows_hyphenation(self, breaks: Sequence[tuple[str, str]], lines: Sequence[Line]) -> bool:
        """Where no word is broken, about one hyphen in ten still falls at a line's end."""
        votes = Counter(self._seen_whole(*halves) for halves in breaks)
        if votes[True] > votes[False]:
            return True
        scraps = [
            end
            for start, end in breaks
            if self._seen_whole(start, end) is not False
            and not _looks_compound(start, end)
            and not (start in self._words and end in self._words)
        ]
        within_lines = sum(word.count("-") * count for word, count in self._words.items())
        is_plain = any(map(_ENDING.fullmatch, scraps)) or _has_wide_spaces(lines)
        are_short = all(len(end) <= _LONGEST_SYLLABLE for end in scraps)
        by_chance = 0 if is_plain else 1 if are_short else 2
        return len(scraps) > within_lines / 3 + by_chance


def _halves(line: str, following: str) -> tuple[str, str] | None:
    if line[-1] not in _HYPHENS or not line[-2:-1].isalnum() or not (end := _WORD.match(following)):
        return None
    return _HYPHEN.sub("-", _WORD.findall(line[-40:])[-1].lower()), _HYPHEN.sub("-", end[0].lower())


def _looks_compound(start: str, end: str) -> bool:
    """A typesetter leaves no letter alone, and breaks a compound at its own hyphens."""
    if not (start + end).isalpha() or (start.isascii() and min(len(start), len(end)) < 2):
        return True
    return _OPENS_COMPOUND.fullmatch(start) is not None and not (
        _ENDING.fullmatch(end) or _INFLECTION.fullmatch(end)
    )


def _has_wide_spaces(lines: Sequence[Line]) -> bool:
    """As OCR leaves them in plain text."""
    wide = sum(line.size == 1 and line.right - line.left > len(line.text) + 3 for line in lines)
    return wide > len(lines) / 2
