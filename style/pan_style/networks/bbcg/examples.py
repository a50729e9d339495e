"""The pairs of units that BBCG learns from: all neighbours, and some that lie further apart."""

from dataclasses import dataclass

import numpy as np

from pan_common.io.errors import UsageError
from pan_common.text.typography import uniform
from pan_style.data.training_corpus import Corpus, pair_labels, pan_documents
from pan_style.networks.bbcg.config import BbcgRecipe


@dataclass(frozen=True)
class Examples:
    units: list[str]
    training: np.ndarray
    """Rows of (first unit, second unit, change)."""

    held_out: np.ndarray
    """The same, for neighbours alone."""


def choose_examples(recipe: BbcgRecipe, corpus: Corpus) -> Examples:
    if corpus.author_texts:
        path, _ = corpus.author_texts[0]
        raise UsageError(f"bbcg learns from PAN's folders only, and {path} holds author-labelled texts.")
    settings, random = recipe.data, np.random.default_rng(recipe.seed)
    numbers: dict[str, int] = {}
    training, held_out = [np.zeros((0, 3), np.int32)], [np.zeros((0, 3), np.int32)]
    for document in pan_documents(corpus, settings.most_documents, settings.held_out, recipe.seed):
        units = np.array([numbers.setdefault(uniform(unit), len(numbers)) for unit in document.units])
        labels = pair_labels(document)
        firsts, seconds = np.nonzero(np.triu(labels >= 0, 1))
        rows = np.stack([units[firsts], units[seconds], labels[firsts, seconds]], 1, dtype=np.int32)
        near = seconds - firsts == 1
        far = random.permutation(np.flatnonzero(~near))[: round(settings.far_pairs_per_unit * len(units))]
        if document.held_out:
            held_out.append(rows[near])
        else:
            training += [rows[near], rows[far]]
    examples = Examples(list(numbers), np.concatenate(training), np.concatenate(held_out))
    if len(set(examples.training[:, 2])) < 2:
        raise UsageError("Training needs both neighbours by one author and neighbours by two.")
    return examples
