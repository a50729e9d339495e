"""Where a text uses a word, a mark or a run of them, with what stands around it."""

import re
from typing import NamedTuple

from pan_common.text.ngrams import TOKEN

_AROUND = 45  # characters


class InContext(NamedTuple):
    before: str
    match: str
    after: str


def in_context(kind: str, wording: str, text: str) -> InContext | None:
    """Its first use in a clean text. `kind` is "words" or "characters"."""
    tokens = TOKEN.findall(wording)
    words = r"\s*".join(map(re.escape, tokens))
    for found in re.finditer(words if kind == "words" else re.escape(wording), text, re.IGNORECASE):
        start, end = found.span()
        first, last = max(start - _AROUND, 0), end + _AROUND
        edges = {first + edge for token in TOKEN.finditer(text[first:last]) for edge in token.span()}
        if kind != "words" or ({start, end} <= edges and len(TOKEN.findall(found[0])) == len(tokens)):
            before, after = text[first:start], text[end:last]
            return InContext(
                "…" + before[before.find(" ") + 1 :] if first else before,
                found[0],
                after.rsplit(" ", 1)[0] + "…" if last < len(text) else after,
            )
    return None
