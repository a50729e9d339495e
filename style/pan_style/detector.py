"""The Python API of style change detection."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pan_common import limits
from pan_common.errors import UsageError
from pan_common.model_folder import ModelFolder
from pan_common.runtime import Runtime, choose_runtime
from pan_style.bbcg import Bbcg
from pan_style.document_model import DocumentModel
from pan_style.layouts import TASKS
from pan_style.pan_files import split_units
from pan_style.results import Analysis

_UNITS_AT_ONCE = 1000


class Detector:
    """Finds where the author changes inside a document. Make one with `Detector.load`."""

    def __init__(self, model: ModelFolder, runtime: Runtime) -> None:
        self.folder = model.path
        self.name = model.path.absolute().name
        self.fingerprint = f"{model.fingerprint} {runtime.value}"
        self._model = (Bbcg if model.recipe["network"] == "bbcg" else DocumentModel)(model, runtime)

    @classmethod
    def load(cls, model: str | Path | None = None, runtime: str = "auto") -> "Detector":
        """`model` is best (the default), fast, bbcg or a folder; `runtime` is auto, keras or openvino."""
        return cls(ModelFolder.open("pan_style", model), choose_runtime(runtime))

    def predict(
        self,
        documents: Iterable[str | Iterable[str]],
        max_authors: int | None = 5,
        *,
        task: str | None = None,
    ) -> list[Analysis]:
        """A document is its paragraphs or sentences, or one string with a unit on each line.
        With `max_authors=None`, authors are not numbered, which is quicker.
        `task` says that the documents are PAN's: dataset1 to dataset3 of 2022, or easy, medium or hard."""
        _check_task(task)
        if isinstance(documents, str):
            raise UsageError("predict takes several documents. For one, call predict([document]).")
        if max_authors is not None and max_authors < 2:
            raise UsageError(f"max_authors must be at least 2, or None, not {max_authors}.")
        analyses = []
        for group in _groups(map(_units, documents)):
            judged = [units for units in group if len(units) > 1]
            found = iter(self._model.analyse(judged, max_authors, task) if judged else [])
            analyses += [
                next(found) if len(units) > 1 else Analysis.one_author(len(units)) for units in group
            ]
        return analyses if max_authors else [replace(analysis, authors=()) for analysis in analyses]

    def similarity(
        self, document: str | Iterable[str], size: int = 120, *, task: str | None = None
    ) -> np.ndarray:
        """For each two units, the probability of one author. A document of more than `size` units is cut
        into that many equal blocks, each shown by its longest unit."""
        _check_task(task)
        units = _units(document)
        if len(units) < 2:
            return np.ones((len(units), len(units)))
        blocks = np.array_split(np.arange(len(units)), min(size, len(units)))
        longest = [max((units[index] for index in block), key=len) for block in blocks]
        return self._model.similarity(longest, task)


def _check_task(task: str | None) -> None:
    if task is not None and task not in TASKS:
        raise UsageError(f"task must be one of {', '.join(TASKS)}, or None, not {task!r}.")


def _units(document: str | Iterable[str]) -> list[str]:
    units = split_units(document) if isinstance(document, str) else list(document)
    if wrong := [unit for unit in units if not isinstance(unit, str)]:
        raise UsageError(f"A document's units must be strings, not {type(wrong[0]).__name__}.")
    limits.check_units(len(units))
    limits.check(sum(map(len, units)), limits.MAX_TEXT_CHARACTERS, "characters")
    return units


def _groups(documents: Iterable[list[str]]) -> Iterator[Sequence[list[str]]]:
    group, units = [], 0
    for document in documents:
        group.append(document)
        if (units := units + len(document)) >= _UNITS_AT_ONCE:
            yield group
            group, units = [], 0
    yield group
