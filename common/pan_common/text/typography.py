"""Removes the differences that editors and corpora make, so that they cannot pass for style."""

import re
import unicodedata

from pan_common.text.characters import CharacterTable

_QUOTES = re.compile("[\"'`´‘’‚‛“”„‟«»‹›′″ʼ]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_PIECE = re.compile(".{1,400}[^ ]*", re.DOTALL)  # no character combines with a space after it
# Two neighbours come to 4 only where there is a double space or an unusual one.
_WIDTHS = CharacterTable(lambda sign: 2 if sign in " \n" else 3 if sign.isspace() else 1)
_LONG_DASH = re.compile("[‒–—―]")
# These begin with their literal, which is searched for far quicker than a look-behind is tried.
_APOSTROPHE = re.compile(r'"(?<=[^\W_]")(?=[^\W_])')
_HYPHENS = re.compile("--+")
_WRAPPED_AT_HYPHEN = re.compile(r"-\s(?<=\w-\s)")
_LINE_TAG = re.compile(r"<(?:nl|new)>")
_OTHER_TAG = re.compile(r"</?[A-Za-z][\w-]{0,40}>")
# In decomposed text: any of the marks, and then what makes it one.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u0345\u0591-\u06ed](?:"
    "(?<=[Α-ω][\u0300-\u0345])[\u0300-\u0345]*"  # accents and breathings
    "|(?<=(?i:[аеиоуыэюяієѣ])[\u0300\u0301])"  # stress
    "|(?<=[aeiouyAEIOUY]\u0304)\u0306?|(?<=[eioEIO]\u0306)"  # vowel length; ă and ŭ are letters elsewhere
    "|(?<=[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7])"  # Hebrew points and cantillation
    "|(?<=[\u0640\u064b-\u0652\u0670\u06d6-\u06ed])"  # Arabic vowel signs
    ")"
)


def uniform(text: str) -> str:
    """One line in one normal form, with `'` inside words, `"` elsewhere, and one kind of dash."""
    return uniform_lines(text).replace("\n", " ")


def uniform_lines(text: str) -> str:
    """The same, with a line end in place of the space where there was one."""
    pieces = [text] if text.isascii() else _PIECE.findall(text)  # of which most may be in ASCII
    text = "".join(own.translate(_ASCII) if own.isascii() else _plain_characters(own) for own in pieces)
    text = " -- ".join(piece.strip(" ") for piece in _HYPHENS.split(_APOSTROPHE.sub("'", text)))
    return _WRAPPED_AT_HYPHEN.sub("-", evenly_spaced(text))


def without_tags(text: str) -> str:
    """The markup of PAN 2022 and 2023."""
    return _OTHER_TAG.sub(" ", _LINE_TAG.sub("\n", text))


def evenly_spaced(text: str) -> str:
    widths = _WIDTHS.of(f" {text} ")
    if (widths[1:] + widths[:-1]).max() < 4:  # most are so already, and splitting them is slow
        return text
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def without_optional_marks(text: str) -> str:
    """One edition prints them and the next does not."""
    bare, count = _OPTIONAL_MARKS.subn("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare) if count else text


def _plain_characters(text: str) -> str:
    # Quotes go first because NFKC takes an acute accent apart, and again because it yields new ones.
    text = _QUOTES.sub('"', _INVISIBLE.sub("", text))
    text = without_optional_marks(unicodedata.normalize("NFKC", text))
    return _LONG_DASH.sub(" -- ", _QUOTES.sub('"', text))


_ASCII = {code: _plain_characters(chr(code)) or None for code in range(128)}
