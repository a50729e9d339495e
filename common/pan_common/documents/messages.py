"""A chat or a mailbox, read in this process: a document for each sender or message, or all as one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pan_common.documents.cleaning.lookalikes import without_lookalikes
from pan_common.documents.document import Document, LeftOut, Omission
from pan_common.documents.formats import MAILBOX_SUFFIX, READERS, document_of, no_prose, suffix_of
from pan_common.documents.readers import chat, mbox
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.text import decoded
from pan_common.io import limits
from pan_common.io.display import counted, printable
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of

Kind = Literal["chat", "mailbox"]

_HEAD_BYTES = 32_768


def kind_of(path: Path) -> Kind | None:
    """By its suffix, or by how a text file begins."""
    suffix = suffix_of(path) or ".txt"
    if suffix == MAILBOX_SUFFIX and path.is_file():
        return "mailbox"
    if READERS.get(suffix) != "text" or not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if mbox.opens_mailbox(head):
        return "mailbox"
    return "chat" if chat.opens_chat(head.replace(b"\0", b"").decode(errors="ignore")) else None


def by_sender(path: Path, encoding: str, kind: Kind) -> dict[str, list[Document]]:
    """The account of a sender's messages without prose goes with the first that has some."""
    found: dict[str, list[Document]] = defaultdict(list)
    passed_over: dict[str, list[Document]] = defaultdict(list)
    for sender, document in _messages(path, encoding, kind, with_structure=False):
        (found if document.paragraphs else passed_over)[sender].append(document)
    if not found:
        raise no_prose(path, _account([document for own in passed_over.values() for document in own]))
    return {
        sender: [replace(first, left_out=_account([first, *passed_over[sender]])), *rest]
        for sender, (first, *rest) in found.items()
    }


def one_senders(path: Path, encoding: str, kind: Kind, with_structure: bool) -> Document:
    """All the messages in turn."""
    documents, characters = [], 0
    senders: dict[str, None] = {}
    for sender, document in _messages(path, encoding, kind, with_structure):
        documents.append(document)
        if document.paragraphs:
            senders[sender] = None
        if (characters := characters + len(document.text)) > limits.MAX_TEXT_CHARACTERS:
            break
    if len(senders) > 1:
        raise UsageError(
            f"{path} is a {kind} with several senders ({printable(some_of(list(senders)))}), and so a corpus "
            "and not one text. Give it where a corpus goes, as to attribute's --candidates, or save one "
            "sender's messages as a file of their own."
        )
    if not senders:
        raise no_prose(path, _account(documents))
    limits.check(characters, limits.MAX_TEXT_CHARACTERS, "characters", path)
    return Document(
        path.name,
        [paragraph for document in documents for paragraph in document.paragraphs],
        _account(documents),
        sum(document.disguised_words for document in documents),
        [aside for document in documents for aside in document.asides],
        [place for document in documents for place in document.places],
    )


def _messages(path: Path, encoding: str, kind: Kind, with_structure: bool) -> Iterator[tuple[str, Document]]:
    """With their senders. One without prose has no paragraphs."""
    if kind == "chat":
        for sender, typed in chat.typed_by_sender(decoded(Source(path, encoding))).items():
            paragraphs, disguised_words = without_lookalikes(typed.paragraphs)
            yield sender, Document(f"{path.name}, {sender}", paragraphs, typed.left_out, disguised_words)
        return
    for mail in mbox.mails(Source(path, encoding)):
        document = _mail(Source(path, encoding), mail, with_structure)
        yield mail.sender, replace(document, name=f"{path.name}, message {mail.number}")


def _mail(source: Source, mail: mbox.Mail, with_structure: bool) -> Document:
    from pan_common.documents.readers.eml import body_of  # with it comes the parser of HTML

    try:
        lines = body_of(source, mail.content)
    except UsageError as error:
        cause = str(error).replace(str(source.path), f"message {mail.number}").partition(". ")[0]
        return Document("", [], LeftOut(unread=[cause]))
    try:
        return document_of(lines, source, with_structure, is_mail=True)
    except UsageError:
        return Document("", [], source.left_out)


def _account(documents: list[Document]) -> LeftOut:
    characters: Counter[Omission] = Counter()
    attachments, causes = 0, []
    for document in documents:
        characters.update(document.left_out.characters)
        for part in document.left_out.unread:
            if found := re.fullmatch(r"(\d+) attachments?", part):
                attachments += int(found[1])
            else:
                causes.append(part)
    unread = [counted(attachments, "attachment")] if attachments else []
    if causes:
        unread.append(f"{counted(len(causes), 'unreadable message')} ({some_of(causes, 3)})")
    return LeftOut(dict(characters), unread)
