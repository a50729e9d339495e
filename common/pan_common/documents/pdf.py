"""PDF files with a text layer."""

import ctypes
import logging
import math
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from pan_common.documents import sizes
from pan_common.documents.layout import Line, join_lines
from pan_common.documents.pages import body_lines
from pan_common.documents.prose import tidy
from pan_common.io import limits
from pan_common.io.errors import UsageError

log = logging.getLogger(__name__)

# PDFium writes U+0002 for a hyphen that ends a line, and no line break after it.
_LINE = re.compile(r"[^\s\x02](?:[^\r\n\x02]*[^\s\x02])?\x02?")
_NOTE_MARK = re.compile(r"(?<=\D)\d{1,3}(?!\S)")


def pdf_blocks(path: Path) -> list[str]:
    pages, scanned, characters = [], 0, 0
    try:
        with pdfium.PdfDocument(path.read_bytes()) as document:
            limits.check(len(document), sizes.MAX_PAGES, "pages", path)
            for page in document:
                text = page.get_textpage()
                characters += text.count_chars()
                limits.check(characters, limits.MAX_TEXT_CHARACTERS, "characters", path)
                pages.append(list(_lines(text, page.get_height())))
                # A scanner's stamp or a page number is no text layer.
                scanned += text.count_chars() < 50 and any(page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
                page.close()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise UsageError(
                f"{path} is encrypted. Open it with its password and save an unprotected copy."
            ) from error
        raise UsageError(f"{path} cannot be read as a PDF: it is damaged or in another format.") from error
    if scanned == len(pages) or not any(pages):
        raise UsageError(
            f"{path} has no text layer, as with a scan. Run OCR on it first, for example with OCRmyPDF."
        )
    if scanned:
        log.warning(
            "%s: %d of %d pages are pictures without text, and are left out.", path, scanned, len(pages)
        )
    return join_lines(body_lines(pages))


def _lines(page: pdfium.PdfTextPage, height: float) -> Iterator[Line]:
    # One character at a time, because only then do positions in the string match PDFium's indices.
    codes = (pdfium_c.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    characters = "".join(chr(code if code <= 0x10FFFF else 0xFFFD) for code in codes)
    for match in _LINE.finditer(characters):
        start, end = match.span()
        samples = [index for index in range(start, end, (end - start) // 7 + 1) if characters[index] != " "]
        size = median_low(_size(page, index) for index in samples)
        text = match[0]
        for mark in reversed(list(_NOTE_MARK.finditer(text))):
            if _size(page, start + mark.start()) < 0.8 * size:
                text = text[: mark.start()] + text[mark.end() :]
        text = tidy(text.replace("\x02", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        if text:
            left = page.get_charbox(start, loose=True)[0]
            word_end = page.get_charbox(start + len(match[0].split()[0]) - 1, loose=True)[2]
            right = page.get_charbox(end - 1, loose=True)[2]
            baseline = median_low(_baseline(page, index) for index in samples)
            yield Line(text, left, right, word_end - left + size / 3, round(height - baseline), size)


def _size(page: pdfium.PdfTextPage, index: int) -> float:
    """Some programs set every font at one point and scale it by the text matrix."""
    matrix = pdfium_c.FS_MATRIX()
    pdfium_c.FPDFText_GetMatrix(page.raw, index, matrix)
    return round(pdfium_c.FPDFText_GetFontSize(page.raw, index) * math.hypot(matrix.c, matrix.d), 1)


def _baseline(page: pdfium.PdfTextPage, index: int) -> float:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium_c.FPDFText_GetCharOrigin(page.raw, index, x, y)
    return y.value
