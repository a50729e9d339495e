"""Notices text that the English models should not be trusted with."""

import re

# Frequent in English and rare in its neighbours, which is why "a", "in", "is" and "was" are absent.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """the and of to that it you with for this have not be are they but his she from had at by or which
        were been would there their what when if your can my about just some them who out up has""",
    )
)
_WORD = re.compile(r"[^\W\d_]{1,12}")  # bounded, so that scripts without spaces count as many words
_ENOUGH_WORDS = 30
_LEAST_ENGLISH_SHARE = 0.08  # English prose has about 0.3


def is_plainly_not_english(text: str) -> bool:
    words = _WORD.findall(text[:20_000].lower())
    english = sum(word in _ENGLISH for word in words)
    return len(words) >= _ENOUGH_WORDS and english < _LEAST_ENGLISH_SHARE * len(words)
