"""The verification networks, and what a Verifier asks of one that is loaded."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from pan_common.networks import Registry
from pan_verify.data.training_corpus import Corpus
from pan_verify.networks import peng21, profile
from pan_verify.results import Habit


class Model(Protocol):
    """Its texts are clean, and none is shorter than `shortest_text`."""

    shortest_text: int

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Of one author, before calibration."""

    def habits(self, known: str, questioned: str, top: int) -> list[Habit]: ...


NETWORKS = Registry[Corpus, Model]("pan_verify", {"peng21": peng21, "profile": profile})
