"""The armour around a clear-signed message (RFC 9580)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pan_common.documents.lines import Line

_EDGE = re.compile(r"-----(BEGIN|END) PGP (SIGNED MESSAGE|SIGNATURE|PUBLIC KEY BLOCK)-----")
_FIELD = re.compile(r"(Hash|Charset|Version|Comment|NotDashEscaped):")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{60,}+ )*+[A-Za-z0-9+/=]++(?: =\S{4})?")


def unescaped_and_armour(lines: Sequence[Line]) -> tuple[list[Line], set[int]]:
    """The lines as they were before signing, which puts "- " before a dash, and which of them are armour."""
    unescaped, armour, within = list(lines), set(), ""
    for index, line in enumerate(lines):
        if edge := _EDGE.fullmatch(line.text):
            armour.add(index)
            within = edge[2] if edge[1] == "BEGIN" else ""
        elif within and index - 1 in armour and _FIELD.match(line.text):
            armour.add(index)
        elif within == "SIGNED MESSAGE":
            if line.text.startswith("- "):
                unescaped[index] = replace(line, text=line.text[2:])
        elif within and _BASE64.fullmatch(line.text):
            armour.add(index)
    return unescaped, armour
