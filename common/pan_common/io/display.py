"""Numbers and users' text as a terminal or a page should show them."""

import re
import textwrap

# Controls, direction overrides, the surrogates for a file name's undecodable bytes, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

NOT_PROOF = "This is statistical evidence, not proof."
CAUTION = (
    "A shared topic or genre makes different authors look alike; another genre, an editor or a disguise "
    "makes one author look like two."
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def opening(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rsplit(" ", 1)[0] + "…"


def wrapped(text: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        printable(text),
        100,
        initial_indent=bullet,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def probability(value: float) -> str:
    """Never rounded to certainty."""
    return "<0.01" if value < 0.01 else ">0.99" if value > 0.99 else f"{value:.2f}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def rate(value: float) -> str:
    """With as many decimals as it takes to tell it from 0."""
    return f"{value:.1f}" if value >= 1 else f"{value:.2f}" if value >= 0.1 else f"{value:.2g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
