"""What a message holds beside its sender's own words. A message may be saved in any format."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Role
from pan_common.documents.shapes import ends_sentence, is_heading, is_numbered_heading, is_title

_WROTE = re.compile(
    r"\b(wrote|writes|said|schrieb|a écrit|escribió|ha scritto|napisał|pisze|пишет|(на)?писал)", re.IGNORECASE
)
_OPENING = re.compile(r"(On|Am|Le|El|Il|W dniu|Dnia|In article) .*\d")
_ADDRESS_OR_TIME = re.compile(
    r"\w@[\w-]+\.\w|\b\d\d?:\d\d\b.*\b(19|20)\d\d\b|\b(19|20)\d\d\b.*\b\d\d?:\d\d\b"
)
_SEPARATOR = re.compile(
    r"[-_]{2,} ?(original message|forwarded (message|by .*)|(ursprüngliche|weitergeleitete) nachricht"
    r"|message (d'origine|transféré)|mensaje (original|reenviado)|messaggio (originale|inoltrato)) ?[-_]*"
    r"|begin forwarded message:",
    re.IGNORECASE,
)
_FROM = re.compile(r"(From|Von|De|Da|Od|От) ?: \S")
_HEADER = re.compile(
    r"(From|Sent|Date|To|Cc|Bcc|Subject|Reply-To|Message-ID|Von|Gesendet|An|Betreff|De|Envoyé|À|Objet|Enviado|Para"
    r"|Asunto|Da|Inviato|A|Oggetto|Od|Do|Temat|От|Кому|Тема) ?:"
)
_VALEDICTION = re.compile(
    r"((best|kind|warm(est)?|with best|many|all the) )?(regards|wishes|best|thanks|cheers"
    r"|(yours )?(sincerely|faithfully|truly))[,.!]?",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"(Sent from my|Get Outlook for) [\w ]{1,30}\.?$"
    r"|This (e-?mail|message)\b.{0,100}\b(confidential|intended (only|solely))",
    re.IGNORECASE,
)
_LONGEST_ATTRIBUTION, _LONGEST_SIGNATURE, _USUAL_SIGNATURE_LINE = 300, 12, 45  # characters, lines, characters


def without_others_mail(lines: Sequence[Line], left_out: LeftOut, is_eml: bool) -> list[Line]:
    """Unless the file `is_eml` or shows that it is mail, a block quotation is an essay's and stays."""
    attributions = {index: size for index in range(len(lines)) if (size := _attribution_size(lines, index))}
    is_mail = is_eml or bool(attributions)
    reasons = {i: Omission.QUOTED_MAIL for i in range(len(lines)) if _is_quoted(lines, i, is_mail)}
    for last, size in attributions.items():
        reasons |= dict.fromkeys(range(last - size + 1, last + 1), Omission.QUOTED_MAIL)
    headers = dict(_header_blocks(lines))
    first = min(headers, default=len(lines))
    # A printed message begins with its own header, perhaps below its owner's name.
    if headers and not is_eml and first < 3 and all(is_title(line.text) for line in lines[:first]):
        reasons |= dict.fromkeys(range(first, first + headers.pop(first)), Omission.BOILERPLATE)
    # After these the earlier message follows without marks.
    starts = {*headers, *(last for last in attributions if last + 1 not in reasons)}
    starts |= {index for index, line in enumerate(lines) if _SEPARATOR.fullmatch(line.text)}
    earlier = False
    for index, line in enumerate(lines):
        earlier = index in starts or (
            earlier and line.role is not Role.HEADING and not is_numbered_heading(line.text)
        )
        if earlier:
            reasons[index] = Omission.QUOTED_MAIL
    is_mail = is_mail or bool(starts) or Omission.BOILERPLATE in reasons.values()
    for own in [
        list(run) for is_taken, run in groupby(range(len(lines)), reasons.__contains__) if not is_taken
    ]:
        if size := _signature_size([lines[index] for index in own], is_mail):
            reasons |= dict.fromkeys(own[-size:], Omission.SIGNATURES)
    for index, reason in reasons.items():
        left_out.add(reason, lines[index].text)
    return [line for index, line in enumerate(lines) if index not in reasons]


def _is_quoted(lines: Sequence[Line], index: int, is_mail: bool) -> bool:
    line = lines[index]
    if not line.text.startswith(">"):
        return is_mail and line.role is Role.QUOTATION
    before, after = lines[max(index - 1, 0)], lines[min(index + 1, len(lines) - 1)]
    alone = (
        index > 0 and not before.text.startswith(">") and (after is line or not after.text.startswith(">"))
    )
    return not (alone and before.paragraph == line.paragraph and not ends_sentence(before.text))  # "x\n> 0"


def _attribution_size(lines: Sequence[Line], index: int) -> int:
    """The lines of an "On Monday, X wrote:" that ends at `index`, or 0."""
    text, size = lines[index].text, 1
    if not text.endswith(":") or text.startswith(">") or len(text) > _LONGEST_ATTRIBUTION:
        return 0
    if index and not _OPENING.match(text) and _is_wrapped_opening(lines[index - 1], lines[index]):
        text, size = f"{lines[index - 1].text} {text}", 2
    following = lines[index + 1] if index + 1 < len(lines) else None
    wrote, stamped = _WROTE.search(text), _ADDRESS_OR_TIME.search(text)
    if following and following.text.startswith(">"):
        return size if wrote or stamped else 0
    is_quoted = following and following.role is Role.QUOTATION
    return (
        size
        if stamped and ((wrote and _OPENING.match(text)) or (is_quoted and (wrote or "@" in text)))
        else 0
    )


def _is_wrapped_opening(before: Line, line: Line) -> bool:
    is_short = len(before.text) < _LONGEST_ATTRIBUTION / 2
    return is_short and before.paragraph == line.paragraph and _OPENING.match(before.text) is not None


def _header_blocks(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Where each run of From, Date, To and the like begins, and its number of lines."""
    for is_header, group in groupby(range(len(lines)), lambda index: bool(_HEADER.match(lines[index].text))):
        run = list(group)
        if is_header and len(run) >= 3 and any(_FROM.match(lines[index].text) for index in run):
            yield run[0], len(run)


def _signature_size(own: Sequence[Line], is_mail: bool) -> int:
    """How many lines at the end of a stretch of the sender's text are a signature."""
    for start in range(max(len(own) - 3 * _LONGEST_SIGNATURE, 0), len(own)):
        text, rest = own[start].text, own[start:]
        if not is_mail and text != "--":
            continue
        footer = next((at for at, line in enumerate(rest) if _FOOTER.match(line.text)), len(rest))
        names = rest[:footer] if is_mail else rest
        is_short = len(names) <= _LONGEST_SIGNATURE and sum(
            len(line.text) for line in names
        ) <= _USUAL_SIGNATURE_LINE * len(names)
        if text == "--" and (
            is_mail or (is_short and sum(is_heading(line.text) for line in rest) > len(rest) / 2)
        ):
            return len(rest)
        is_signed = (
            start > 0
            and _VALEDICTION.fullmatch(text)
            and is_short
            and not any(line.text.startswith("P.S") for line in names)
        )
        if is_mail and (footer == 0 or is_signed):
            return len(rest)
    return 0
