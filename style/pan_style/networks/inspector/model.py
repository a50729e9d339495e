"""Finds stretches and inserted passages with the inspector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pan_common.artifacts.model_folder import SCORING, ModelFolder
from pan_common.artifacts.weights import under
from pan_common.embedding.embedding import languages_of
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.runtime.choice import Runtime
from pan_common.scoring.scorer import Scorer
from pan_common.text.language import language_of
from pan_common.text.typography import uniform
from pan_style.networks.decoding.single_cut import one_hot_cut
from pan_style.networks.inspector.blocks import Blocks, block_starts
from pan_style.networks.inspector.config import InspectorRecipe
from pan_style.networks.inspector.context import PROBE, Context
from pan_style.networks.inspector.division import Division, divide
from pan_style.networks.inspector.error_rates import ErrorRates
from pan_style.networks.inspector.migration import migrated_weights
from pan_style.networks.inspector.naming import chances_of_authors
from pan_style.networks.inspector.segments import parts_of, windows_of
from pan_style.networks.inspector.weighing import is_familiar
from pan_style.results import Analysis

_MAP_WINDOWS = 60


@dataclass(frozen=True)
class Examined:
    """A divided document, in terms of its units."""

    blocks: Blocks
    division: Division
    block_of: np.ndarray
    error_rates: ErrorRates | None

    @property
    def analysis(self) -> Analysis:
        authors, starts_block = self.division.authors[self.block_of] + 1, np.diff(self.block_of)
        probabilities = self.division.probabilities[self.block_of[1:]] * starts_block
        changes = (np.diff(authors) != 0).astype(int)
        cut = one_hot_cut(probabilities)
        return Analysis(tuple(probabilities.tolist()), tuple(changes.tolist()), tuple(authors.tolist()), cut)

    def known_by_author(self) -> np.ndarray:
        """For each author, the probability of each known writer, and last of none of them."""
        assert self.division.rolling
        return chances_of_authors(self.division.rolling.pooled(parts_of(self.division.authors), to_name=True))

    def known_by_unit(self) -> np.ndarray:
        """Each known writer's log ratio for the window that each unit is in."""
        assert self.division.rolling
        return self.division.rolling.log_ratios[self.division.rolling.windows[self.block_of]]

    def similarity(self, units: np.ndarray) -> np.ndarray:
        """Above 0.5 for two of these units with one author, and below for the rest. Within each half, the
        more alike the text around them, the higher."""
        authors, lengths, blocks = self.division.authors, self.blocks.lengths, self.block_of[units]
        windows = windows_of(authors, lengths, lengths.sum() / _MAP_WINDOWS)
        means = np.eye(windows.max() + 1)[windows] / np.bincount(windows)
        alike = np.maximum(expit(2 * means.T @ self.blocks.excess() @ means), np.eye(means.shape[1]))
        return 0.6 * np.equal.outer(*[authors[blocks]] * 2) + 0.4 * alike[np.ix_(*[windows[blocks]] * 2)]


class InspectorModel:
    def __init__(self, recipe: InspectorRecipe, model: ModelFolder, runtime: Runtime) -> None:
        self._weights = migrated_weights(model.weights)
        self.languages, self._scorer = languages_of(self._weights), Scorer(under(SCORING, self._weights))

    def context(
        self, language: str, known: Sequence[str] = (), reference: Sequence[str] = ()
    ) -> Context | None:
        """The texts are clean. None if the model lacks the language and there is no reference in it."""
        embedding, probes = self.languages.get(language), self._weights.get(PROBE.format(language))
        return Context(embedding, self._scorer, probes, known, reference) if embedding or reference else None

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
        blocks = Blocks.of(units, starts, context.space, context.probes)
        return Examined(
            blocks,
            divide(blocks, context, self._weights, authors, most),
            np.searchsorted(starts, np.arange(len(units)), "right") - 1,
            ErrorRates.of(self._weights, is_familiar(blocks, context)) if context.kinds else None,
        )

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
