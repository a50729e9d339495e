"""The scanner and the judge. They are a few matrix products, so NumPy runs them; `network.py` is their Keras
form."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

SCANNER, JUDGE, CHAPTER_JUDGE = "scanner", "judge", "chapter_judge"
DILATIONS = 1, 1, 2, 4, 8
JUDGE_LAYERS = 2


def moments_of(features: np.ndarray) -> np.ndarray:
    sample = features[:: len(features) // 100_000 + 1].astype(np.float32)
    return np.stack([sample.mean(0, dtype="f8"), sample.std(0, dtype="f8") + 1e-4], dtype=np.float32)


def standardised(features: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Far values are drawn in, so that one odd measure cannot decide."""
    return 2 * np.arcsinh(((features - moments[0]) / moments[1]).clip(-30, 30) / 2, dtype=np.float32)


@dataclass(frozen=True)
class Heads:
    weights: Mapping[str, np.ndarray]

    def scan(self, features: np.ndarray) -> np.ndarray:
        """For each block the log odds that a new stretch starts there, and that it is inserted."""
        state = self._dense(f"{SCANNER}_in", standardised(features, self.weights[f"{SCANNER}_moments"]))
        for number, dilation in enumerate(DILATIONS):
            padded = np.pad(state, [(dilation, dilation), (0, 0)])
            around = np.hstack([padded[: len(state)], state, padded[2 * dilation :]])
            mixed = self._dense(f"{SCANNER}_mix_{number}", around).clip(0)
            state = state + self._dense(f"{SCANNER}_add_{number}", mixed)
        return self._dense(f"{SCANNER}_out", state)

    def judge(self, features: np.ndarray, name: str = JUDGE) -> np.ndarray:
        """For each pair of texts, the log odds of two writers."""
        state = inputs = standardised(features, self.weights[f"{name}_moments"])
        for number in range(JUDGE_LAYERS):
            state = self._dense(f"{name}_{number}", state).clip(0)
        return self._dense(f"{name}_out", np.hstack([state, inputs]))[:, 0]

    def _dense(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{layer}/0"] + self.weights[f"{layer}/1"]
