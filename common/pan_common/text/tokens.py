"""The codes of a text's tokens. `_Codes` defines them; for Latin letters, whole-array steps give the same."""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from pan_common.text.characters import CharacterTable, as_last_bytes, last_bytes
from pan_common.text.ngrams import OTHER_SCRIPTS, token_code, tokens_of

_ENDINGS = "ing", "ed", "ly", "'s", "s"
_FOUR_CODES = struct.Struct("<4Q")
_MOST_TOKENS = 1 << 17

_SHORTEST_TEXT, _MOST_BEYOND_ASCII = 400, 0.05  # for which arrays are quicker: characters; their share
_LONGEST_TOKEN, _RUN = 32, 40_000  # characters

_SPACE, _MARK, _APOSTROPHE, _WORD, _OTHER_SCRIPT = range(1, 6)
_PATTERNS = {_OTHER_SCRIPT: f"[{OTHER_SCRIPTS}]", _WORD: r"\w", _APOSTROPHE: "'", _SPACE: r"\s", _MARK: r"\S"}


def _role(sign: str) -> int:
    roles = (role for role in _PATTERNS if role != _OTHER_SCRIPT or not sign.isascii())
    return next(role for role in roles if re.match(_PATTERNS[role], sign))


_ROLES = CharacterTable(_role)


class Tokens(NamedTuple):
    words: np.ndarray
    """In lower case."""

    whole: np.ndarray
    blanked: np.ndarray
    """In a frame, if it is a small word and if it is not."""

    is_lettered: np.ndarray
    """Whether it begins with a letter."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> tuple["Tokens", list[int]]:
        """Those of all the texts in turn, and the edges between the texts', from 0 to their number."""
        text = " ".join(texts)
        if (
            len(text) < _SHORTEST_TEXT
            or _is_far_from_ascii(text)
            or _OTHER_SCRIPT in (roles := _ROLES.of(f" {text} "))
        ):
            by_text = list(map(tokens_of, texts))
            return cls.one_by_one(chain(*by_text)), [0, *accumulate(map(len, by_text))]
        starts, ends = _spans(roles)
        tokens = _of_ascii(np.frombuffer(text.encode("ascii", "replace"), np.uint8), starts, ends)
        if len(odd := _odd_ones(text, starts, ends)):
            spans = zip(starts[odd].tolist(), ends[odd].tolist(), strict=True)
            for ours, theirs in zip(tokens, cls.one_by_one([text[a:b] for a, b in spans]), strict=True):
                ours[odd] = theirs
        return tokens, starts.searchsorted(edges_of(texts)).tolist()

    @classmethod
    def one_by_one(cls, tokens: Iterable[str]) -> "Tokens":
        packed = np.frombuffer(b"".join(map(_CODES.__getitem__, tokens)), "<u8")
        words, whole, blanked, is_lettered = packed.reshape(-1, 4).T
        return cls(words, whole, blanked, is_lettered > 0)


def edges_of(texts: Sequence[str]) -> list[int]:
    """Where each starts when spaces join them, and where another would."""
    return [0, *accumulate(len(text) + 1 for text in texts)]


def in_runs(texts: Iterable[str], characters: int = _RUN) -> Iterator[list[str]]:
    """By default as many together as make NumPy's steps worth their calls, and fit the processor's cache."""
    run, length = [], 0
    for text in texts:
        run.append(text)
        if (length := length + len(text)) >= characters:
            yield run
            run, length = [], 0
    if run:
        yield run


class _Codes(dict[str, bytes]):
    def __missing__(self, token: str) -> bytes:
        if len(self) >= _MOST_TOKENS:
            self.clear()
        codes = map(token_code, (token.lower(), f" {token}", f" {_blank(token)}"))
        packed = self[token] = _FOUR_CODES.pack(*codes, token[0].isalpha())
        return packed


_CODES = _Codes()


def _blank(token: str) -> str:
    """What a frame keeps of a word that may be topical."""
    if not token[0].isalnum():
        return token
    if not token[0].islower():
        return "9*" if token[0].isdigit() else "A*"
    if not token.endswith(_ENDINGS):
        return "**"
    return next(f"*{ending}" for ending in _ENDINGS if token.endswith(ending))


def _is_far_from_ascii(text: str) -> bool:
    return not text.isascii() and len(text.encode("ascii", "ignore")) < (1 - _MOST_BEYOND_ASCII) * len(text)


def _spans(roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where `TOKEN` starts and ends, in a text that was given a space at both ends."""
    in_word = roles == _WORD
    joins = (in_word[:-2] & (roles[1:-1] == _APOSTROPHE) & in_word[2:]).nonzero()[0] + 1
    last = 0
    for join in joins.tolist():
        if not last or not in_word[last:join].all():  # a word has one apostrophe at most
            in_word[last := join] = True
    is_cut, is_shown = ~(in_word[:-1] & in_word[1:]), roles != _SPACE
    return (is_cut & is_shown[1:]).nonzero()[0], (is_cut & is_shown[:-1]).nonzero()[0]


def _odd_ones(text: str, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The numbers of the tokens that are long, or that with the spaces before them are not in ASCII."""
    odd = (ends - starts > _LONGEST_TOKEN).nonzero()[0]
    if text.isascii() or not len(ends):
        return odd
    beyond = np.frombuffer(text[: ends[-1]].encode("utf-32-le", "replace"), np.uint32) > 127
    return np.append(odd, ends.searchsorted(beyond.nonzero()[0], "right"))


def _of_ascii(characters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Tokens:
    """A CRC is the XOR of a term for its length and one for each byte, by its distance from the end."""
    by_length, by_byte, by_initial, is_letter = _tables()
    lengths, edges = ends - starts, np.concatenate(([0], ends))
    entries = ((ends - 1) * 128).repeat(ends - edges[:-1])
    entries -= np.arange(0, 128 * len(entries), 128)
    entries += characters[: len(entries)]
    running = np.zeros(len(entries) + 1, np.uint64)
    np.bitwise_xor.accumulate(by_byte.take(entries, mode="clip"), out=running[1:])
    running = running.take(edges)
    both = running[1:] ^ running[:-1] ^ by_length.take(lengths, mode="clip")
    words, whole = both & 0xFFFFFFFF | 1 << 32, both >> 32 | 1 << 32

    initials, tails = characters.take(starts), last_bytes(characters, ends, lengths)
    blanked = by_initial.take(initials)
    is_small = initials - ord("a") < 26
    for ending in reversed(_ENDINGS):
        shift = 64 - 8 * len(ending)
        blanked[is_small & (tails >> shift == as_last_bytes(ending) >> shift)] = token_code(f" *{ending}")
    return Tokens(words, whole, np.where(blanked, blanked, whole), is_letter.take(initials))


@cache
def _tables() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The first two hold the term of `Tokens.words` in their low half, and that of `whole` in the high."""

    def term(sign: str, after: int) -> int:
        return (
            0 if sign.isspace() else zlib.crc32(sign.encode() + bytes(after)) ^ zlib.crc32(bytes(after + 1))
        )

    signs, lengths = list(map(chr, range(128))), range(_LONGEST_TOKEN + 1)
    by_length = [zlib.crc32(bytes(n)) | zlib.crc32(b" " + bytes(n)) << 32 for n in lengths]
    by_byte = [term(sign.lower(), n) | term(sign, n) << 32 for n in lengths for sign in signs]
    by_initial = [token_code(f" {_blank(sign + '0')}") * sign.isalnum() for sign in signs]
    return (
        np.array(by_length, np.uint64),
        np.array([*by_byte, 0], np.uint64),  # the last is for the spaces of a wide gap
        np.array(by_initial, np.uint64),
        np.array([sign.isalpha() for sign in signs]),
    )
