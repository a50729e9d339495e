"""The style change networks, and what a Detector asks of one that is loaded."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from pan_common.networks import Registry
from pan_style.data.training_corpus import Corpus
from pan_style.networks import bbcg, document, inspector
from pan_style.networks.inspector.migration import migrated_recipe
from pan_style.results import Analysis


class Model(Protocol):
    """Its documents have two units or more."""

    def analyse(
        self, documents: Sequence[Sequence[str]], max_authors: int | None, task: str | None, /
    ) -> list[Analysis]: ...

    def similarity(self, units: Sequence[str], task: str | None, /) -> np.ndarray:
        """For each two units, the probability of one author."""


NETWORKS = Registry[Corpus, Model](
    "pan_style", {"bbcg": bbcg, "document": document, "inspector": inspector}, migrate=migrated_recipe
)
