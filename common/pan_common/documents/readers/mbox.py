"""A mailbox: its messages, and who sent each.

Python's `mailbox` is not used: it opens the file for writing, and ends a message at any line that begins
with "From ", which not every program escapes.
"""

import re
from collections import Counter, defaultdict
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import HeaderParser
from email.utils import parseaddr
from typing import NamedTuple

from pan_common.documents import sizes
from pan_common.documents.readers.source import Source
from pan_common.documents.shapes import tidy

_START = re.compile(rb"^(?:\xef\xbb\xbf)?From (?=[^\n]*\d:\d\d)[^\n]*\n(?=[A-Za-z][\w-]*:)", re.MULTILINE)
_HEADER_END = re.compile(rb"\n\r?\n")
_ESCAPED = re.compile(rb"^>(?=>*From )", re.MULTILINE)
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]")  # Thunderbird keeps such a message until it compacts the file


class Mail(NamedTuple):
    number: int
    sender: str
    content: bytes


def opens_mailbox(head: bytes) -> bool:
    return _START.match(head.lstrip()) is not None


def mails(source: Source) -> list[Mail]:
    """Each once, and none that was deleted."""
    before, *contents = _START.split(source.content(sizes.MAX_BYTES))
    if before.strip():
        raise source.damaged('it does not begin with a "From " line')
    found: dict[object, tuple[int, str, bytes]] = {}
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for number, content in enumerate(contents, 1):
        header = HeaderParser().parsestr(_HEADER_END.split(content, 1)[0].decode(errors="replace"))
        if "X-IMAP" in header or _EXPUNGED.match(header.get("X-Mozilla-Status", "")):
            continue  # the first is the folder's own record
        name, address = _sender(header)
        names[address].update([name] if name else [])
        content = _ESCAPED.sub(b"", content)
        found.setdefault(
            (header["Message-ID"] or number, content.rstrip()[-200:]), (number, address, content)
        )
    readable = _readable(names)
    return [Mail(number, readable[address], content) for number, address, content in found.values()]


def _sender(header: Message) -> tuple[str, str]:
    """The name that is shown, and the address."""
    value = tidy(header.get("From", ""))[:300]
    value = re.sub(r"^(\S+) at (\S+\.\S+)", r"\1@\2", value)  # as mailing lists' archives write it
    if angled := re.fullmatch(r"(.*)<([^<>]+)>", value):  # parseaddr would split "Lee, Ann" at its comma
        name, address = angled[1].strip().strip("\"'"), angled[2].strip()
    else:
        name, address = parseaddr(value) if "@" in value else (value, value)
    try:
        name = tidy(str(make_header(decode_header(name))))
    except (HeaderParseError, LookupError, UnicodeError):
        name = ""
    return name, address.casefold() or "no sender"


def _readable(names: dict[str, Counter[str]]) -> dict[str, str]:
    """Each address's usual name, and the address too where two have the same."""
    usual = {address: max(seen, key=seen.__getitem__, default=address) for address, seen in names.items()}
    bearers = Counter(name.casefold() for name in usual.values())
    return {
        address: name if bearers[name.casefold()] == 1 else f"{name} <{address}>"
        for address, name in usual.items()
    }
