"""A recipe's figures on kinds of text that it never saw: python -m benchmarks.verify_left_out --help

Each of the recipe's folds gives an embedding that lacks some corpora. Its head and its calibration are fitted
without those corpora too, and it is then scored on their validation sets.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.verify_accuracy import print_header, print_mean, report
from pan_common.artifacts.model_folder import CONFIG, save_model
from pan_common.embedding.folds import embedding_of, plan_folds
from pan_common.embedding.training import Counted
from pan_verify import Verifier
from pan_verify.commands.train import calibrated
from pan_verify.data.training_corpus import read_corpus
from pan_verify.networks.contrastive import Recipe, choose_examples
from pan_verify.networks.contrastive.training import all_trials, with_head
from pan_verify.networks.registry import NETWORKS


def models_without(recipe_name: str, data: Sequence[Path], work: Path) -> Iterator[tuple[Path, Path]]:
    """Each file, with the folder of a model that never saw it."""
    file = NETWORKS.read_recipe(recipe_name)
    recipe, corpus = file.recipe, read_corpus(data)
    assert isinstance(recipe, Recipe), "only a contrastive recipe leaves corpora out"
    examples = choose_examples(recipe, corpus)
    files = {recipe.kinds.get(name, name): path for name, path in zip(corpus.names, data, strict=True)}
    folds = plan_folds(examples.corpora, recipe.trials.folds)
    folders = [work / f"without-fold-{fold.number + 1}" for fold in folds]
    if not (folders[-1] / CONFIG).exists():
        counted = Counted.of(examples.corpora, recipe.embedding)
        trials = all_trials(counted, recipe, work)
        for fold, folder in zip(folds, folders, strict=True):
            kept = ~np.isin(trials["corpus"], list(fold.left_out))
            others = {name: array[kept] for name, array in trials.items()}
            embedding = embedding_of(counted, fold, recipe.embedding, recipe.seed, work)
            trained = with_head(embedding, others, examples, recipe, folder.with_suffix(".head"))
            save_model(folder, NETWORKS.package, file.tables, calibrated(trained).weights, {}, [])
    for fold, folder in zip(folds, folders, strict=True):
        yield from ((files[examples.names[number]], folder) for number in fold.left_out)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description="Score NAME-validation by a model trained without NAME-train."
    )
    add = parser.add_argument
    add("sets", nargs="+", type=Path, help="folders of pairs with their truth")
    add("--data", nargs="+", type=Path, required=True, help="all the files that the recipe trains on")
    add("--work", type=Path, required=True, help="keeps the models, for one recipe and its data")
    add("--recipe", default="best")
    add("--reference", nargs="+", type=int, default=[0], metavar="N", help="a table for each size")
    options = parser.parse_args(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    found = models_without(options.recipe, options.data, options.work)
    models = {file.name.replace("-train.jsonl", "-validation"): folder for file, folder in found}
    for size in options.reference:
        print_header()
        print_mean([report(Verifier.load(models[folder.name]), folder, size) for folder in options.sets])


if __name__ == "__main__":
    main()
