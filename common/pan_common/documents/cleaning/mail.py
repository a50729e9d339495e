"""What a message holds beside its sender's own words. A message may be saved in any format."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from pan_common.documents.cleaning import mail_headers
from pan_common.documents.cleaning.pgp import unescaped_and_armour
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Role
from pan_common.documents.shapes import ends_sentence, is_heading, is_numbered_heading, is_title

_VALEDICTION = re.compile(
    r"((best|kind|warm(est)?|with best|many|all the) )?(regards|wishes|best|thanks|cheers"
    r"|(yours )?(sincerely|faithfully|truly))[,.!]?",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"(Sent from (my|Yahoo|Outlook|Mail for)|Get Outlook for|Envoyé (de|depuis) (mon|Yahoo)"
    r"|Enviado desde (mi|Yahoo)|(Inviato da|Wysłane z|Отправлено (с|из)) (iP|Yahoo)|Gesendet (von|mit) Yahoo)"
    r"[\w ]{0,30}\.?$|Von meinem [\w ]{1,30} gesendet\.?$"
    r"|This (e-?mail|message)\b.{0,100}\b(confidential|intended (only|solely))",
    re.IGNORECASE,
)
_CHAPTER_NUMBER = re.compile(r"(\d{1,3}|[IVXLC]+)\.?")
_LONGEST_SIGNATURE, _USUAL_SIGNATURE_LINE, _LONGEST_MOTTO = 12, 45, 300  # lines, characters, characters


def without_others_mail(lines: Sequence[Line], left_out: LeftOut, is_eml: bool) -> list[Line]:
    """Unless the file `is_eml` or shows that it is mail, a block quotation is an essay's and stays."""
    lines, armour = unescaped_and_armour(mail_headers.with_marks_on_own_lines(lines))
    marks = list(mail_headers.attributions(lines))
    is_mail = is_eml or bool(marks)
    quoted = {index for index in range(len(lines)) if _is_quoted(lines, index, is_mail)}
    marks += [range(i, i + 1) for i, line in enumerate(lines) if mail_headers.is_separator(line.text)]
    headers = [header for header in mail_headers.headers(lines) if header.start not in quoted]
    own_header = headers.pop(0) if headers and not is_eml and _is_own(lines, headers[0]) else range(0)
    # After these the earlier message follows without marks.
    starts = {header.start for header in headers}
    starts |= {mark.start for mark in marks if mark.stop not in quoted and mark.start not in quoted}
    reasons = dict.fromkeys(own_header, Omission.BOILERPLATE) | dict.fromkeys(armour, Omission.SIGNATURES)
    reasons |= dict.fromkeys(chain(quoted, *marks, _earlier(lines, starts, is_eml)), Omission.QUOTED_MAIL)
    is_mail = is_mail or bool(starts or own_header or armour)
    for own in [
        list(run) for is_taken, run in groupby(range(len(lines)), reasons.__contains__) if not is_taken
    ]:
        if size := _signature_size([lines[index] for index in own], is_mail):
            reasons |= dict.fromkeys(own[-size:], Omission.SIGNATURES)
    for index, reason in reasons.items():
        left_out.add(reason, lines[index].text)
    return [line for index, line in enumerate(lines) if index not in reasons]


def _is_own(lines: Sequence[Line], header: range) -> bool:
    """A printed message begins with its own header, perhaps below its owner's name."""
    above = [line.text for line in lines[: header.start]]
    is_forwarded = lines[header.start].text.startswith("-")
    return len(above) < 3 and not is_forwarded and all(is_title(t) and t[-1] not in ",!?" for t in above)


def _earlier(lines: Sequence[Line], starts: set[int], is_eml: bool) -> Iterator[int]:
    """To the end of a mail. A book that quotes one goes on at its next heading, which is a bare number only
    if it has had such headings before."""
    is_earlier = is_numbered = False
    for index, line in enumerate(lines):
        is_number = _CHAPTER_NUMBER.fullmatch(line.text) is not None
        is_chapter = is_numbered if is_number else " " in line.text and is_numbered_heading(line.text)
        goes_on = is_earlier and (is_eml or not (is_chapter or line.role is Role.HEADING))
        if is_earlier := index in starts or goes_on:
            yield index
        elif is_number:
            is_numbered = True


def _is_quoted(lines: Sequence[Line], index: int, is_mail: bool) -> bool:
    line = lines[index]
    if not line.text.startswith(">"):
        return is_mail and line.role is Role.QUOTATION
    before, after = lines[max(index - 1, 0)], lines[min(index + 1, len(lines) - 1)]
    alone = (
        index > 0 and not before.text.startswith(">") and (after is line or not after.text.startswith(">"))
    )
    return not (alone and before.paragraph == line.paragraph and not ends_sentence(before.text))  # "x\n> 0"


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
            not _opens_with_prose(rest[1:footer])
            if is_mail
            else is_short and sum(is_heading(line.text) for line in rest) > len(rest) / 2
        ):
            return len(rest)
        is_signed = (
            start > 0
            and _VALEDICTION.fullmatch(text)
            and is_short
            and not any(_is_sentence(line.text) for line in names[1:2])
            and not any(line.text.startswith("P.S") for line in names)
        )
        if is_mail and (footer == 0 or is_signed):
            return len(rest)
    return 0


def _opens_with_prose(lines: Sequence[Line]) -> bool:
    """Then the dashes above them only part two sections."""
    first = [line.text for line in lines if line.paragraph == lines[0].paragraph]
    is_long = sum(map(len, first)) > _LONGEST_MOTTO
    return (
        is_long
        and len(first[0]) > _USUAL_SIGNATURE_LINE
        and ends_sentence(first[-1])
        and not is_title(first[0])
    )


def _is_sentence(text: str) -> bool:
    return ends_sentence(text) and any(word.islower() for word in text.split()[1:])
