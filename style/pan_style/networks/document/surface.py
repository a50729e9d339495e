"""Measurable habits of one unit: length, characters, punctuation, spacing, small words."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

import numpy as np

from pan_common.text.ngrams import code_points

_LONGEST_READ = 4000  # characters; beyond them a unit's rates are settled
_LINE_BREAKS = re.compile("[\r\n\x0b\x0c\x85\u2028\u2029]")
_UNSEEN = re.compile("[\ufeff\ud800-\udfff]")

_SYMBOLS = " .,;:!?-()[]{}/\\*_#@$%&+=<>|~^`'\"’‘“”–—…\xa0\t"
_UPPER, _LOWER, _DIGIT, _OTHER_LETTER, _PICTURE, _KINDS = range(len(_SYMBOLS), len(_SYMBOLS) + 6)
_KIND_OF = np.full(0x2101, _OTHER_LETTER)
_KIND_OF[-1] = _PICTURE
_KIND_OF[ord("A") : ord("Z") + 1], _KIND_OF[ord("a") : ord("z") + 1] = _UPPER, _LOWER
_KIND_OF[ord("0") : ord("9") + 1] = _DIGIT
_KIND_OF[[ord(symbol) for symbol in _SYMBOLS]] = range(len(_SYMBOLS))

_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        *(
            r"\.  ",
            r"  ",
            r" [,.?!:;]",
            r",[A-Za-z]",
            r"[a-z]\.[A-Z]",
            r"[.?!] [a-z]",
            r"[.?!] +[A-Z]",
            r"\( | \)",
        ),
        *(
            r"\w\(",
            r"\.\.\.",
            r"(?<!\.)\.\.(?!\.)",
            r"[!?][!?]",
            r" - ",
            r"--",
            r"\w-\w",
            r"\w/\w",
            r"[:;]-?[)(DP]",
        ),
        *(
            r"\bi\b",
            r"\bI\b",
            r"\b[A-Z]{2}",
            r"\b[A-Z][a-z]",
            r"[a-z][A-Z]",
            r"[a-z] [A-Z][a-z]",
            r"\w'\w",
            r"\w’\w",
        ),
        *(
            r"n['’\"]t\b",
            r"\b(?:dont|cant|didnt|doesnt|isnt|wont|im|ive|thats|youre)\b",
            r"https?:|www\.",
            r"\d[A-Za-z]",
        ),
        *(
            r"\d [A-Z]",
            r", and\b",
            r", but\b",
            r"[.,][\"”]",
            r"[\"”][.,]",
            r"\be\.?g\b|\bi\.e\b",
            r"ly\b",
            r"ing\b",
        ),
        *(
            r"ed\b",
            r"tion",
            r"is(?:e|ed|ing|ation)\b|\w\wour\b",
            r"iz(?:e|ed|ing|ation)\b",
            r"\b(?:And|But|So)\b",
        ),
    )
]
_WORD = re.compile(r"[^\W\d_]+")
_SMALL_WORDS = _WORD.findall(
    """the a an of to in on at for with by from as into about upon over and or but so if because though
    although while when where which that who what how why then than however also too very really just only
    even still actually probably maybe perhaps quite rather well yes no not never always now here there i me
    my we our us you your he him his she her they them their it its this these those one some any all each
    more most much many such is are was were be been am have has had do does did will would can could should
    may might must shall s t m re ve ll d get got like think know need want use try said please thanks etc
    lol oh yeah edit"""
)
# A unit's first word shows whether it opens a contribution or carries one on.
_FIRST_WORDS = _WORD.findall(
    """i it this that these those the a they he she we you there my our your their his her its and but so or
    also plus then now however instead otherwise yet still anyway besides meanwhile again because since
    although while when if unless once after as for in on at with to not no nope yes yeah yep well oh ah
    ok okay sure right true exactly agreed lol wow man thanks sorry please honestly actually basically
    personally seriously unfortunately hopefully maybe just even like what why how who which is are do does
    did can don let imagine note see try use here one some all most both people first second another
    finally edit"""
)
_FIRST_WORD_NUMBERS = {word: number for number, word in enumerate(_FIRST_WORDS)}

SURFACE_WIDTH = 8 + 4 * _KINDS + len(_PATTERNS) + len(_SMALL_WORDS) + len(_FIRST_WORDS) + 1


def as_typed(unit: str) -> str:
    """The unit with its author's spacing and quotes, but without what saving a file does to it."""
    if len(unit) > _LONGEST_READ:
        unit = unit[: _LONGEST_READ // 2] + unit[-_LONGEST_READ // 2 :]
    return unicodedata.normalize("NFC", _LINE_BREAKS.sub(" ", _UNSEEN.sub("", unit))) or " "


@lru_cache(4096)  # the gate, and windows that overlap, ask for the same units
def surface_features(typed: str) -> np.ndarray:
    kinds = _KIND_OF[np.minimum(code_points(typed), len(_KIND_OF) - 1)]
    words = _WORD.findall(typed.lower()) or [""]
    counts, lengths = Counter(words), np.fromiter(map(len, words), float)
    sentences = 1 + typed.count(". ") + typed.count("? ") + typed.count("! ")
    sizes = [
        *np.log([len(typed), len(words), len(words) / sentences, sentences]),
        *np.log1p([lengths.mean(), lengths.std()]),
        (lengths > 7).mean(),
        len(counts) / len(words),
    ]
    ends = np.zeros((3, _KINDS))
    last_visible = len(typed.rstrip()) - 1
    ends[0, kinds[0]] = ends[1, kinds[-1]] = ends[2, kinds[last_visible]] = 1
    uses = np.concatenate(
        [
            np.bincount(kinds, minlength=_KINDS),
            [len(pattern.findall(typed)) for pattern in _PATTERNS],
            [counts[word] for word in _SMALL_WORDS],
        ]
    )
    opening = np.zeros(len(_FIRST_WORDS) + 1)
    opening[_FIRST_WORD_NUMBERS.get(words[0], -1)] = 1
    return np.concatenate([sizes, ends.ravel(), np.sqrt(uses / (len(words) + 10)), opening], dtype=np.float32)
