"""A text's words and sentences as codes that ignore case, accents and punctuation, in whole-array steps."""

import hashlib
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.text.ngrams import ngram_hashes

_UNSEEN, _GAP, _STOP, _LETTER, _MARK, _UNSPACED = range(6)
_STOPS = set(".!?:;\n\r。؟।")
_UNSPACED_SCRIPTS = "CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"

# By code point, and filled as characters are met.
_ROLES, _VALUES = np.zeros(sys.maxunicode + 1, np.uint8), np.zeros(sys.maxunicode + 1, np.uint64)


@dataclass(frozen=True, slots=True)
class Words:
    """In a script without spaces, each character is one."""

    sums: np.ndarray
    """Of each one's letters."""

    starts: np.ndarray
    """In the text."""

    sentence_starts: np.ndarray
    """Among the words. A line, a colon and a semicolon end one too."""

    per_word: int
    """How many of them are worth a word."""

    @classmethod
    def of(cls, text: str) -> "Words":
        points = np.frombuffer(f"\n{text}".encode("utf-32-le", "replace"), np.uint32).astype(np.intp)
        if not (roles := _ROLES.take(points)).all():
            for point in set(points[roles == _UNSEEN].tolist()):
                _VALUES[point], _ROLES[point] = _value_and_role(chr(point))
            roles = _ROLES.take(points)
        before, own = roles[:-1], roles[1:]
        is_unspaced = own == _UNSPACED
        starts = (is_unspaced | (own == _LETTER) & (before != _LETTER) & (before != _MARK)).nonzero()[0]
        opens_sentence = np.zeros(len(starts) + 1, bool)
        opens_sentence[starts.searchsorted((before == _STOP).nonzero()[0])] = True
        running = _VALUES.take(points).cumsum()
        sums = running.take(np.concatenate((starts, [-1])))
        return cls(
            sums[1:] - sums[:-1],
            starts,
            opens_sentence[:-1].nonzero()[0],
            2 if 2 * np.count_nonzero(is_unspaced) > len(starts) else 1,
        )

    @staticmethod
    def codes_of(texts: Sequence["Words"]) -> np.ndarray:
        """All in turn. They are mixed, or a sum over words would be one over their letters."""
        sums = np.concatenate([own.sums for own in texts])
        return ngram_hashes(sums ^ sums >> np.uint64(32), 1)


def _value_and_role(character: str) -> tuple[int, int]:
    """A word's code is the sum of its letters', so a ligature is worth its parts and an accent nothing."""
    plain = unicodedata.normalize("NFKD", character).casefold()
    if unicodedata.category(character) in ("Mn", "Mc", "Cf"):
        return 0, _MARK
    if not character.isalnum() or character == "ʼ":
        return 0, _STOP if _STOPS.intersection(plain) else _GAP
    digests = (hashlib.sha256(letter.encode()).digest()[:8] for letter in plain if letter.isalnum())
    is_unspaced = unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
    return sum(map(int.from_bytes, digests)) % 2**64, _UNSPACED if is_unspaced else _LETTER
