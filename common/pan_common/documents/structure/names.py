"""What sections, chapters and captions are called in English, German, Spanish, French, Italian, Polish and
Russian."""

import re

from pan_common.documents.document import Aside

_THANKS = (
    r"acknowledge?ments?( (and|&) \w+)?|danksagung(en)?|dankeswort|agradecimientos?|remerciements?"
    r"|ringraziamenti|podziękowani[ae]|благодарност[иь]"
)
_SECTIONS = {
    Aside.ACKNOWLEDGEMENTS: rf"(\w+ (and|&) )?({_THANKS})|(a word of |special |with )?thanks|dank",
    Aside.DEDICATION: r"dedication|widmung|dedicatoria|dédicaces?|dedica|dedykacja|посвящение",
    Aside.DECLARATION: r"((author|candidate|student)['’]?s? |statutory |plagiarism )?declarations?"
    r"|(declaration|statement|certificate) (of|on) (original |academic |competing |conflicting )?"
    r"(authorship|originality|integrity|honesty|interests?|own work)|affidavit"
    r"|((eidesstattliche|ehrenwörtliche) )?(erklärung|versicherung)"
    r"|(selbst(st)?ändigkeits|eigenständigkeits)erklärung"
    r"|declaración( jurada| de (autoría|originalidad)( y \w+)?)?"
    r"|(déclaration|attestation)( sur l['’]honneur| d['’](originalité|authenticité)| de non[- ]plagiat)?"
    r"|dichiarazione( di (originalità|autenticità))?"
    r"|oświadczenie( autora( pracy)?| autorki( pracy)?| o samodzielności( \w+){0,2})?"
    r"|заявление( об авторстве| о самостоятельном выполнении( работы)?)?|декларация( об авторстве)?",
}
_SECTION = re.compile(
    r"([\dIVX]{1,4}[.)]? )?("
    + "|".join(f"(?P<{kind}>{names})" for kind, names in _SECTIONS.items())
    + ")[.:]?",
    re.IGNORECASE,
)
_RUN_IN_THANKS = re.compile(rf"(?i:{_THANKS})( ?[.:—–] ?| (?=(We|I|The|This) ))\w")
_CHAPTER = (
    r"(?i:chapter|part|section|appendix|book|kapitel|teil|anhang|capítulo|parte|chapitre|partie|capitolo"
    r"|rozdział|część|глава|часть) (\d+|[IVXLC]+|[A-Z])"
)
_CHAPTER_NUMBER = re.compile(rf"({_CHAPTER}|[IVXLC]+)[.:]?")
_NUMBERED = re.compile(
    rf"{_CHAPTER}([.:]|[.:]? ?[—–-]? ?[^\W\da-zа-я][^.]*\.?)?|\d\d?(\.\d\d?)+\.? [^.]*[^.:;,!]"
)
_CAPTION = re.compile(
    r"(?i:(supplementary )?(fig(ure|ura|\.)?|tab(le|leau|elle|ella|ela|la|\.)|abb(ildung|\.)|cuadro|gráfico"
    r"|grafico|graphique|rys(unek|\.)|wykres|рис(унок|\.)|табл(ица|\.)|chart|plate|listing|illustration))"
    r" ?(?>[A-Z]?\.?\d+([.-]\d+)*[a-z]?|[IVX]+)( ?[:.|—–-] | (?=[A-ZÀ-ÞА-Я])|\.?$)|\[Illustration\b"
)
_ABSTRACT = re.compile(
    r"abstract|summary|zusammenfassung|resumen|résumé|riassunto|sommario|streszczenie|аннотация",
    re.IGNORECASE,
)


def section_named(heading: str) -> Aside | None:
    found = _SECTION.fullmatch(heading)
    return next(kind for kind in _SECTIONS if found[kind]) if found else None


def opens_with_thanks(paragraph: str) -> bool:
    """Papers run that heading into its paragraph."""
    return _RUN_IN_THANKS.match(paragraph) is not None


def is_chapter_number(text: str) -> bool:
    return _CHAPTER_NUMBER.fullmatch(text) is not None


def is_numbered(text: str) -> bool:
    """As a chapter or a subsection is."""
    return _NUMBERED.fullmatch(text) is not None


def is_caption(text: str) -> bool:
    return _CAPTION.match(text) is not None


def opens_with_abstract(text: str) -> bool:
    return _ABSTRACT.match(text) is not None
