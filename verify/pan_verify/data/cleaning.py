"""Texts as every verification network reads them."""

import re
from collections.abc import Sequence

from pan_common.text.typography import uniform_lines

_LINE_TAG = re.compile(r"<(?:nl|new)>")
_OTHER_TAG = re.compile(r"</?[A-Za-z][\w-]{0,40}>")


def clean(side: str | Sequence[str]) -> str:
    """One text, or an author's several, without PAN 2022/23's markup and with uniform typography."""
    return clean_lines(side if isinstance(side, str) else "\n".join(side)).replace("\n", " ")


def clean_lines(text: str) -> str:
    """The same with its line ends, by which shared lines are found."""
    return uniform_lines(_OTHER_TAG.sub(" ", _LINE_TAG.sub("\n", text)))
