"""Reads a drop as the commands would, and keeps each of its texts as a file. It runs in the job's folder."""

import os
import shutil
import zipfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from pan_app.drops import DROPPED, KEPT, LISTING, Listing, Settings, Text
from pan_app.files import MOST_DROP_BYTES, MOST_DROP_TEXTS
from pan_common.cli.program import Program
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
from pan_common.io import limits
from pan_common.io.archives import is_archive
from pan_common.io.display import counted, opening, printable
from pan_common.io.errors import UsageError
from pan_common.text.words import Words


def main(argv: Sequence[str] | None = None) -> int:
    program = Program("read", "", "", _read)
    program.top.add_argument("settings")
    return program.main(argv)


def _read(arguments: Namespace) -> int:
    listing = Listing(settings := msgspec.json.decode(arguments.settings, type=Settings))
    KEPT.mkdir()
    _check_archives()
    corpora = [path for path in sorted(DROPPED.iterdir()) if path.is_file() and _is_corpus(path, settings)]
    with Finder(corpora) as finder:
        found = list(_found(finder, corpora, settings))
        limits.check(len(found), MOST_DROP_TEXTS, "texts")
        pieces = Counter((file.writer, _work(file)) for file in found)
        documents = documents_or_causes(found, settings.encoding, "reading", False)
        for number, (file, document) in enumerate(documents):
            listing.texts.append(text := _described(file, document))
            text.work = printable(_work(file)) if pieces[file.writer, _work(file)] > 1 else ""
            if file.held is not None:
                (KEPT / str(number)).write_bytes(_as_file(file.held))
            elif text.is_kept:
                shutil.copyfile(file.path, KEPT / str(number))
        for table in filter(is_table, dict.fromkeys(file.path for file in found)):
            with suppress(UsageError):  # its row of the listing says why
                columns = settings.author_column, settings.text_column
                headings = parsed_apart(_headings, table, settings.encoding, *columns)
                listing.columns += msgspec.convert(headings, list[str])
    LISTING.write_bytes(msgspec.json.encode(listing))
    return 0


def _check_archives() -> None:
    size = 0
    for path in filter(is_archive, DROPPED.iterdir()):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(path) as archive:
            size += sum(member.file_size for member in archive.infolist())
    limits.check(size, MOST_DROP_BYTES, "unpacked bytes")


def _is_corpus(path: Path, settings: Settings) -> bool:
    return is_corpus(path, ReadingOptions(settings.encoding))


def _found(finder: Finder, corpora: list[Path], settings: Settings) -> Iterator[Found]:
    """A zip, a table, a chat and a lone folder are each a corpus. All else that came together is one."""
    options = ReadingOptions(settings.encoding, [settings.author_column], [settings.text_column])
    folders, files = finder.entries(finder.open(DROPPED))
    if len(folders) == 1 and not files:
        corpora = [folders[0].path, *corpora]
    elif settings.needs_writers:
        yield from folder_corpus(finder, DROPPED, None, ()).texts
    else:
        yield from finder.files_of([DROPPED])
    for path in corpora:
        try:
            if settings.needs_writers and not is_table(path):  # a row's missing writer can be typed in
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


def _described(file: Found, document: Document | str) -> Text:
    def shown(words: str) -> str:
        return printable(words.replace(f"{DROPPED}{os.sep}", ""))

    name = printable(Path(file.name).relative_to(DROPPED).as_posix())
    text = Text(name, printable(file.writer), is_kept=file.is_document, is_part=file.held is not None)
    if isinstance(document, str):
        text.fault = shown(document)
        return text
    whole = " ".join(document.paragraphs)
    is_spaced = Words.of(whole[:2000]).per_word == 1
    text.length = counted(len(whole.split()), "word") if is_spaced else counted(len(whole), "character")
    text.left_out, text.opening = shown(str(document.left_out)), printable(opening(whole, 160))
    return text


def _headings(path: Path, encoding: str, *columns: str) -> list[str]:
    sheets = sheets_of(Source(path, encoding), [[key_of(name)] for name in columns])
    return [heading for sheet in sheets for heading in sheet.headings[:100] if heading]
