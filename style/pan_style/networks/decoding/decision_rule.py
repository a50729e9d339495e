"""The few numbers, fitted on held-out documents, that turn the network's log odds into answers."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

import numpy as np
from scipy.special import expit

from pan_style.data.layouts import NUMBERING_TASK
from pan_style.networks.decoding.partitions import likely_partitions

ANY_DOCUMENT, PAN_TASK = "decisions", "task_decisions"  # a model has one set for each


@dataclass(frozen=True)
class DecisionRule:
    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    threshold_pull: float = 0.0
    """How far the threshold follows the document's rate of change, as macro F1 rewards."""

    several_threshold: float = 0.5
    """Below this probability of several authors, no change is reported."""

    sharpness: float = 2.0
    late_bonus: float = 0.0

    @classmethod
    def from_weights(cls, weights: Mapping[str, np.ndarray], name: str) -> "DecisionRule":
        return cls(*(weights[f"{name}/{field.name}"].item() for field in fields(cls)))

    def as_weights(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}/{field}": np.array(value) for field, value in asdict(self).items()}

    def calibrated(self, log_odds: np.ndarray) -> np.ndarray:
        return self.slope * log_odds + self.intercept

    def has_several(self, grid: np.ndarray) -> bool:
        return bool(expit(grid[0, 0]) >= self.several_threshold)

    def probabilities(self, grid: np.ndarray) -> np.ndarray:
        return expit(self.calibrated(np.diagonal(grid, 1)))

    def changes(self, grid: np.ndarray) -> np.ndarray:
        probabilities = self.probabilities(grid)
        threshold = self.threshold + self.threshold_pull * (probabilities.mean() - 0.5)
        return (probabilities > threshold) & self.has_several(grid)

    def partitions(
        self, grid: np.ndarray, max_authors: int, task: str | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Where only the author numbers are scored, the search may overrule the boundaries."""
        changes = None if task == NUMBERING_TASK else self.changes(grid)
        return likely_partitions(self.calibrated(grid), changes, max_authors)
