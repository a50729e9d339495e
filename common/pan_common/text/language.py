"""Tells a text's language."""

import re

import numpy as np

from pan_common.text.characters import CharacterTable, as_last_bytes, last_bytes
from pan_common.text.code_set import CodeSet
from pan_common.text.typography import without_optional_marks

ENGLISH = "en"

# Frequent in English and rare in its neighbours, which is why "a", "in", "is" and "was" are absent.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and of to that it you with for this have not be are they but his she from had at by or which
        were been would there their what when if your can my about just some them who out up has""",
    )
)
_ENGLISH_CODES = CodeSet(np.array(sorted(map(as_last_bytes, _ENGLISH)), np.uint64))
_LONGEST_WORD = 12  # letters, so that scripts without spaces count as many words
_LETTER = re.compile(r"[^\W\d_]")
_NO_LETTER, _OTHER_LETTER = 1, 2
_LETTERS = CharacterTable(
    lambda sign: (ord(sign) if sign.isascii() else _OTHER_LETTER) if _LETTER.match(sign) else _NO_LETTER
)
_CYRILLIC = re.compile("[а-џ]")
_ENOUGH_WORDS = 30
_LEAST_ENGLISH_SHARE, _SURELY_ENGLISH_SHARE = 0.08, 0.15  # English prose has about 0.3
_SAMPLES, _SAMPLE_LENGTH = 8, 400

# The library tells these two apart by their accents, so here their commonest words decide.
_GREEK = {
    "el": re.compile(r"\b(να|θα|δεν|για|στ(ο|ον|η|ην|α|ις|ους)|που|απο|με|ειναι|ηταν|ενα|μια|οχι|κι)\b"),
    "grc": re.compile(r"\b(δε?|γαρ|τε|μεν|εν|ου[κχν]?|ουδε|τοις|ταις|τω|εις|ες|εκ|επι|εστιν?|γε|ει)\b"),
}


def language_of(text: str) -> str:
    """Its ISO 639 code, from samples spread through it, so that an epigraph does not decide."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = "".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))
    sample = without_optional_marks(sample.lower())  # the library takes capitals for another language
    english, words = _english_words(sample)
    if english >= _SURELY_ENGLISH_SHARE * words:  # spares most runs the second that loading the library takes
        return ENGLISH
    import py3langid

    language = py3langid.classify(sample)[0]
    if language == "sr" and 4 * len(_CYRILLIC.findall(sample)) < len(sample):
        return "hbs"  # Serbo-Croatian: in Latin letters it shares no n-gram with Cyrillic Serbian
    return max(_GREEK, key=lambda code: len(_GREEK[code].findall(sample))) if language in _GREEK else language


def language_name(code: str) -> str:
    if code == ENGLISH:  # spares most runs the loading of the tables
        return "English"
    from iso639 import Lang

    return Lang(code).name.partition(" (")[0]  # without the years of "Modern Greek (1453-)"


def is_plainly_not_english(text: str) -> bool:
    english, words = _english_words(text[:20_000])
    return words >= _ENOUGH_WORDS and english < _LEAST_ENGLISH_SHARE * words


def _english_words(text: str) -> tuple[int, int]:
    """How many of its words are English ones, and how many it has."""
    letters = _LETTERS.of(f" {text.lower()} ")
    is_letter = letters != _NO_LETTER
    edges = (is_letter[1:] != is_letter[:-1]).nonzero()[0]
    ends, more_letters = edges[1::2] + 1, edges[1::2] - edges[::2] - 1
    more_words = more_letters // _LONGEST_WORD
    words = last_bytes(letters, ends, more_letters - more_words * _LONGEST_WORD + 1)
    return int(np.count_nonzero(_ENGLISH_CODES.places(words))), len(ends) + int(more_words.sum())
