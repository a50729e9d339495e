"""PDF files with a text layer."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_low

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from pan_common.documents import sizes
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line
from pan_common.documents.readers.pages import body_lines
from pan_common.documents.readers.source import Source
from pan_common.documents.shapes import tidy
from pan_common.io import limits
from pan_common.io.errors import UsageError

# PDFium writes U+0002 for a hyphen that ends a line, and no line break after it.
_LINE = re.compile(r"[^\s\x02](?:[^\r\n\x02]*[^\s\x02])?\x02?")
_NOTE_MARK = re.compile(r"(?<=\D)\d{1,3}(?!\S)")
_NUMBERS_AT_THE_ENDS = re.compile(r"(\d{1,5}(?!\S))?\s*(.*?)\s*((?<!\S)\d{1,5})?")
_SLANT = 10  # degrees by which a scan may be askew


def read(source: Source) -> list[Line]:
    pages, scanned, characters = [], 0, 0
    try:
        with pdfium.PdfDocument(source.content(sizes.MAX_BYTES)) as document:
            limits.check(len(document), sizes.MAX_PAGES, "pages", source.path)
            for page in document:
                count = page.get_textpage().count_chars()
                limits.check(
                    characters := characters + count, limits.MAX_TEXT_CHARACTERS, "characters", source.path
                )
                pages.append(list(_UprightPage(page, source.left_out).lines()))
                # A scanner's stamp or a page number is no text layer.
                scanned += count < 50 and any(page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
                page.close()
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise UsageError(
                f"{source.path} is encrypted. Open it with its password and save an unprotected copy."
            ) from error
        raise UsageError(
            f"{source.path} cannot be read as a PDF: it is damaged or in another format."
        ) from error
    if scanned == len(pages) or not any(pages):
        raise UsageError(
            f"{source.path} has no text layer, as with a scan. Run OCR on it first, as with OCRmyPDF."
        )
    if scanned:
        source.left_out.unread.append(f"{scanned} of {len(pages)} pages, which are pictures without text")
    return body_lines(pages, source.left_out)


class _UprightPage:
    """A page turned so that most of its text runs from left to right. Text at another angle is a stamp."""

    def __init__(self, page: pdfium.PdfPage, left_out: LeftOut) -> None:
        self._left_out, self._height = left_out, page.get_height()
        angles = self._read(page)
        turns = Counter(round(a / 90) % 4 for a in angles.values() if abs((a + 45) % 90 - 45) < _SLANT)
        turn = 90 * max(turns, key=turns.__getitem__, default=0)
        if turn != page.get_rotation():  # PDFium finds lines as the page is shown
            page.set_rotation(turn)
            angles = self._read(page)
        self._cos, self._sin = round(math.cos(math.radians(turn))), round(math.sin(math.radians(turn)))
        self._blank(
            [index for index, angle in angles.items() if abs((angle - turn + 180) % 360 - 180) >= _SLANT]
        )
        self._blank(list(self._line_numbers()))

    def lines(self) -> Iterator[Line]:
        for match in _LINE.finditer(self._characters):
            start, end = match.span()
            samples = [i for i in range(start, end, (end - start) // 7 + 1) if self._characters[i] != " "]
            size = median_low(map(self._size, samples))
            text = match[0]
            for mark in reversed(list(_NOTE_MARK.finditer(text))):
                if self._size(start + mark.start()) < 0.8 * size:
                    self._left_out.add(Omission.NOTES, mark[0])
                    text = text[: mark.start()] + text[mark.end() :]
            text = tidy(
                text.replace("\x02", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            )
            if text:
                left, right = self._edges(start)[0], self._edges(end - 1)[1]
                word_end = self._edges(start + len(match[0].split()[0]) - 1)[1]
                baseline = median_low(map(self._baseline, samples))
                yield Line(
                    text, left, right, word_end - left + size / 3, round(self._height - baseline), size
                )

    def _read(self, page: pdfium.PdfPage) -> dict[int, float]:
        """Returns the angle of each visible character."""
        self._text = page.get_textpage()
        # One character at a time, because only then do positions in the string match PDFium's indices.
        codes = (
            pdfium_c.FPDFText_GetUnicode(self._text.raw, index) for index in range(self._text.count_chars())
        )
        self._characters = "".join(chr(code if code <= 0x10FFFF else 0xFFFD) for code in codes)
        angles: dict[int, float] = {}
        for word in re.finditer(r"\S+", self._characters):
            first, last = self._angle(word.start()), self._angle(word.end() - 1)
            angles |= {index: first if first == last else self._angle(index) for index in range(*word.span())}
        return angles

    def _blank(self, indices: list[int]) -> None:
        characters = list(self._characters)
        self._left_out.add(Omission.MARGINS, "".join(characters[index] for index in indices))
        for index in indices:
            characters[index] = " "
        self._characters = "".join(characters)

    def _line_numbers(self) -> Iterator[int]:
        """The digits of numbers that stand in a margin, clear of all the lines' words."""
        lines = (
            _NUMBERS_AT_THE_ENDS.fullmatch(self._characters, *m.span())
            for m in _LINE.finditer(self._characters)
        )
        parts = [line for line in lines if line]
        words = [(self._edges(p.start(2))[0], self._edges(p.end(2) - 1)[1]) for p in parts if p[2]]
        if len(words) < 2:
            return
        left = sorted(start for start, _ in words)[len(words) // 10]  # a running head may begin further out
        right = max(end for _, end in words)
        usual_size = median_low(self._size(p.start(2)) for p in parts if p[2])
        for part in parts:
            if part[2] and self._size(part.start(2)) < 0.9 * usual_size:  # a footnote's mark may hang there
                continue
            for start, end in (part.span(group) for group in (1, 3) if part[group]):
                is_clear = not part[2] or self._edges(start)[0] - self._edges(part.end(2) - 1)[
                    1
                ] > self._size(start)
                if self._edges(end - 1)[1] < left or (self._edges(start)[0] > right and is_clear):
                    yield from range(start, end)

    def _matrix(self, index: int) -> pdfium_c.FS_MATRIX:
        matrix = pdfium_c.FS_MATRIX()
        pdfium_c.FPDFText_GetMatrix(self._text.raw, index, matrix)
        return matrix

    def _angle(self, index: int) -> float:
        matrix = self._matrix(index)
        return math.degrees(math.atan2(matrix.b, matrix.a))

    def _size(self, index: int) -> float:
        """Some programs set every font at one point and scale it by the text matrix."""
        matrix = self._matrix(index)
        return round(pdfium_c.FPDFText_GetFontSize(self._text.raw, index) * math.hypot(matrix.c, matrix.d), 1)

    def _edges(self, index: int) -> list[float]:
        left, bottom, right, top = self._text.get_charbox(index, loose=True)
        return sorted(x * self._cos + y * self._sin for x, y in ((left, bottom), (right, top)))

    def _baseline(self, index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium_c.FPDFText_GetCharOrigin(self._text.raw, index, x, y)
        return y.value * self._cos - x.value * self._sin
