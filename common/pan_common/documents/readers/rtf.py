"""Rich text. striprtf decodes it, but keeps no trace of what is hidden, a note, a heading or a cell.
So those places are first marked with characters that no text holds."""

import codecs
import re
from dataclasses import dataclass, replace

from striprtf.striprtf import charset_map, font_table_group, rtf_to_text

from pan_common.documents import sizes
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Paragraph, Role, lines_of
from pan_common.documents.readers.markup import prose_of_cell
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.styles import is_bibliography
from pan_common.io import limits

_TOKEN = re.compile(r"(?s)(?:\\\*\s*)?\\([a-z]+)(-?\d+)? ?|\\.|[{}]|[\r\n]+")
_BREAK = re.compile(r"\\(?:par\b|cell\b|\r|\n)")
_BINARY = re.compile(r"\\\\|\\bin(\d{1,12}) ?")
# With the byte after it, which may be the second of a pair.
_HIGH_BYTE = re.compile(r"(\\'[89a-fA-F][0-9a-fA-F])([@-\[\]-z|~])")
_INSTRUCTION = re.compile(r"[^{}]{0,99}\{\s*\\\*\s*\\fldinst(?:[\s{]|\\[a-z]+-?\d*){0,99}+([^\\{}]{0,99})")
_HEADER_PAGE = re.compile(r"\\(ansicpg\d+|mac|pca?)(?![a-z]) ?")
_CODE_PAGES = {
    "mac": "mac_roman",
    "pc": "cp437",
    "pca": "cp850",
    "10000": "mac_roman",
    "10001": "shift_jis",
    "10006": "mac_greek",
    "10007": "mac_cyrillic",
    "10029": "mac_latin2",
    "10081": "mac_turkish",
    "65001": "utf-8",
}
# striprtf's names for the Macintosh's other sets are wrong, and there the header says enough.
_CHARSETS = {str(number): page for number, page in charset_map.items() if not 77 < number < 128}
_PICTURE_DATA = re.compile(r"[0-9a-fA-F\r\n]{256,}")
_DESTINATIONS = {
    **dict.fromkeys(("footnote", "annotation"), Omission.NOTES),
    **dict.fromkeys(
        (place + page for place in ("header", "footer") for page in ("", "l", "r", "f")), Omission.MARGINS
    ),
}
_REPLACED = {
    "page": " ",
    "column": " ",
    "row": "",
    # striprtf's own removal of pictures mistakes any word that begins with \bin for their data.
    "binfsxn": "",
    "binsxn": "",
    "pict": r"\*\skip ",
    "ansicpg": "",
    "fldinst": r"\*\skip ",
    "listtext": r"\*\skip ",
    "pntext": r"\*\skip ",
}

# From here on, text is left out for this reason, or for None it is kept.
_FROM_HERE = {chr(0xFDD0 + n): reason for n, reason in enumerate((None, *Omission))}
_MARK_OF = {reason: mark for mark, reason in _FROM_HERE.items()}
_PARAGRAPH_ENDS = {chr(0xFDE0 + n): role for n, role in enumerate(Role)}
_END_OF = {role: mark for mark, role in _PARAGRAPH_ENDS.items()}
_IN_CELL, _CELL_END = "\ufdee", "\ufdef"


@dataclass(frozen=True)
class _State:
    destination: Omission | None = None
    hidden: frozenset[str] = frozenset()
    """The control words that hide it."""

    role: Role = Role.TEXT
    in_table: bool = False

    @property
    def omission(self) -> Omission | None:
        return self.destination or (Omission.HIDDEN if self.hidden else None)

    def after(self, word: str, number: str | None) -> "_State":
        if word in _DESTINATIONS:
            return replace(self, destination=_DESTINATIONS[word])
        if word in ("v", "deleted", "mvf"):  # moved text stands again in its new place
            return replace(self, hidden=self.hidden - {word} if number == "0" else self.hidden | {word})
        if word == "plain":
            return replace(self, hidden=frozenset())
        if word == "pard":
            return replace(self, role=Role.TEXT, in_table=False)
        if word == "outlinelevel" and number != "9":
            return replace(self, role=Role.HEADING)
        if word == "ls" and self.role is Role.TEXT:
            return replace(self, role=Role.LIST_ITEM)
        return replace(self, in_table=True) if word == "intbl" else self


def read(source: Source) -> list[Line]:
    rtf = source.content(sizes.MAX_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip().decode("latin-1")
    if not rtf.startswith("{\\rtf"):
        raise source.damaged("it does not begin with {\\rtf")
    rtf = _PICTURE_DATA.sub("", _without_binary_data(rtf))
    limits.check(len(rtf), sizes.MAX_MARKUP_BYTES, "bytes of text and formatting", source.path)
    source.check_elements(rtf.count("{") + rtf.count("\\") - rtf.count("\\'") - rtf.count("\\u"))
    limits.check(len(_BREAK.findall(rtf)), sizes.MAX_LINES, "paragraphs", source.path)
    rtf = re.sub("[\x80-\xff]", lambda byte: _escaped(byte[0]), rtf)  # for the file's code page to decode
    rtf = _HIGH_BYTE.sub(lambda pair: pair[1] + _escaped(pair[2]), rtf)
    rtf, header_page, default_font = _with_plain_fonts(rtf)
    text = rtf_to_text(_marked(source, rtf, default_font), header_page)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return lines_of(_paragraphs(text, source.left_out), 0)


def _escaped(byte: str) -> str:
    return f"\\'{ord(byte):02x}"


def _without_binary_data(rtf: str) -> str:
    """It may hold braces and backslashes. The text's own backslashes are escaped, to begin no word."""
    kept, position = [], 0
    while found := _BINARY.search(rtf, position):
        kept += [rtf[position : found.start()], " " if found[1] else _escaped("\\")]
        position = found.end() + int(found[1] or 0)
    return "".join(kept) + rtf[position:]


def _with_plain_fonts(rtf: str) -> tuple[str, str, str]:
    """With a font table that striprtf cannot misread; the header's code page; and the control word for the
    default font, which striprtf does not choose by itself."""
    table = font_table_group(rtf)
    header = re.split(r"\\fonttbl|\\par", rtf[:2000])[0]
    named = [word.removeprefix("ansicpg") for word in _HEADER_PAGE.findall(header)]
    page = _code_page(named[-1]) if named else "cp1252"
    numbers = {page: number for number, page in reversed(_CHARSETS.items())}
    charsets = {}
    for entry in re.split(r"\\f(?=\d)", table)[1:]:
        font, settings = re.split(r"\D", entry + " ")[0], dict(re.findall(r"\\(fcharset|cpg)(\d+)", entry))
        charset = numbers.get(_code_page(settings.get("cpg", ""))) if "cpg" in settings else None
        if (charset := charset or settings.get("fcharset")) in _CHARSETS:
            charsets[font] = charset
    default = found[1] if (found := re.search(r"\\deff(\d+)", header)) else "0"
    # Simple writers give every font the set 0, whatever their header says.
    if set(charsets.values()) == {"0"} and named and not named[0].isdecimal():
        charsets = {}
    choice = rf"\f{default} " if charsets.get(default, "0") != "0" else r"\f-1 "
    fonts = "".join(rf"\f{font}\fcharset{charset} a;" for font, charset in charsets.items())
    return rtf.replace(table, rf"{{\fonttbl{fonts}}}{choice}", 1) if table else rtf, page, choice


def _code_page(name: str) -> str:
    try:
        return codecs.lookup(_CODE_PAGES.get(name, f"cp{name}")).name
    except LookupError:
        return "cp1252"


def _marked(source: Source, rtf: str, default_font: str) -> str:
    groups = [_State()]

    def mark(token: re.Match[str]) -> str:
        before, word, kept = groups[-1], token[1], token[0]
        if kept[0] in "\r\n":  # it may stand between the bytes of one character
            return ""
        if kept == "{":
            groups.append(before)
            if len(groups) > sizes.MAX_DEPTH:
                raise source.too_deep()
        elif kept == "}":
            del groups[max(len(groups) - 1, 1) :]
        elif word in ("par", "sect") or kept in ("\\\n", "\\\r"):
            return _IN_CELL * before.in_table + _END_OF[before.role]
        elif word in ("cell", "nestcell"):
            return _IN_CELL + _END_OF[before.role] + _CELL_END
        elif word == "field":
            if (instruction := _INSTRUCTION.match(rtf, token.end())) and is_bibliography(instruction[1]):
                groups[-1] = replace(before, destination=Omission.REFERENCES)
            kept = ""
        elif word:
            groups[-1] = before.after(word, token[2])
            kept = "" if word in _DESTINATIONS else _REPLACED.get(word, kept.rstrip() + " ")
            kept += default_font * (word == "plain")
        return kept if groups[-1].omission is before.omission else kept + _MARK_OF[groups[-1].omission]

    marked = _TOKEN.sub(mark, rtf)
    if len(groups) > 1:
        raise source.damaged("it is cut short")
    return marked


def _paragraphs(marked: str, left_out: LeftOut) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    cell: list[Paragraph] = []
    text, omission, target = "", None, paragraphs
    for piece in re.split("([\ufdd0-\ufdef])", marked):
        if piece in _FROM_HERE:
            omission = _FROM_HERE[piece]
        elif omission:
            left_out.add(omission, "" if "\ufdd0" <= piece <= "\ufdef" else piece)
        elif piece == _IN_CELL:
            target = cell
        elif piece == _CELL_END:
            paragraphs += prose_of_cell(cell, left_out)
            cell = []
        elif piece in _PARAGRAPH_ENDS:
            target.append(Paragraph(text, _PARAGRAPH_ENDS[piece]))
            text, target = "", paragraphs
        else:
            text += piece
    return [*paragraphs, *cell, Paragraph(text)]
