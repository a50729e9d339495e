"""Removes the differences that editors and corpora make, so that they cannot pass for style."""

import re
import unicodedata

_QUOTES = re.compile("[\"'`´‘’‚‛“”„‟«»‹›′″ʼ]")
_APOSTROPHE = re.compile(r'(?<=[^\W_])"(?=[^\W_])')
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_DASH = re.compile(r"[‒–—―]|-{2,}")
_WRAPPED_AT_HYPHEN = re.compile(r"(?<=\w)- ")


def uniform(text: str) -> str:
    """One line in one normal form, with `'` inside words, `"` elsewhere, and one kind of dash."""
    # Quotes go first because NFKC takes an acute accent apart, and again because it yields new ones.
    text = _QUOTES.sub('"', _INVISIBLE.sub("", text))
    text = _QUOTES.sub('"', unicodedata.normalize("NFKC", text))
    text = " ".join(_DASH.sub(" -- ", _APOSTROPHE.sub("'", text)).split())
    return _WRAPPED_AT_HYPHEN.sub("-", text)
