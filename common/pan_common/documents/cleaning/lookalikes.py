"""Undoes letters swapped for their look-alikes from another script, and invisible joiners inside words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK")
_JOINERS = dict.fromkeys(map(ord, "\u034f\u200c\u200d"))  # other scripts, and emoji, need them
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u034f\u200c\u200d])*")
_PAST_WESTERN = re.compile("[^\x00-\xa9\xab\xbb-\u017f\u2010-\u2027]")  # Latin letters, and punctuation
_EVERYDAY = re.compile("[A-Za-zА-яΑ-ω]")
_SYMBOLS = frozenset("αβγεηικνρστυχω")  # as in TNFα; a swap only where the word goes on at both sides


def without_lookalikes(paragraphs: Sequence[str]) -> tuple[list[str], int]:
    """The clean paragraphs, and how many words changed."""
    text = "".join(paragraphs)
    if text.isascii() or not _PAST_WESTERN.search(text):  # counting the letters is slow
        return list(paragraphs), 0
    letters = Counter(text)
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        scripts[_script(letter)] += count * letter.isalpha()
    main = max(_SCRIPTS, key=scripts.__getitem__)
    if scripts[main] == scripts.total() and not _JOINERS.keys() & map(ord, letters):
        return list(paragraphs), 0
    cleaned, changed = [], 0
    swappable = {letter for letter in letters if _script(letter) in _SCRIPTS}
    foreign = {c for c in letters if ord(c) in _JOINERS or (_WORD.match(c) and _script(c) != main)}
    for paragraph in paragraphs:
        if foreign.isdisjoint(paragraph) or swappable.isdisjoint(paragraph):  # parting the words is slow
            cleaned.append(paragraph)
            continue
        words = _WORD.findall(paragraph)
        restored = _restored(words, main)
        changed += sum(before != after for before, after in zip(words, restored, strict=True))
        between = _WORD.split(paragraph)
        cleaned.append("".join(gap + word for gap, word in zip(between, [*restored, ""], strict=True)))
    return cleaned, changed


def _restored(words: list[str], main: str) -> list[str]:
    """A word wholly in another script, such as a swapped "a", changes only beside mixed words."""
    plain = [word.translate(_JOINERS) if _script(word[0]) in _SCRIPTS else word for word in words]
    restored = [_in_script(word, main) if main in map(_script, word) else word for word in plain]
    if restored == plain:
        return plain
    is_foreign = [main not in map(_script, word) and _in_script(word, main) == word for word in restored]
    return [
        word if any(is_foreign[max(at - 1, 0) : at + 2]) else _in_script(word, main)
        for at, word in enumerate(restored)
    ]


@cache
def _in_script(word: str, script: str) -> str:
    """Unchanged unless each of its other letters has a look-alike."""
    if _SYMBOLS & {word[0], word[-1]} and script != "GREEK":
        return word
    letters = [letter if _script(letter) == script else _lookalike(letter, script) for letter in word]
    return "".join(letters) if all(letters) else word


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


@cache
def _lookalike(letter: str, script: str) -> str:
    """By Unicode's table of confusables, which leads from each letter to one prototype and back."""
    from confusable_homoglyphs.confusables import confusables_data

    def alike(character: str) -> list[str]:
        return [entry["c"] for entry in confusables_data.get(character, [])]

    near = [*alike(letter), *(other for prototype in alike(letter) for other in alike(prototype))]
    fitting = [c for c in near if len(c) == 1 and _script(c) == script and c.isupper() == letter.isupper()]
    return min(filter(_EVERYDAY.match, fitting), default="") if _script(letter) != "MATHEMATICAL" else ""
