"""Fits the gate that sends stories to the narrative network."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from pan_common.training.run import Trained
from pan_style.data.training_corpus import Document
from pan_style.networks.document.examples import Examples
from pan_style.networks.document.gate import GATE, is_narrative, usual_habits

_MOST_DOCUMENTS = 6000  # on each side
_WEIGHT_OF_OTHERS = 3  # the first network still reads a story fairly, and the second has read nothing else


def fit_gate(examples: Examples, seed: int) -> Trained:
    random = np.random.default_rng(seed)

    def sample(documents: Sequence[Document], held_out: bool) -> list[Sequence[str]]:
        own = [document.units for document in documents if document.held_out == held_out]
        return [own[index] for index in random.permutation(len(own))[:_MOST_DOCUMENTS]]

    # The first network's own documents by sentence may be stories too.
    others = [document for document in examples.general if not document.cut_into_sentences]
    sides = sample(others, False), sample(examples.narrative, False)
    habits = np.array([usual_habits(units) for side in sides for units in side])
    mean, scale = habits.mean(0), habits.std(0) + 0.03
    fitted = LogisticRegression(C=0.1, class_weight={0: _WEIGHT_OF_OTHERS, 1: 1}, max_iter=1000)
    fitted.fit((habits - mean) / scale, np.repeat([0, 1], list(map(len, sides))))
    coefficients = fitted.coef_[0] / scale
    gate = np.append(coefficients, fitted.intercept_ - mean @ coefficients).astype(np.float32)

    def taken(documents: Sequence[Document]) -> str:
        held_out = sample(documents, True)
        return f"{sum(is_narrative(units, gate) for units in held_out)} of {len(held_out)}"

    facts = {"Held-out stories taken": taken(examples.narrative), "Other documents taken": taken(others)}
    return Trained({GATE: gate}, facts)
