"""Finds stretches and inserted passages with the inspector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.embedding.embedding import languages_of
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.runtime.choice import Runtime
from pan_common.text.language import language_of
from pan_common.text.typography import uniform
from pan_style.networks.decoding.single_cut import one_hot_cut
from pan_style.networks.inspector.blocks import Blocks, block_starts
from pan_style.networks.inspector.calibration import GATE, ErrorRates, gate_of, gate_terms
from pan_style.networks.inspector.config import InspectorRecipe
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.division import Division, chances_of_known, divide, log_odds_apart, parts_of
from pan_style.networks.inspector.findings import findings_of
from pan_style.networks.inspector.heads import Heads
from pan_style.networks.inspector.judging import Case
from pan_style.networks.inspector.lens import Lens, lens_of
from pan_style.results import Analysis

_WINDOWS, _SHORTEST_WINDOW = 60, 1500  # of a document; characters, for known writers' shares


@dataclass(frozen=True)
class Examined:
    """A divided document, in terms of its units."""

    case: Case
    division: Division
    block_of: np.ndarray

    @property
    def analysis(self) -> Analysis:
        authors, starts_block = self.division.authors[self.block_of] + 1, np.diff(self.block_of)
        probabilities = self.division.probabilities[self.block_of[1:]] * starts_block
        changes = (np.diff(authors) != 0).astype(int)
        cut = one_hot_cut(probabilities)
        return Analysis(tuple(probabilities.tolist()), tuple(changes.tolist()), tuple(authors.tolist()), cut)

    def known_by_author(self) -> np.ndarray:
        """For each author, the probability of each known writer, and last of none of them."""
        return chances_of_known(self.case, parts_of(self.division.authors), differ=True)

    def known_by_unit(self) -> np.ndarray:
        """The same for the text around each unit."""
        windows = self._windows(_SHORTEST_WINDOW)
        return chances_of_known(self.case, parts_of(windows))[windows[self.block_of]]

    def similarity(self, units: np.ndarray) -> np.ndarray:
        """Above 0.5 for two of these units with one author, and below for the rest. Within each half, the
        more alike the text around them, the higher."""
        windows, blocks = self._windows(0), self.block_of[units]
        shown, places = np.unique(windows[blocks], return_inverse=True)
        apart = log_odds_apart(self.case, [np.flatnonzero(windows == window) for window in shown])
        alike = np.maximum((1 - np.tanh(apart / 2)) / 2, np.eye(len(shown)))[np.ix_(places, places)]
        return 0.6 * np.equal.outer(*[self.division.authors[blocks]] * 2) + 0.4 * alike

    def _windows(self, shortest: int) -> np.ndarray:
        """Each block's. None spans a change."""
        lengths, windows = self.case.blocks.lengths, list[int]()
        wanted = max(lengths.sum() / _WINDOWS, shortest, 1)
        for own in np.split(lengths, np.flatnonzero(np.diff(self.division.authors)) + 1):
            middles = (own.cumsum() - own / 2) / own.sum()
            windows += (
                len(windows) + (middles * min(max(own.sum() // wanted, 1), len(own))).astype(int)
            ).tolist()
        return np.unique(windows, return_inverse=True)[1]


class InspectorModel:
    def __init__(self, recipe: InspectorRecipe, model: ModelFolder, runtime: Runtime) -> None:
        self.languages, self.error_rates = tuple(languages_of(model.weights)), ErrorRates.of(model.weights)
        self._heads, self._lens = Heads(model.weights), cache(partial(lens_of, model.weights))

    def context(
        self, language: str, known: Sequence[str] = (), reference: Sequence[str] = ()
    ) -> Context | None:
        """The texts are clean. None if the model lacks the language and there is no reference in it."""
        if language in self.languages:
            return Context.of(self._lens(language), known, reference)
        return Context.of(Lens.of_reference(reference), known, reference) if reference else None

    def examine(
        self, units: Sequence[str], context: Context, authors: int | None = None, most: int | None = None
    ) -> Examined | None:
        """The units are clean. None if they are too short to make two blocks."""
        starts = block_starts(units)
        if (authors or 1) > len(starts):
            parts = counted(len(starts), "part")
            raise UsageError(f"{authors:,} authors cannot be told apart in {parts} long enough to judge")
        if len(starts) < 2:
            return None
        case = Case(Blocks.of(units, starts, context.lens), context, self._heads)
        gate = float(gate_of(gate_terms(case), self._heads.weights[GATE]))
        division = divide(case, findings_of(case), gate, authors, most)
        return Examined(case, division, np.searchsorted(starts, np.arange(len(units)), "right") - 1)

    def analyse(
        self, documents: Sequence[Sequence[str]], max_authors: int | None, task: str | None
    ) -> list[Analysis]:
        examined = ((len(units), self._alone(units, max_authors)) for units in documents)
        return [own.analysis if own else Analysis.one_author(units) for units, own in examined]

    def similarity(self, units: Sequence[str], task: str | None) -> np.ndarray:
        examined = self._alone(units, None)
        return examined.similarity(np.arange(len(units))) if examined else np.ones((len(units), len(units)))

    def _alone(self, units: Sequence[str], most: int | None) -> Examined | None:
        units = list(map(uniform, units))
        context = self.context(language_of(" ".join(units)))
        return self.examine(units, context, most=most) if context else None
