"""Tells an author's running prose from headings, tables and references."""

import re
import unicodedata
from collections.abc import Iterable

LONGEST_HEADING = 120

_SENTENCE_END = re.compile(r"""[.!?…:;。！？؟।]["'”’“»)\]*_]*(\[[\d, –-]+\])?$|[—–-]["'”’]$""")
_NUMBERED_HEADING = re.compile(
    r"(?i:chapter|part|section|appendix|book) (\d+|[IVXLC]+|[A-Z])([.:] ?[^.]*\.?)?|[\dIVXLC.]+\.?"
)
_REFERENCES = re.compile(r"[\d. ]*(references|bibliography|works cited):?", re.IGNORECASE)
_YEAR = re.compile(r"\b(1[5-9]|20)\d\d|\bn\.d\.")
_LEADER = re.compile(r"(\. ?){5}\w{1,5}$")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def tidy(text: str) -> str:
    """One line, without the spacing and invisible characters that differ between file formats."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).translate(_LIGATURES).split()))


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-30:]) is not None


def is_heading(text: str) -> bool:
    if len(text) > LONGEST_HEADING:
        return False
    return not ends_sentence(text) or text.isupper() or bool(_NUMBERED_HEADING.fullmatch(text))


def names_references(text: str) -> bool:
    return _REFERENCES.fullmatch(text) is not None


def prose(blocks: Iterable[str]) -> list[str]:
    """The blocks that are paragraphs of the author's own."""
    blocks = [block for block in map(tidy, blocks) if _is_words(block)]
    paragraphs, among_references = [], False
    for block in blocks:
        if names_references(block):
            among_references = True
        elif among_references and _YEAR.search(block):
            continue
        elif is_heading(block):
            among_references = False
        else:
            paragraphs.append(block)
    # Verse and chat look like headings throughout.
    if (
        len(blocks) > 1
        and sum(len(block) for block in blocks if is_heading(block)) > sum(map(len, blocks)) / 2
    ):
        return blocks
    return paragraphs or blocks


def _is_words(block: str) -> bool:
    """False for rules, rows of numbers and lines of a table of contents."""
    return sum(map(str.isalpha, block)) > len(block) / 3 and not _LEADER.search(block[-20:])
