"""Rich text. striprtf decodes it, but keeps no trace of what is hidden, a note, a heading or a cell.
So those places are first marked with characters that no text holds."""

import re
from dataclasses import dataclass, replace

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from pan_common.documents import sizes
from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Paragraph, Role, lines_of
from pan_common.documents.readers.markup import prose_of_cell
from pan_common.documents.readers.source import Source
from pan_common.io import limits

_TOKEN = re.compile(r"(?s)(?:\\\*\s*)?\\([a-z]+)(-?\d+)? ?|\\.|[{}]")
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
    "fldinst": r"\*\skip ",
    "listtext": r"\*\skip ",
    "pntext": r"\*\skip ",
}

# From here on, text is left out for this reason, or for None it is kept.
_FROM_HERE = {
    chr(0xFDD0 + n): r for n, r in enumerate((None, Omission.HIDDEN, Omission.NOTES, Omission.MARGINS))
}
_MARK_OF = {reason: mark for mark, reason in _FROM_HERE.items()}
_PARAGRAPH_ENDS = {chr(0xFDE0 + n): role for n, role in enumerate(Role)}
_END_OF = {role: mark for mark, role in _PARAGRAPH_ENDS.items()}
_IN_CELL, _CELL_END = "\ufdee", "\ufdef"


@dataclass(frozen=True)
class _State:
    destination: Omission | None = None
    hidden: bool = False
    role: Role = Role.TEXT
    in_table: bool = False

    @property
    def omission(self) -> Omission | None:
        return self.destination or (Omission.HIDDEN if self.hidden else None)

    def after(self, word: str, number: str | None) -> "_State":
        if word in _DESTINATIONS:
            return replace(self, destination=_DESTINATIONS[word])
        if word in ("v", "deleted", "plain"):
            return replace(self, hidden=word != "plain" and number != "0")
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
    rtf = _PICTURE_DATA.sub("", remove_pict_groups(rtf))
    limits.check(len(rtf), sizes.MAX_MARKUP_BYTES, "bytes of text and formatting", source.path)
    rtf = re.sub(
        "[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", rtf
    )  # for the file's code page to decode
    text = rtf_to_text(_marked(source, rtf)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return lines_of(_paragraphs(text, source.left_out), 0)


def _marked(source: Source, rtf: str) -> str:
    groups = [_State()]

    def mark(token: re.Match[str]) -> str:
        before, word, kept = groups[-1], token[1], token[0]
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
        elif word:
            groups[-1] = before.after(word, token[2])
            kept = "" if word in _DESTINATIONS else _REPLACED.get(word, kept.rstrip() + " ")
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
