"""Tells the spacing that an editor gave to all of a document's lines from the spacing of its authors."""

from collections.abc import Sequence
from os.path import commonprefix

BOM = "\ufeff"


def without_margins(units: Sequence[str]) -> list[str]:
    """Spacing that differs between the units stays: it is evidence. Blank units become empty."""
    units = [unit if index else unit.lstrip(BOM) for index, unit in enumerate(units)]
    lines = [unit for unit in units if unit.strip()]
    indents = [line[: len(line) - len(line.lstrip())] for line in lines]
    tails = [line[len(line.rstrip()) :].replace("\r", "").replace("\n", "") for line in lines]
    starts = iter(_own(indents))
    ends = reversed(_own([tail[::-1] for tail in reversed(tails)]))
    return [next(starts) + text + next(ends)[::-1] if (text := unit.strip()) else "" for unit in units]


def _own(spacings: list[str]) -> list[str]:
    """What each has past the margin. The first, at the document's edge, may lack the margin: joining lines
    with " \\n", or stripping a padded text, spares it. But one line alone shows no margin."""
    margin = _shared(spacings[1:] if len(spacings) > 2 else spacings)
    return [spacing[len(_shared([margin, spacing])) :] for spacing in spacings]


def _shared(spacings: list[str]) -> str:
    return commonprefix(spacings)  # noqa: RUF071 (these are no paths)
