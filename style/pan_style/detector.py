"""The Python API of style change detection."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.shipped import shipped_models
from pan_common.io import limits
from pan_common.io.arguments import is_table, items_of, wrong_type
from pan_common.io.errors import UsageError
from pan_common.networks import LoadedModel
from pan_style.data.blank_units import owners, with_blanks
from pan_style.data.layouts import TASKS
from pan_style.data.margins import without_margins
from pan_style.data.problems import split_units
from pan_style.inspection.answer import Method
from pan_style.inspection.by_boundaries import ByBoundaries
from pan_style.inspection.by_inspector import ByInspector
from pan_style.networks.inspector.model import InspectorModel
from pan_style.networks.registry import NETWORKS, Model
from pan_style.results import Analysis

_UNITS_AT_ONCE = 1000
_CALL = "Call predict([document, ...]), with a list even for one. A document is a list of paragraphs."
_CALL_WITH_DICT = "Call predict(documents.values())."
_CALL_WITH_TABLE = 'Call predict(frame["text"]), with one paragraph on each line of a text.'
_MAX_AUTHORS_CALL = 'Call predict(documents, max_authors=5, task="easy"); either may be None.'
_SIMILARITY_CALL = "Call similarity(paragraphs, size=120)."


class Detector(LoadedModel[Model]):
    """Finds where the author changes inside a document. Make one with `Detector.load`."""

    _networks = NETWORKS

    def predict(
        self,
        documents: Iterable[str | Iterable[str]],
        max_authors: int | None = 5,
        *,
        task: str | None = None,
    ) -> list[Analysis]:
        """A document is its paragraphs or sentences, or one string with a unit on each line.
        Blank units, and spacing that all units share, change nothing.
        With `max_authors=None`, authors are not numbered, which is quicker.
        `task` says that the documents are PAN's: dataset1 to dataset3 of 2022, or easy, medium or hard."""
        _check_task(task)
        if max_authors is not None:
            _check_count("max_authors", max_authors, 2, _MAX_AUTHORS_CALL)
        analyses = []
        for group in _groups(_documents(documents)):
            written = [list(filter(None, units)) for units in group]
            judged = [units for units in written if len(units) > 1]
            found = iter(self._model.analyse(judged, max_authors, task) if judged else [])
            analyses += [
                with_blanks(next(found), units) if len(own) > 1 else Analysis.one_author(len(units))
                for units, own in zip(group, written, strict=True)
            ]
        return analyses if max_authors else [replace(analysis, authors=()) for analysis in analyses]

    def similarity(
        self, document: str | Iterable[str], size: int = 120, *, task: str | None = None
    ) -> np.ndarray:
        """For each two units, the probability of one author. A document of more than `size` units is cut
        into that many equal blocks, each shown by its longest unit."""
        _check_task(task)
        _check_count("size", size, 1, _SIMILARITY_CALL)
        units = _units(document, _SIMILARITY_CALL)
        if len(units) < 2:
            return np.ones((len(units), len(units)))
        blocks = np.array_split(np.arange(len(units)), min(size, len(units)))
        longest = [max((units[index] for index in block), key=len) for block in blocks]
        if sum(map(bool, longest)) < 2:
            return np.ones((len(longest), len(longest)))
        places = owners(longest)
        return self._model.similarity(list(filter(None, longest)), task)[np.ix_(places, places)]


def load_for_inspection(model: str | None, runtime: str, with_hints: bool = False) -> tuple[str, Method]:
    """The model's name, and its method. The networks of the shipped `best` and `fast` are made for PAN's
    short documents, so for people's own the two share the shipped `inspector`."""
    folder, shipped = ModelFolder.open(NETWORKS.package, model), shipped_models(NETWORKS.package)
    shares = any(folder.path.samefile(shipped[name]) for name in ("best", "fast"))
    detector = Detector.load(shipped["inspector"], runtime) if shares else Detector(folder, runtime)
    if isinstance(detector._model, InspectorModel):
        return folder.path.name, ByInspector(detector._model)
    if with_hints:
        raise UsageError(
            f"The model {detector.name} cannot use --authors, --known or --reference. Take best, fast, "
            "or one trained by the recipe inspector."
        )
    return detector.name, ByBoundaries(detector)


def _check_task(task: str | None) -> None:
    if task is not None and task not in TASKS:
        raise UsageError(f"task must be one of {', '.join(TASKS)}, or None, not {task!r}.")


def _check_count(name: str, value: object, least: int, call: str) -> None:
    if not isinstance(value, int | np.integer):
        raise wrong_type(value, f"{name} must be a whole number", call)
    if value < least:
        raise UsageError(f"{name} must be at least {least}, not {value}.")


def _documents(given: object) -> Iterator[list[str]]:
    call = _CALL_WITH_TABLE if is_table(given) else _CALL_WITH_DICT if isinstance(given, Mapping) else _CALL
    count = one_line_strings = 0
    for document in items_of(given, "Expected a list of documents", call):
        units = _units(document, _CALL)
        count += 1
        one_line_strings += isinstance(document, str) and len(units) < 2
        yield units
    if one_line_strings > max(count / 2, 1):
        warnings.warn(
            f"{one_line_strings} of these {count} documents are strings of one line, which have no boundary "
            "to judge. If they are the paragraphs of one document, call predict([paragraphs]).",
            stacklevel=4,  # past _groups and predict
        )


def _units(document: object, call: str) -> list[str]:
    wanted = "A document must be a string or a list of strings"
    units = split_units(document) if isinstance(document, str) else list(items_of(document, wanted, call))
    if wrong := [unit for unit in units if not isinstance(unit, str)]:
        raise wrong_type(wrong[0], "A document's units must be strings", call)
    limits.check_units(len(units))
    limits.check(sum(map(len, units)), limits.MAX_TEXT_CHARACTERS, "characters")
    return without_margins(units)


def _groups(documents: Iterable[list[str]]) -> Iterator[Sequence[list[str]]]:
    group, units = [], 0
    for document in documents:
        group.append(document)
        if (units := units + len(document)) >= _UNITS_AT_ONCE:
            yield group
            group, units = [], 0
    yield group
