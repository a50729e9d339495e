"""Writers who are in two corpora of one language: python -m benchmarks.across_genres --help

The model has learnt from them, so their language is fitted again without them.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.intervals import print_row, short
from benchmarks.verify_accuracy import RATES, answers, figures_of
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import names_in
from pan_common.embedding.authors import Author, Corpus
from pan_common.embedding.training import Languages
from pan_verify import Verifier
from pan_verify.data.training_corpus import read_corpus
from pan_verify.networks.calibration import KINDS
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.examples import choose_examples
from pan_verify.networks.registry import NETWORKS

_WORKS, _LENGTH = 3, 6000  # of a writer in each corpus; characters


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print the figures of pairs across the first two corpora.")
    parser.add_argument("files", nargs="+", type=Path, help="all of the language's training files")
    parser.add_argument("--model")
    options = parser.parse_args(argv)
    model = ModelFolder.open("pan_verify", options.model)
    recipe = NETWORKS.recipe_of(model)
    assert isinstance(recipe, ContrastiveRecipe)
    examples, numbers = choose_examples(recipe, read_corpus(options.files)), names_in(model.weights[KINDS])
    first, second = ({author.person: author for author in own.authors} for own in examples.corpora[:2])
    people, code = sorted(first.keys() & second.keys() - {""}), examples.corpora[0].language
    rest = [
        Corpus(numbers.index(name), code, [author for author in own.authors if author.person not in people])
        for name, own in zip(examples.names, examples.corpora, strict=True)
    ]
    principal = Corpus(0, "", [Author("", "", [])] * (1 + sum(len(own.authors) for own in rest)))
    languages = Languages([principal, *rest], recipe.embedding, recipe.seed)
    refitted = languages.train(code, languages.corpora(code), Path())
    verifier = Verifier(replace(model, weights={**model.weights, **refitted}), "auto")
    pairs = [
        (one == other, (a[:_LENGTH], b[:_LENGTH]))
        for one, other in product(people, repeat=2)
        for a, b in product(first[one].works[:_WORKS], second[other].works[:_WORKS])
    ]
    same = np.array([is_same for is_same, _ in pairs])
    _, area, cost, *rates = figures_of(same, *answers(verifier.predict(pair for _, pair in pairs)))
    print_row("Writers", "Their own pairs", "AUC", "Cllr", *RATES)
    print_row(len(people), int(same.sum()), short(area), short(cost), *(f"{rate:.1%}" for rate in rates))


if __name__ == "__main__":
    main()
