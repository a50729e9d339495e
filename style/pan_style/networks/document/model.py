"""Finds changes with the document network, or with its twin for stories that are read by sentence."""

from collections.abc import Sequence

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import under
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import Runtime
from pan_style.data.layouts import DATASETS
from pan_style.networks.document.config import DocumentRecipe
from pan_style.networks.document.gate import GATE, NARRATIVE, is_narrative
from pan_style.networks.document.reader import Reader
from pan_style.results import Analysis


class DocumentModel:
    def __init__(self, recipe: DocumentRecipe, model: ModelFolder, runtime: Runtime) -> None:
        encoder = Encoder(EncoderSource.of_model(recipe.encoder, model), runtime) if recipe.encoder else None
        self._general = Reader(recipe.layers, model.weights, encoder, runtime)
        self._narrative: tuple[Reader, np.ndarray] | None = None
        if own := under(NARRATIVE, model.weights):
            reader = Reader(recipe.layers, own, encoder, runtime)
            self._narrative = reader, own[GATE]

    def analyse(
        self, documents: Sequence[Sequence[str]], max_authors: int | None, task: str | None
    ) -> list[Analysis]:
        readers, found = [self._reader_of(units, task) for units in documents], {}
        for reader in dict.fromkeys(readers):
            own = [units for units, chosen in zip(documents, readers, strict=True) if chosen is reader]
            found[reader] = iter(reader.analyse(own, max_authors, task))
        return [next(found[reader]) for reader in readers]

    def similarity(self, units: Sequence[str], task: str | None) -> np.ndarray:
        return self._reader_of(units, task).similarity(units, task)

    def _reader_of(self, units: Sequence[str], task: str | None) -> Reader:
        """PAN 2022's tasks have no stories."""
        if self._narrative and task not in DATASETS and is_narrative(units, self._narrative[1]):
            return self._narrative[0]
        return self._general
