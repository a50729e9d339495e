"""Inspects with the inspector, and with what the user knows."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.reference import FEWEST_IN_USE
from pan_common.io.display import counted
from pan_common.io.inputs import some_of
from pan_common.text.language import ENGLISH, language_name, language_of
from pan_common.text.overlap import without
from pan_common.text.passages import PassageIndex
from pan_common.text.typography import uniform
from pan_style.data.blank_units import owners, with_blanks
from pan_style.inspection.answer import MAP_CELLS, Answer, Naming
from pan_style.inspection.hints import Hints
from pan_style.networks.inspector.model import InspectorModel
from pan_style.results import Analysis


class ByInspector:
    def __init__(self, model: InspectorModel) -> None:
        self._model, self._language_of = model, cache(language_of)

    def __call__(self, units: Sequence[str], text: str, hints: Hints) -> Answer:
        written, text, limits = [uniform(unit) for unit in units if unit], uniform(text), dict[str, str]()
        language, told = language_of(" ".join(written)), hints.authors
        known, reference = (
            self._known(hints, text, language, limits),
            self._reference(hints, text, language, limits),
        )
        unnamed = [Naming(None, {}, 1.0)] if hints.known.texts else []
        context = self._model.context(language, list(known.values()), reference)
        examined = context and self._model.examine(written, context, told)
        if not examined:
            why = {"too_short": "The text is too short to judge."} if context else _unknown(language)
            return Answer(Analysis.one_author(len(units)), limits=limits | why, namings=unnamed)
        if language not in self._model.languages:
            limits["reference_ngrams"] = (
                f"The model never learnt {language_name(language)}, so it works from the reference's own "
                "n-grams, which is less sure."
            )
        if told:
            limits["authors_given"] = (
                f"This is the best division among {counted(told, 'author')}, and no evidence for that number."
            )
        analysis, places = with_blanks(examined.analysis, units), np.array(owners(units))
        cells = np.array(
            [part[len(part) // 2] for part in np.array_split(places, min(MAP_CELLS, len(units)))]
        )
        rolling = dict(zip(known, examined.known_by_unit()[places].T, strict=True)) if known else {}
        namings = (
            [Naming.of(list(known), own) for own in examined.known_by_author().tolist()] if known else []
        )
        return Answer(
            analysis,
            max(analysis.probabilities),
            lambda: examined.similarity(cells),
            limits,
            namings or unnamed * max(analysis.authors),
            rolling,
            examined.error_rates,
        )

    def _known(self, hints: Hints, text: str, language: str, limits: dict[str, str]) -> dict[str, str]:
        """Each writer's texts that can serve, joined. They lose what the document has too: it may lie among
        them, or copy from one."""
        given, found, index = hints.known.apart, {}, PassageIndex([text])
        limits |= hints.known.limits
        copied, quoted = [], []
        for writer, texts in given.items():
            rests = [without(own.unless_a_copy, index, range(1)) for own in texts]
            usable = (rest.unless_a_copy for rest in rests)
            joined = " ".join(own for own in usable if own and self._language_of(own) == language)
            if len(joined) >= SHORTEST_PASSAGE:
                found[writer] = joined
            if any(rest.is_copy for rest in rests):
                copied.append(writer)
            if any(rest.passages and not rest.is_copy for rest in rests):
                quoted.append(writer)
        if copied:
            limits["known_copy"] = (
                f"The document is, or holds, a copy of a known text of {some_of(copied)}. Copying is no "
                "evidence of authorship, so that text was not counted."
            )
        if quoted:
            limits["shared_passages"] = (
                f"The document shares passages with known texts of {some_of(quoted)}. Copying and quoting "
                "are no evidence of authorship, so the known texts were taken without them."
            )
        if repeating := [writer for writer, texts in given.items() if any(own.passages for own in texts)]:
            limits["known_shared_passages"] = (
                f"Passages that known texts share were left out of those of {some_of(repeating)}."
            )
        if lost := [writer for writer in given if writer not in found]:
            limits["known_without_text"] = (
                f"Not among the known writers, for want of {SHORTEST_PASSAGE} characters of other text in "
                f"{language_name(language)}: {some_of(lost)}."
            )
        return found

    def _reference(self, hints: Hints, text: str, language: str, limits: dict[str, str]) -> list[str]:
        if not hints.reference:
            return []
        usable, copies = hints.reference.serving([text], language)
        if copies:
            limits["reference_copy"] = (
                f"Left out of the reference, as copies of this text: {some_of(copies)}."
            )
        if len(usable) < FEWEST_IN_USE:
            limits["reference_too_small"] = (
                f"The reference was not used: it needs {FEWEST_IN_USE} other texts in "
                f"{language_name(language)}, and has {len(usable)}."
            )
            return []
        return usable


def _unknown(language: str) -> dict[str, str]:
    where = "in English" if language == ENGLISH else f"not in English but in {language_name(language)}"
    return {
        "unknown_language" if language == ENGLISH else "not_english": (
            f"The text is {where}, which the model never learnt. Give it ten such texts by other people with "
            "--reference."
        )
    }
