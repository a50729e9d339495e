"""What Aozora Bunko's volunteers add to a Japanese text: a key to their marks, ruby, notes and a colophon."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Role

_KEY = re.compile("[【《［]テキスト中に現れる記号について")
_RULE = re.compile("-{10,}")
_COLOPHON = re.compile("(翻訳の)?底本[：:]|［＃本文終わり］")
_LAST_WORDS = "ボランティアの皆さんです。"
# Chinese sets titles in the same brackets, so only a reading in kana shows the form.
_SIGN = re.compile("［＃|《(?<=[\u4e00-\u9fff々]《)[ぁ-ゖー]{1,20}》")
_RUBY = re.compile("《[^《》]*》|｜(?=[^｜《]*《)")
_NOTE = re.compile("※?［＃[^［］]*］")
_JIS_CODE = re.compile(r"(?<![\d-])([12])-(\d\d?)-(\d\d?)(?![\d-])")
_UNICODE = re.compile(r"U\+([2-9A-CF][0-9A-F]{3}|2[0-9A-F]{4})\b")
_HEADING = re.compile("[大中小]見出し］")
_MOST_TITLE_LINES, _DEEPEST_NOTE = 6, 3


def without_aozora_matter(lines: Sequence[Line], left_out: LeftOut) -> list[Line]:
    texts = [line.text for line in lines if not line.text.isascii()]
    is_whole = any(_KEY.match(text) or "青空文庫作成ファイル" in text for text in texts) or (
        any(map(_COLOPHON.match, texts)) and any(text.startswith("入力") for text in texts)
    )
    if not is_whole and not any(map(_SIGN.search, texts)):
        return list(lines)
    kept, matter = [], set(_matter(lines, is_whole))
    for index, line in enumerate(lines):
        if index in matter:
            left_out.add(Omission.BOILERPLATE, line.text)
        elif text := _without_marks(line.text, left_out):
            role = Role.HEADING if _HEADING.search(line.text) and "。" not in text else line.role
            kept.append(replace(line, text=text, role=role))
    return kept


def _matter(lines: Sequence[Line], has_title: bool) -> Iterator[int]:
    """The title and the author's name stand together at the top."""
    top = [line for line in lines[: _MOST_TITLE_LINES + 1] if line.paragraph == lines[0].paragraph]
    if has_title and len(top) <= _MOST_TITLE_LINES and not any("。" in line.text for line in top):
        yield from range(len(top))
    has_rules = sum(_RULE.fullmatch(line.text) is not None for line in lines) > 1
    in_key = in_colophon = False
    for index, line in enumerate(lines):
        in_key = in_key or (has_rules and _KEY.match(line.text) is not None)
        in_colophon = not in_key and (in_colophon or _COLOPHON.match(line.text) is not None)
        if in_key or in_colophon:
            yield index
        in_key = in_key and not _RULE.fullmatch(line.text)
        in_colophon = in_colophon and not line.text.endswith(_LAST_WORDS)


def _without_marks(text: str, left_out: LeftOut) -> str:
    for pattern in (*[_NOTE] * _DEEPEST_NOTE, _RUBY):
        text = pattern.sub(partial(_taken_out, left_out), text)
    return text.strip()


def _taken_out(left_out: LeftOut, mark: re.Match[str]) -> str:
    left_out.add(Omission.NOTES, mark[0])
    return _character_described(mark[0]) if mark[0].startswith("※") else ""


def _character_described(note: str) -> str:
    """One that Shift JIS lacks. The ※ that stands for it stays if the note gives no code."""
    if code := _UNICODE.search(note):
        return chr(int(code[1], 16))
    if code := _JIS_CODE.search(note):
        plane, row, cell = map(int, code.groups())
        encoded = b"\x8f" * (plane - 1) + bytes(0xA0 + min(number, 95) for number in (row, cell))
        return encoded.decode("euc_jis_2004", "ignore") or "※"
    return "※"
