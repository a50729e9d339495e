"""What mail programs write above an earlier message, in the seven languages: a separator, a header, or an
attribution such as "On Monday, X wrote:"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pan_common.documents.lines import Line, Role
from pan_common.documents.shapes import ends_sentence

_LABELS = {
    "sender": "From|Von|De|Da|Mittente|Od|Nadawca|От|От кого|Отправитель",
    "subject": "Subject|Betreff|Asunto|Objet|Sujet|Oggetto|Temat|Тема",
    "sent": "Sent|Gesendet|Enviados?(?: el)?|Envoyé(?: le)?|Inviato|Wysłan[oey]|Отправлено",
    "date": "Date|Datum|Fecha|Data|Дата",
    "recipient": "To|An|Para|À|Pour|A|Do|Adresat|Кому|Получатель",
    "other": r"C[Cc]n?|B[Cc][Cc]|Kopie(?: \(CC\))?|Copie à|U?DW|Kopia|Копия|Reply-[Tt]o|Antwort an"
    r"|Responder a|Répondre à|Rispondi a|Odpowiedź do|Отвечать|Importance|Attachments|Anlagen|Message-I[Dd]"
    r"|In-Reply-To|Received|Return-Path|Delivered-To|User-Agent|MIME-Version|(?:X|Content)-[\w-]{1,40}",
}
_LABEL = re.compile(
    r"\*{0,2}(?:" + "|".join(f"(?P<{field}>{labels})" for field, labels in _LABELS.items()) + r") ?\*{0,2} ?:"
)
_EARLIER = (
    r"(?i:(?:original|forwarded) message|forwarded by [^-]{1,100}"
    r"|(?:ursprüngliche |weitergeleitete |original-?)nachricht|mensaje (?:original|reenviado)"
    r"|(?:message|courriel) (?:d['’]origine|original|transféré|transmis)"
    r"|messaggio (?:originale|inoltrato)|(?:oryginalna|przekazana) wiadomość"
    r"|wiadomość (?:oryginalna|przekazana(?: dalej)?)|treść (?:przekazanej|oryginalnej) wiadomości"
    r"|(?:исходное|пересылаемое|пересланное|перенаправленное) сообщение)"
)
_SEPARATOR = re.compile(
    rf"[-_]{{2,}}+ ?{_EARLIER} ?[-_]*+"
    r"|(?i:begin forwarded message|anfang der weitergeleiteten nachricht|inicio del mensaje reenviado"
    r"|début du message (?:réexpédié|transféré)|inizio messaggio inoltrato"
    r"|początek przekazywanej wiadomości|начало переадресованного сообщения) ?:"
)
_RULE_BEFORE_LABEL = re.compile(
    rf"(?<![-_])-{{3,}}+ ?{_EARLIER} ?-{{3,}}+(?= ?{_LABEL.pattern})"
    rf"|^_{{20,}}+(?= ?\*?(?:{_LABELS['sender']}) ?:)"
)
_RULE = re.compile(r"-{3,}+ ?[^\W\d_][^-]{1,60}-{3,}|_{10,}")

_WROTE = (
    r"\b(?i:wrote|schrieb|geschrieben|a écrit|escribió|ha scritto|napisała?|pisze|пишет|(?:на)?писала?)"
    r"(?:\(-?\w\)|/a)?"
)
_SAID = re.compile(rf"{_WROTE}|\b(?:writes|said)\b")
_SAID_LAST = re.compile(rf"(?:{_SAID.pattern})(?: \S+){{0,3}} ?:$")
_TOLD = re.compile(r"\b(?:I|we|s?he|they|(?:the|my|our) \w+) wrote\b")  # a program would give a name
_OPENING = re.compile(r"(?:(?:--- )?On|Am|Le|El|En|Il|We?|Dnia|Во?|In article) .*\d")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_SET_ADDRESS = re.compile(r"[<\[(] ?(?:mailto:)?[\w.+'=-]{1,64}@[\w.-]{3,100} ?[<>\])]")
_TIME = re.compile(r"\b\d\d?:\d\d\b")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?[./]\d\d?[./]\d\d\b")
_ADDRESS_WROTE = re.compile(rf"{_SET_ADDRESS.pattern},? (?:Folgendes )?{_WROTE} ?:")
_ATTRIBUTION_IN_LINE = re.compile(
    r"(?:^|(?<=[.!?] ))(?:On|Am|Le|El|En|Il|We?|Во?) [^<>.!?]{1,20}\d[^<>]{1,50}\d:\d\d[^<>]{1,100}"
    + _ADDRESS_WROTE.pattern
)
_HEADER_IN_LINE = re.compile(
    rf"(?<=[.!?]) ?(?=\*?(?:{_LABELS['sender']}) ?:[^<>:]{{1,100}}{_SET_ADDRESS.pattern} ?{_LABEL.pattern})"
)
_LONGEST_ATTRIBUTION, _LONGEST_HEADER = 300, 5_000  # characters
_LONGEST_NAMING, _MOST_WRAPPED_LINES = 8, 3  # words, lines


def with_marks_on_own_lines(lines: Sequence[Line]) -> list[Line]:
    """Yahoo's plain text runs a separator, a header or an attribution together with what stands around it."""
    parted = []
    for line in lines:
        text = line.text
        if mark := _mark_in(text):
            pieces = [piece.strip() for piece in (text[: mark.start()], mark[0], text[mark.end() :])]
            parted += [replace(line, text=piece) for piece in pieces if piece]
        else:
            parted.append(line)
    return parted


def _mark_in(text: str) -> re.Match[str] | None:
    if ("---" in text or text.startswith("___")) and (rule := _RULE_BEFORE_LABEL.search(text)):
        return rule
    if "@" not in text:
        return None
    if end := _ADDRESS_WROTE.search(text):
        return _ATTRIBUTION_IN_LINE.search(text, max(end.end() - _LONGEST_ATTRIBUTION, 0), end.end())
    return _HEADER_IN_LINE.search(text)


def is_separator(text: str) -> bool:
    return _SEPARATOR.fullmatch(text) is not None


def headers(lines: Sequence[Line]) -> Iterator[range]:
    """Runs of From, Date, To and the like. A journey has those three too, but no subject or address."""
    start = 0
    while start < len(lines):
        if not _LABEL.match(lines[start].text):
            start += 1
            continue
        stop, fields = _labelled_run(lines, start)
        has_address = any(_SET_ADDRESS.search(line.text) for line in lines[start:stop])
        is_certain = has_address or not fields.isdisjoint({"subject", "sent"})
        if (
            "sender" in fields
            and is_certain
            and len(fields) >= (2 if has_address and "sent" in fields else 3)
        ):
            yield range(start - bool(start and _RULE.fullmatch(lines[start - 1].text)), stop)
        start = stop


def _labelled_run(lines: Sequence[Line], start: int) -> tuple[int, set[str | None]]:
    """Where it stops, and its fields. Labels may share a line, and a long value may be wrapped."""
    stop, fields = start, set[str | None]()
    for index in range(start, len(lines)):
        line = lines[index]
        found = {label.lastgroup for label in _LABEL.finditer(line.text, 0, _LONGEST_HEADER)}
        if found & fields & {"sender", "subject"}:  # the next message's
            break
        if not _LABEL.match(line.text):
            before = lines[index - 1]
            if line.paragraph != before.paragraph or index - stop >= _MOST_WRAPPED_LINES:
                break
            is_recipient = before.text[-1] in ",;" and "@" in line.text
            if not (found - fields or is_recipient):
                if ends_sentence(line.text.rstrip(";")):
                    break
                continue  # it belongs only if a label follows
        stop = index + 1
        fields |= found
    return stop, fields


def attributions(lines: Sequence[Line]) -> Iterator[range]:
    """Before text that is not marked as quoted, only one that no writer would type."""
    for index, line in enumerate(lines):
        text, start = line.text, index
        if not text.endswith(":") or text.startswith(">") or len(text) > _LONGEST_ATTRIBUTION:
            continue
        if index and _is_wrapped(lines[index - 1], line):
            text, start = f"{lines[index - 1].text} {text}", index - 1
        following = lines[min(index + 1, len(lines) - 1)]
        if _introduces(text, following):
            yield range(start, index + 1)


def _introduces(text: str, following: Line) -> bool:
    said, is_timed = _SAID.search(text), _TIME.search(text) and _DATE.search(text)
    if following.text.startswith(">"):
        is_naming = _SAID_LAST.search(text) and len(text.split()) <= _LONGEST_NAMING
        return bool(is_naming or is_timed or _ADDRESS.search(text) or (said and re.search(r"\d|<", text)))
    if following.role is Role.QUOTATION:
        return bool((said and is_timed) or _ADDRESS.search(text))
    wrote = re.search(_WROTE, text) and not _TOLD.search(text)
    is_opened = _OPENING.match(text) or text[0].isdigit()
    if _SET_ADDRESS.search(text):
        return bool((wrote and (is_timed or is_opened)) or (is_timed and text.endswith(">:")))
    return bool(wrote and is_opened and _SAID_LAST.search(text) and (is_timed or _ADDRESS.search(text)))


def _is_wrapped(before: Line, line: Line) -> bool:
    if before.paragraph != line.paragraph or len(before.text) > _LONGEST_ATTRIBUTION / 2:
        return False
    if before.text.startswith(">") or _OPENING.match(line.text):
        return False
    is_timed = _TIME.search(before.text) and _DATE.search(before.text) and not _TIME.search(line.text)
    return bool(is_timed or (_OPENING.match(before.text) and not re.search(r"\w{4}[.!?]$", before.text)))
