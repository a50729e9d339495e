"""Project Gutenberg's header and licence, which would make any two of its books look alike."""

import re
from collections.abc import Sequence

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line

_START = re.compile(
    r"\*+ ?START OF (THE|THIS) (COPYRIGHTED )?PROJECT GUTENBERG|\*END\* ?THE SMALL PRINT", re.IGNORECASE
)
_END = re.compile(
    r"(\*+ ?)?END OF (THE |THIS )?(COPYRIGHTED )?PROJECT GUTENBERG|\*+ ?START: FULL LICENSE", re.IGNORECASE
)
_CREDITS = re.compile(
    r"(This )?(e-?(text|book) )?(was )?(Produced|Prepared|Transcribed) (by|from)\b|\[?Transcriber'?’?s Note",
    re.IGNORECASE,
)


def without_gutenberg_matter(lines: Sequence[Line], left_out: LeftOut) -> list[Line]:
    """Keeps what lies between the marks, of each book if there are several."""
    marks = [
        bool(_START.match(line.text)) for line in lines if _START.match(line.text) or _END.match(line.text)
    ]
    if not marks:
        return list(lines)
    kept, inside, since_start = [], not marks[0], 0
    dropping: Line | None = None
    for previous, line in zip([None, *lines], lines, strict=False):
        if starts := _START.match(line.text):
            inside, since_start = True, 0
        elif _END.match(line.text):
            inside = False
        # A mark may be wrapped, and the volunteers' credits follow it.
        is_adjacent = (
            previous and line.paragraph == previous.paragraph and line.top - previous.top < 1.6 * line.size
        )
        runs_on = dropping and is_adjacent and not dropping.text.endswith(("*", "."))
        dropping = line if starts or runs_on or (since_start < 3 and _CREDITS.match(line.text)) else None
        if inside and not dropping:
            kept.append(line)
            since_start += 1
        else:
            left_out.add(Omission.BOILERPLATE, line.text)
    return kept
