"""A chat that WhatsApp has exported, on Android or an iPhone: what each sender typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.shapes import is_heading, tidy

_MARK = "\u200e"  # an iPhone sets it before the words that it adds
_DIRECTIONS = "\u200e\u200f\u061c\u202a\u202b\u202c\ufeff"
_WORD = r"(?:[^\W\d]{1,12}\.?\s?){0,3}"  # "PM", "p. m.", "à", "klo", "下午"
_DATE = (
    rf"(?:\d{{1,4}}(?:[{_DIRECTIONS}]?[./-]\s?\d{{1,4}}){{1,2}}\.?(?:\s?г\.)?"
    r"|(?:\d\d?\.? [^\W\d]{3,9}\.?|[^\W\d]{3,9} \d\d?),? \d{4})"
)
_CLOCK = rf"{_WORD}\d\d?[:.h]\d\d(?:[:.]\d\d)?\s?{_WORD}"
_WHEN = rf"(?:{_DATE}[,،]?\s{_CLOCK}|{_CLOCK},\s{_DATE})"
_STAMPED = re.compile(
    rf"[{_DIRECTIONS}]*+(?:(?P<iphone>\[)[{_DIRECTIONS}]?{_WHEN}\]|{_WHEN}(?:\s?[-–]|:))\s"
    # A colon within quotation marks is in a notice, such as that of a group's new name.
    r"""(?:(?P<sender>(?:[^:"“„«]|["“„«][^:"“”»]{1,30}["“”»]){1,100}+):(?:\s|$))?(?P<text>.*)"""
)
_ENCRYPTED = re.compile(
    r"end-to-end|ende-zu-ende|de extremo a extremo|de bout en bout|de ponta a ponta|сквозным шифрованием"
    r"|w pełni (za)?szyfrowane",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"null|(this message was|you) deleted( this message| by admin .*)?|waiting for this message.{0,30}"
    r"|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht"
    r"|(se eliminó|eliminaste) este mensaje|este mensaje fue eliminado"
    r"|ce message a été supprimé|vous avez supprimé ce message"
    r"|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    r"|(ta )?wiadomość została usunięta|usun(ąłeś|ęłaś|ąłeś/ęłaś|ąłeś\(-ęłaś\)|ięto) tę wiadomość"
    r"|(данное |это )?сообщение удалено|вы удалили (данное|это) сообщение"
    r"|mensagem apagada|esta mensagem foi apagada|você apagou esta mensagem"
    r"|dit bericht is verwijderd|(je hebt|u hebt) dit bericht verwijderd"
    r"|missed (group )?(voice|video) call|verpasster (sprach|video)anruf"
    r"|(llamada( de voz)?|videollamada) perdida"
    r"|appel (vocal|vidéo) manqué|(chiamata vocale|videochiamata) persa"
    r"|nieodebrane połączenie (głosowe|wideo)"
    r"|пропущенный (аудио|видео)звонок|live location shared|\w+ ?: https://maps\.google\.com/\S+"
    r"|messages (and calls|in this chat|to this \w+) are .{0,20}end-to-end encrypt.*",
    re.IGNORECASE,
)
_ATTACHMENT = re.compile(
    r"<[^<>]{1,200}>"
    r"|(image|video|audio|sticker|GIF|Contact card|(.{1,200}\.\w{3,4} .{0,20})?document) omitted"
    r"|.{1,200}\.(?i:jpe?g|png|webp|gif|mp[34]|m4a|opus|aac|pdf|vcf|docx?|xlsx?|pptx?|txt|zip)"
    r" \([^()]{1,30}\)"
)
_ANGLED = r"<[^\W\d][^<> ]{0,30} [^<>]{1,200}>"  # "<This message was edited>"
_EDGE_MARK = re.compile(f"^{_ANGLED}|{_ANGLED}$")
_POLL = re.compile(r"(POLL|UMFRAGE|ENCUESTA|SONDAGE|SONDAGGIO|ANKIETA|ОПРОС) ?:")


@dataclass
class Typed:
    paragraphs: list[str] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)


def opens_chat(head: str) -> bool:
    """A diary may have times too, but no names that recur after them."""
    lines = [line for line in head.splitlines() if line.strip()]
    if lines and not _STAMPED.match(lines[0]) and is_heading(lines[0]):
        del lines[0]  # a title
    if not lines or not _STAMPED.match(lines[0]):
        return False
    stamped = [found for line in lines if (found := _STAMPED.match(line))]
    senders = Counter(found["sender"] for found in stamped if found["sender"])
    if senders and any(_ENCRYPTED.search(found[0]) for found in stamped[:3]):
        return True
    return senders.total() > max(len(senders), len(stamped) * 2 / 3, len(lines) / 20)


def typed_by_sender(text: str) -> dict[str, Typed]:
    """A paragraph a line. Times, names, and the notices that have no sender are no part of anyone's text."""
    found: dict[str, Typed] = defaultdict(Typed)
    for stamped, lines in _messages(text):
        if sender := tidy(stamped["sender"] or "").lstrip("~ "):  # "~" is before a name that is no contact's
            typed = found[sender]
            for own, added in _parted(stamped, lines):
                typed.left_out.add(Omission.BOILERPLATE, tidy(added))
                typed.paragraphs += [own] if own else []
    return found


def _messages(text: str) -> list[tuple[re.Match[str], list[str]]]:
    messages: list[tuple[re.Match[str], list[str]]] = []
    for line in text.splitlines():
        stamped = _STAMPED.match(line)
        # One file has one form of stamp. Another was typed or pasted.
        if stamped and (not messages or stamped["iphone"] == messages[0][0]["iphone"]):
            messages.append((stamped, [stamped["text"]]))
        elif messages:
            messages[-1][1].append(line)
    return messages


def _parted(stamped: re.Match[str], lines: list[str]) -> Iterator[tuple[str, str]]:
    """Of each line, what was typed and what the program added."""
    first = tidy(lines[0])
    is_marked = stamped["iphone"] and (lines[0].startswith(_MARK) or f" • {_MARK}" in lines[0])
    is_poll = _POLL.fullmatch(first)
    if is_poll or is_marked or _NOTICE.fullmatch(first.rstrip(".")) or _ATTACHMENT.fullmatch(first):
        count = len(lines) if is_poll else 1  # a caption may follow
        yield "", " ".join(lines[:count])
        lines = lines[count:]
    for line in lines:
        if stamped["iphone"] and stamped.string.startswith(_MARK) and _MARK in line:
            own, _, added = line.partition(_MARK)  # a caption, and the mark for its picture
        else:
            own, added = _EDGE_MARK.sub("", tidy(line)), " ".join(_EDGE_MARK.findall(tidy(line)))
        yield tidy(own), added
