"""Files that hold many texts: tables, chats and mailboxes."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from pan_common.documents.corpora.corpus import Corpus
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.tables import is_table, read_table
from pan_common.documents.corpora.writer_folders import composed, is_readme
from pan_common.documents.finding import Found
from pan_common.documents.formats import has_known_format
from pan_common.documents.reading import texts_by_sender
from pan_common.io.errors import UsageError
from pan_common.io.inputs import some_of


def contained_corpus(
    name: str, files: Sequence[Found], options: ReadingOptions, needs_writers: bool
) -> Corpus | None:
    """That of a chat or a mailbox, or of tables, if no other document is among the files. Beside
    documents, a table is more likely about them than more of them."""
    documents = [file for file in files if has_known_format(file.path) and not is_readme(file)]
    if documents:
        return _senders(documents[0], options.encoding, needs_writers) if len(documents) == 1 else None
    tables = [file for file in files if is_table(file.path)]
    return _rows(name, tables, options, needs_writers) if tables else None


def _senders(file: Found, encoding: str, needs_writers: bool) -> Corpus | None:
    try:
        senders = texts_by_sender(file.path, encoding) if file.path.is_file() else None
    except UsageError as error:
        if needs_writers:
            raise UsageError(str(error).replace(str(file.path), file.name)) from error
        return None  # reading it as a document names the cause
    if not senders or len(senders) == 1:
        return None
    texts = []
    for sender, documents in senders.items():
        for document in documents:
            part = document.name.removeprefix(f"{file.path.name}, ")
            texts.append(file._replace(name=f"{file.name}/{part}", writer=sender, work=part, held=document))
    return Corpus(file.name, texts, "its senders")


def _rows(name: str, files: Sequence[Found], options: ReadingOptions, needs_writers: bool) -> Corpus:
    texts, columns, other_sheets = list[Found](), list[str](), list[str]()
    for file in files:
        try:
            table = read_table(file.path, options, needs_writers)
        except UsageError as error:
            texts.append(file._replace(fault=str(error).replace(str(file.path), file.name)))
            continue
        columns += table.columns
        other_sheets += table.other_sheets
        for row in table.rows:
            writer = composed(row.author)
            cause = row.fault or ("it has no author" if needs_writers and not writer else "")
            own = f"{file.name}/{row.name}"
            fault = cause and f"{own}: {cause}"
            texts.append(Found(own, file.path, file.identity, fault, writer, row.work or own, row.text))
    headings = [f'"{heading}"' for heading in dict.fromkeys(columns)]
    origin = f"the column{'s' * (len(headings) > 1)} {' and '.join(headings)}"
    usual = _usual_spellings([text.writer for text in texts])
    remarks = [f"Sheets without them were passed over: {some_of(other_sheets)}."] * bool(other_sheets)
    if merged := [f'"{typed}" as "{name}"' for typed, name in usual.items() if typed != name]:
        remarks.append(f"It takes {some_of(merged)}.")
    texts = [text._replace(writer=usual[text.writer]) for text in texts]
    return Corpus(files[0].name if len(files) == 1 else name, texts, origin, remark=" ".join(remarks))


def _usual_spellings(names: Sequence[str]) -> dict[str, str]:
    """For each name, the commonest of those that differ from it only in case, width or a final stop."""
    commonest: dict[str, str] = {}
    return {
        name: commonest.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip(".") or name, name)
        for name, _ in Counter(names).most_common()
    }
