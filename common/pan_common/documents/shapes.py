"""What a line of text looks like: a heading, a sentence, code."""

import re
import unicodedata

LONGEST_HEADING = 120
UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f\U00020000-\U0003ffff"
"""The characters of Chinese and Japanese, for a pattern's class."""

_SENTENCE_END = re.compile(
    r"""[.!?…:;。．｡！？：；‥⋯؟؛۔।॥։።](["'”’“»«›)\]*_」』）]| [»›])*(\[[\d, –-]+\])?$|[—–-]["'”’]$"""
)
_QUOTED = re.compile(
    r"""(?:.*[:：,，،、。.؟] ?|[-—–] ?)?[«»“”"‘（(].*[«»“”"’）)]"""
    # With no stop before it, a single word is a title or a term.
    rf"""|.*(?:[^«“"] [^ «“"]+|[{UNSPACED}]{{4}})[»”"]"""
)
_NUMBERED_HEADING = re.compile(
    r"(?i:chapter|part|section|appendix|book) (\d+|[IVXLC]+|[A-Z])([.:] ?[^.]*\.?)?|[\dIVXLC.]+\.?"
    r"|第[\d一二三四五六七八九十百]+[章回話節节部]([ ：:「][^。]*)?"
)
_REFERENCES = re.compile(
    r"[\d. ]*(references?( list| cited)?|(select(ed)? )?bibliogra(phy|phie|f[ií]a)|(works|literature) cited"
    r"|literatur(verzeichnis)?|références|referencias|(список )?литератур[аы]):?",
    re.IGNORECASE,
)
_CODE_SIGN = re.compile(r"[{}=<>|\\#]|\w[(\[]|\w_\w|\w\.\w\w|\s--?[a-z]|\$\D|\);")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def tidy(text: str) -> str:
    """One line, without the spacing and invisible characters that differ between file formats."""
    if text.isascii() and text.isprintable():  # most lines, and several times as fast
        return " ".join(text.split()) if "  " in text else text.strip()
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-30:]) is not None


def is_heading(text: str) -> bool:
    if len(text) > LONGEST_HEADING:
        return False
    return not (ends_sentence(text) or is_dialogue(text)) or in_capitals(text) or is_numbered_heading(text)


def is_dialogue(text: str) -> bool:
    """Chinese, Japanese and Arabic may close a speech with no stop. Elsewhere a title is cited so."""
    if text.endswith(("」", "』", "〟", "〞", "｣")):
        return True
    quoted = text.endswith(tuple('«»“”"’）)')) and len(text) <= LONGEST_HEADING and _QUOTED.fullmatch(text)
    return bool(quoted) and _is_mostly_caseless(text)


def in_capitals(text: str) -> bool:
    """Unlike `isupper`, not for an acronym in a script that has no capitals."""
    return text.isupper() and not _is_mostly_caseless(text)


def _is_mostly_caseless(text: str) -> bool:
    """A character of such a script says about as much as three letters."""
    if text.isascii():
        return False
    cased = sum(letter.isupper() or letter.islower() for letter in text)
    return 3 * (sum(map(str.isalpha, text)) - cased) >= cased


def is_numbered_heading(text: str) -> bool:
    return _NUMBERED_HEADING.fullmatch(text) is not None


def is_title(text: str) -> bool:
    """In capitals or title case, numbered, or a single word."""
    initials = [word[0] for word in text.split()[1:] if len(word) > 3]
    in_title_case = bool(initials) and not any(map(str.islower, initials))
    is_one_word = " " not in text
    return in_title_case or is_one_word or in_capitals(text) or text[0].isdigit() or is_numbered_heading(text)


def names_references(text: str) -> bool:
    return _REFERENCES.fullmatch(text.strip()) is not None


def is_code(text: str) -> bool:
    """For text that is set as code is, which a typist's indented paragraphs and verse also are."""
    lines = [line.strip() for line in text.strip().splitlines()] or [""]
    is_verse = len(lines) > 1 and all(
        line[:1].isupper() and not line.partition(" ")[0][1:].isupper() for line in lines
    )
    has_sentences = (ends_sentence(lines[-1]) and lines[-1][-1] != ";") or is_verse or ". " in text
    return not has_sentences or len(_CODE_SIGN.findall(text)) > len(text.split()) / 12
