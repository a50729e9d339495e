"""A saved e-mail: the text of its body. `cleaning/mail.py` takes out what the sender did not write."""

import email
import re
from collections.abc import Iterator
from email import errors
from email.message import Message

from pan_common.documents import sizes
from pan_common.documents.lines import Line, Paragraph, lines_of
from pan_common.documents.readers.html import html_paragraphs
from pan_common.documents.readers.source import Source
from pan_common.io import limits
from pan_common.io.display import counted
from pan_common.io.errors import UsageError

_DAMAGE = (
    errors.NoBoundaryInMultipartDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.InvalidBase64LengthDefect,
    errors.InvalidBase64CharactersDefect,
)
# A line that ends in a space goes on (RFC 3676), but not into or out of a quotation, a gap or a signature.
_SOFT_BREAK = re.compile(
    r"^(?!>|(?:- )?-- \r?$| *\r?$)(.*) \r?\n(?!>|(?:- )?-- ?\r?$|-{3}|_{3}| *\r?$)", re.MULTILINE
)


def read(source: Source) -> list[Line]:
    return body_of(source, source.content(sizes.MAX_BYTES).removeprefix(b"\xef\xbb\xbf"))


def body_of(source: Source, content: bytes) -> list[Line]:
    try:
        message = email.message_from_bytes(content)
    except RecursionError as error:
        raise source.too_deep() from error
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise _encrypted(source)
    parts = list(_shown_parts(source, message, 0))
    texts = [part for part in parts if _is_body(part)]
    if attachments := len(parts) - len(texts):
        source.left_out.unread.append(counted(attachments, "attachment"))
    return lines_of([paragraph for part in texts for paragraph in _paragraphs(source, part)], 1)


def _shown_parts(source: Source, part: Message, depth: int) -> Iterator[Message]:
    if depth > sizes.MAX_DEPTH:
        raise source.too_deep()
    if part.get_content_maintype() != "multipart":
        yield part
        return
    _refuse_damage(source, part)
    children = [child for child in part.get_payload() if isinstance(child, Message)]
    if (
        part.get_content_subtype() == "alternative"
    ):  # the same text twice; plain text marks its quotations best
        plain = [c for c in children if c.get_content_type() == "text/plain" and str(c.get_payload()).strip()]
        children = plain[:1] or [c for c in children if _is_body(c) or c.is_multipart()][-1:]
    for child in children:
        yield from _shown_parts(source, child, depth + 1)


def _is_body(part: Message) -> bool:
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not is_attached


def _paragraphs(source: Source, part: Message) -> list[Paragraph]:
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    _refuse_damage(source, part)
    limits.check(len(content), sizes.MAX_MARKUP_BYTES, "bytes of text and formatting", source.path)
    text = source.decode(content, part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html_paragraphs(source, text)
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise _encrypted(source)
    if str(part.get_param("format")).lower() == "flowed":
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = _SOFT_BREAK.sub(rf"\1{space}", text)
    return [Paragraph(text)]


def _encrypted(source: Source) -> UsageError:
    return UsageError(f"{source.path} is encrypted. Save its text from your mail program.")


def _refuse_damage(source: Source, part: Message) -> None:
    if any(isinstance(defect, _DAMAGE) for defect in part.defects):
        raise source.damaged("a part of it is cut short or garbled")
