"""Formulas that a file sets as plain text."""

import re

_SIGN = re.compile(r"[=<^\\±×÷\u2190-\u22ff]| > |\$\$")
_DISPLAYED = re.compile(r"(\$\$.*\$\$|\\\[.*\\\]|\\begin\{.*\})[.,;]?")
_OPERATOR = re.compile(r"[=<>+/|^{±×÷\u2190-\u22ff]")
_WORD_BEFORE_A_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,},? (?=[^\W\d_]{2})")
_LONGEST = 600


def is_formula(text: str) -> bool:
    """In a sentence, even one with figures, words follow words more often than operators do."""
    if len(text) > _LONGEST or not _SIGN.search(text):
        return False
    running = len(_WORD_BEFORE_A_WORD.findall(text))
    return running < min(len(_OPERATOR.findall(text)), 6) or _DISPLAYED.fullmatch(text) is not None
