"""Texts as every verification network reads them."""

from collections.abc import Sequence

from pan_common.text.typography import uniform_lines, without_tags


def clean(side: str | Sequence[str]) -> str:
    """One text, or an author's several, without PAN 2022/23's markup and with uniform typography."""
    return clean_lines(side if isinstance(side, str) else "\n".join(side)).replace("\n", " ")


def clean_lines(text: str) -> str:
    """The same with its line ends, by which shared lines are found."""
    return uniform_lines(without_tags(text))
