"""Reads a drop as the commands would, and keeps each of its texts as a file. It runs in the job's folder."""

import hashlib
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from pan_app.drops import DROPPED, KEPT, LISTING, Listing, Settings, Text
from pan_app.files import MOST_DROP_BYTES, MOST_DROP_TEXTS
from pan_app.questions import in_page_words
from pan_common.cli import console
from pan_common.cli.signals import stopping_promptly
from pan_common.documents import Document
from pan_common.documents.collection import documents_or_causes
from pan_common.documents.corpora.options import ReadingOptions
from pan_common.documents.corpora.search import find_texts, find_writers, is_corpus
from pan_common.documents.corpora.sheets import key_of, sheets_of
from pan_common.documents.corpora.tables import is_table
from pan_common.documents.corpora.writer_folders import folder_corpus
from pan_common.documents.finding import Finder, Found
from pan_common.documents.readers.source import Source
from pan_common.documents.reading import parsed_apart
from pan_common.documents.shapes import UNSPACED
from pan_common.io import limits
from pan_common.io.archives import is_archive
from pan_common.io.display import counted, opening, printable
from pan_common.io.errors import UsageError, describe

_PLATFORMS = re.compile(
    r"/([^/]+?)_\d+_assignsubmission_"  # Moodle
    r"|_([^/_]+)_attempt_\d{4}-\d\d-"  # Blackboard
    r"|/([^/_]+)_(?:LATE_|late_)?\d{4,}_\d{5,}_"  # Canvas
)


def main(settings: str) -> int:
    """With no Program, which takes longer to start than most drops take to read."""
    with console.messages("read"), stopping_promptly():
        try:
            _read(msgspec.json.decode(settings, type=Settings))
        except Exception as error:
            raise SystemExit(f"read: error: {describe(error)}") from error
    return 0


def _read(settings: Settings) -> None:
    listing = Listing(settings)
    KEPT.mkdir()
    _check_archives()
    options = ReadingOptions(settings.encoding, [settings.author_column], [settings.text_column])
    corpora = [path for path in sorted(DROPPED.iterdir()) if path.is_file() and is_corpus(path, options)]
    with Finder(corpora) as finder:
        found = list(_found(finder, corpora, options, settings.needs_writers))
        limits.check(len(found), MOST_DROP_TEXTS, "texts")
        pieces = Counter((file.writer, _work(file)) for file in found)
        for file, document in documents_or_causes(found, settings.encoding, "reading", False):
            listing.texts.append(text := _described(file, document, settings))
            text.work = printable(_work(file)) if pieces[file.writer, _work(file)] > 1 else ""
            if text.is_part or file.is_document:
                content = file.path.read_bytes() if file.held is None else _as_file(file.held)
                text.kept = str(KEPT / hashlib.sha256(content).hexdigest())
                Path(text.kept).write_bytes(content)
        rows = [file for file in found if file.held is not None or "-column" in file.fault]
        for table in filter(is_table, dict.fromkeys(file.path for file in rows)):
            with suppress(UsageError):  # its row of the listing says why
                columns = settings.author_column, settings.text_column
                headings = parsed_apart(_headings, table, settings.encoding, *columns)
                listing.columns += msgspec.convert(headings, list[str])
    LISTING.write_bytes(msgspec.json.encode(listing))


def _check_archives() -> None:
    size = 0
    for path in filter(is_archive, DROPPED.iterdir()):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
            size += sum(member.file_size for member in archive.infolist())
    limits.check(size, MOST_DROP_BYTES, "unpacked bytes")


def _found(finder: Finder, corpora: list[Path], options: ReadingOptions, by_writer: bool) -> Iterator[Found]:
    """A zip, a table, a chat and a lone folder are each a corpus. All else that came together is one."""
    folders, files = finder.entries(finder.open(DROPPED))
    if len(folders) == 1 and not files:
        corpora = [folders[0].path, *corpora]
    elif by_writer:
        yield from folder_corpus(finder, DROPPED, None, ()).texts
    else:
        yield from finder.files_of([DROPPED])
    for path in corpora:
        try:
            if by_writer and not is_table(path):  # a row's missing writer can be typed in
                yield from find_writers(finder, path, options).texts
            else:
                yield from find_texts(finder, [path], options)
        except UsageError as error:
            yield Found(str(path), path, "", str(error))


def _as_file(held: str | Document) -> bytes:
    """A sender's lines get a chat's form, since in plain text the short ones would pass for headings."""
    if isinstance(held, Document):
        stamp = "00/00/0000, 00:00 - Sender: " if len(held.paragraphs) > 1 else ""
        held = "".join(f"{stamp}{paragraph}\n" for paragraph in held.paragraphs)
    return held.replace("\0", "").encode(errors="replace")


def _work(file: Found) -> str:
    steps = PurePosixPath(file.work).parts
    return file.work if file.held is not None else steps[1] if len(steps) > 2 else file.name


def _described(file: Found, document: Document | str, settings: Settings) -> Text:
    name = printable(Path(file.name).relative_to(DROPPED).as_posix())
    text = Text(name, printable(file.writer), is_part=file.held is not None)
    if not text.is_part:
        text.encoding = settings.encoding
        if settings.needs_writers and (student := _PLATFORMS.search(f"/{name}")):
            text.writer = "".join(student.groups(""))
    if isinstance(document, str):
        text.fault = in_page_words(printable(document.replace(f"{DROPPED}{os.sep}", "")))
        text.encoding = None if "with --encoding" in document else text.encoding
        return text
    whole = " ".join(document.paragraphs)
    is_spaced = len(re.findall(f"[{UNSPACED}]", whole[:2000])) < len(whole[:2000].split())
    text.length = counted(len(whole.split()), "word") if is_spaced else counted(len(whole), "character")
    text.left_out, text.opening = printable(str(document.left_out)), printable(opening(whole, 160))
    return text


def _headings(path: Path, encoding: str, *columns: str) -> list[str]:
    sheets = sheets_of(Source(path, encoding), [[key_of(name)] for name in columns])
    return [heading for sheet in sheets for heading in sheet.headings[:100] if heading]
