"""Takes running heads, page numbers, stamps and footnotes off pages, and puts the rest in one run."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress, pairwise
from statistics import median, median_low

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Role
from pan_common.documents.shapes import ends_sentence, is_numbered_heading, names_references

Page = Sequence[Line]

_PAGE_NUMBER = re.compile(
    r"[-–—\[ ]*(page )?(\d+|x{0,3}(ix|iv|v?i{0,3}))( ?(of|/) ?\d+)?[-–—\] ]*", re.IGNORECASE
)


def body_lines(pages: Sequence[Page], left_out: LeftOut) -> list[Line]:
    """Lines are measured from their own column's left edge, which differs on facing pages."""
    sizes: Counter[float] = Counter()
    for line in chain.from_iterable(pages):
        sizes[line.size] += len(line.text)
    if not sizes:
        return []
    body_size = sizes.most_common(1)[0][0]

    def keep(kept: Page, of: Page, reason: Omission) -> Page:
        left_out.add(reason, " ".join(line.text for line in set(of) - set(kept)))
        return kept

    pages = [_with_drop_caps_joined(page, body_size) for page in pages]
    whole, numbers = pages, [number for number, page in enumerate(pages, 1) if page]
    pages = list(filter(None, pages))
    for rule in (partial(_without_stamps, body_size), _without_heads):
        cleaned = [keep(kept, page, Omission.MARGINS) for kept, page in zip(rule(pages), pages, strict=True)]
        numbers = list(compress(numbers, cleaned))
        if not (pages := list(filter(None, cleaned))):
            return []
    headings = _headings_taken_off([whole[number - 1] for number in numbers], pages, body_size)
    above = dict(zip(numbers, headings, strict=True))
    columns = ((n, column) for n, page in zip(numbers, pages, strict=True) for column in _columns(page))
    lines = []
    for index, (number, column) in enumerate(columns):
        edge = min(line.left for line in column)
        for line in keep(_without_footnotes(column, body_size), column, Omission.NOTES):
            role = Role.HEADING if line.size >= 1.25 * body_size else Role.TEXT
            lines.append(
                replace(
                    line,
                    left=line.left - edge,
                    right=line.right - edge,
                    column=index,
                    role=role,
                    page=number,
                    heading_above=above.pop(number, ""),
                )
            )
    return lines


def _headings_taken_off(whole: Sequence[Page], bodies: Sequence[Page], body_size: float) -> Iterator[str]:
    """A heading that opens a page stands as a running head does, but is larger or is there only once."""
    tops = [min(line.top for line in body) for body in bodies]
    heads = [[line for line in page if line.top < top] for page, top in zip(whole, tops, strict=True)]
    texts = Counter(line.text for lines in heads for line in lines)
    patterns = Counter(_pattern(line) for lines in heads for line in lines)

    def is_heading(line: Line) -> bool:
        if texts[line.text] > 1 or line.size < body_size or _PAGE_NUMBER.fullmatch(line.text):
            return False
        is_unique = patterns[_pattern(line)] == 1 and not line.text[-1].isdigit()
        return is_unique or line.size > 1.1 * body_size or is_numbered_heading(line.text)

    return (next((line.text for line in reversed(lines) if is_heading(line)), "") for lines in heads)


def _with_drop_caps_joined(page: Page, body_size: float) -> Page:
    lines: list[Line] = []
    for line in page:
        cap = lines[-1] if lines and lines[-1].size >= 1.8 * body_size and len(lines[-1].text) == 1 else None
        if cap and cap.text.isupper() and line.size < cap.size and line.top <= cap.top:
            line = replace(line, text=lines.pop().text + line.text)
        lines.append(line)
    return lines


def _without_stamps(body_size: float, pages: Sequence[Page]) -> Iterator[Page]:
    """A stamp lies across other lines in large type, or in one place on most pages."""
    places = Counter(place for page in pages for place in {(line.text, line.top) for line in page})

    def is_stamp(line: Line, page: Page) -> bool:
        if places[line.text, line.top] > max(len(pages) / 2, 1) and not names_references(line.text):
            return True
        return line.size >= 2 * body_size and any(
            other.size < line.size / 1.5
            and 0 <= line.top - other.top < 0.7 * line.size
            and other.left < line.right
            and line.left < other.right
            for other in page
        )

    return ([line for line in page if not is_stamp(line, page)] for page in pages)


def _without_heads(pages: Sequence[Page]) -> Iterator[Page]:
    steps = [b.top - a.top for page in pages for a, b in pairwise(page) if b.top > a.top]
    pitch = median(steps) if steps else 0
    widest = median_low(max(line.right - line.left for line in page) for page in pages)
    edges = [_edge_lines(page, pitch) for page in pages]
    repeats = Counter(pattern for edge in edges for pattern in {_pattern(line) for line in edge})

    def is_head(line: Line, apart: bool) -> bool:
        count = repeats[_pattern(line)]
        if _PAGE_NUMBER.fullmatch(line.text) or (count > 1 and (apart or count > len(pages) / 2)):
            return True
        # A head that appears once, as in a chapter of two pages.
        numbered = line.text[0].isdigit() or line.text[-1].isdigit()
        short = line.right - line.left < widest / 2
        return apart and (numbered or short) and not ends_sentence(line.text)

    for page, edge in zip(pages, edges, strict=True):
        heads = {line for line, apart in edge.items() if is_head(line, apart)}
        yield [line for line in page if line not in heads or names_references(line.text)]


def _edge_lines(page: Page, pitch: float) -> dict[Line, bool]:
    """The lines of the top and bottom rows, and whether white space sets them apart."""
    rows = sorted({line.top for line in page})
    apart = {rows[0]: False}
    for outer in (rows[:3], rows[:-4:-1]):
        gaps = [abs(a - b) > 1.5 * pitch for a, b in pairwise(outer)]
        apart[outer[0]] = any(gaps[:1])
        if gaps[1:] == [True]:  # a head or foot of two rows
            apart.setdefault(outer[1], False)
    return {line: apart[line.top] for line in page if line.top in apart}


def _pattern(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _columns(page: Page) -> list[list[Line]]:
    columns: list[list[Line]] = []
    for line in page:
        if not columns or line.top < columns[-1][-1].top - line.size:
            columns.append([])
        columns[-1].append(line)
    return columns


def _without_footnotes(column: list[Line], body_size: float) -> list[Line]:
    end = len(column)
    while end and column[end - 1].size < 0.9 * body_size:
        end -= 1
    # Small type without a note's mark may be pasted text, which is just what we are looking for.
    return column[:end] if any(line.text[0] in "123456789*†" for line in column[end:]) else column
