"""Inspects one document: which units are judged, and what limits the answer."""

from collections.abc import Sequence
from statistics import median

from pan_common.documents import Document
from pan_common.documents.document import Aside, Place, reading_limits
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io import limits
from pan_common.io.display import counted, percent
from pan_common.io.inputs import some_of
from pan_common.text.language import language_of
from pan_common.text.sentences import sentences
from pan_style.inspection.answer import Answer, Method
from pan_style.inspection.hints import Hints
from pan_style.inspection.stretches import CLEAR_CHANGE, Inspection, Stretch, find_stretches
from pan_style.results import Analysis

NO_CLEARANCE = (
    "To find no change is no clearance: a short or well-edited passage by someone else can go unnoticed, and "
    "a text that someone else wrote throughout has one author too."
)

_SHORT_UNIT = 25  # words


def inspect(method: Method, document: Document, unit: str, hints: Hints) -> Inspection:
    parts = [sentences(paragraph) if unit == "sentence" else [paragraph] for paragraph in document.paragraphs]
    units = [text for part in parts for text in part]
    limits.check(len(units), limits.MAX_INSPECTED_UNITS, f"{unit}s", document.name)
    paragraphs = [number for number, part in enumerate(parts) for _ in part]
    asides = [document.asides[number] if document.asides else None for number in paragraphs]
    places = [document.places[number] if document.places else Place() for number in paragraphs]
    excerpted, excerpts = hints.known.excerpts_in(units)
    asides = [Aside.KNOWN_TEXT if number in excerpts else own for number, own in enumerate(asides)]
    whole = " ".join(own for n, own in enumerate(units) if n not in excerpts) if excerpts else document.text

    def answered() -> tuple[list[str], Answer]:
        judged = ["" if aside else text for text, aside in zip(units, asides, strict=True)]
        if asides.count(None) < 2:
            return judged, Answer(Analysis.one_author(len(units)))
        return judged, method(judged, whole, hints)

    judged, answer = answered()
    if foreign := _in_other_languages(judged, answer.analysis):
        asides = [Aside.OTHER_LANGUAGE if number in foreign else own for number, own in enumerate(asides)]
        judged, answer = answered()
    stretches = find_stretches(answer.analysis, places, answer.namings)
    found = {
        **reading_limits([document]),
        **answer.limits,
        **_limits(unit, list(filter(None, judged)), stretches),
    }
    if excerpts:
        found["known_excerpt"] = (
            f"The document holds a known text of {some_of(excerpted)}. Copying is no evidence of authorship, "
            "so that part was not judged, and the rest was compared with it."
        )
    if len(stretches) == 1 and answer.similarity:
        found["no_clearance"] = NO_CLEARANCE + _miss_rate(document, answer)
    return Inspection(document, unit, units, paragraphs, asides, answer, stretches, found)


def _in_other_languages(units: Sequence[str], analysis: Analysis) -> set[int]:
    """An abstract or a letter in a second language differs in every habit, whoever wrote it."""
    if not analysis.multi_author:
        return set()
    language, found = language_of(" ".join(units)), set[int]()
    for stretch in find_stretches(analysis):
        own = [number for number in range(stretch.first - 1, stretch.last) if units[number]]
        text = " ".join(units[number] for number in own)
        if len(text) >= SHORTEST_PASSAGE and language_of(text) != language:
            found.update(own)
    return found if len(found) < sum(map(bool, units)) else set()


def _limits(unit: str, units: Sequence[str], stretches: Sequence[Stretch]) -> dict[str, str]:
    found = {}
    if len(units) == 1:
        advice = " Try --unit sentence." if unit == "paragraph" else ""
        found["one_unit"] = f"A single {unit} has no boundary to judge.{advice}"
    elif median(len(text.split()) for text in units) < _SHORT_UNIT:
        found["short_units"] = f"Most {unit}s have under {_SHORT_UNIT} words, which show little of a style."
    if doubtful := sum(stretch.doubtful for stretch in stretches):
        found["doubtful"] = (
            f"Doubtful, with a probability under {CLEAR_CHANGE}: {counted(doubtful, 'change')}."
        )
    return found


def _miss_rate(document: Document, answer: Answer) -> str:
    """How short a passage could have been missed, and how often one of two paragraphs is."""
    if not (rates := answer.error_rates):
        return " There are no trials to say how long a passage could be missed here."
    usual, shortest = 2 * median(map(len, document.paragraphs)), rates.shortest_found(0.5)
    length = min(rates.misses, key=lambda length: max(length / usual, usual / length))
    reach = f"only from about {shortest:,} characters" if shortest else "at no length"
    return (
        f" In trials on such text, a stranger's part was more often found than missed {reach}. Of those of "
        f"about {length:,}, {percent(rates.misses[length])} were missed."
    )
