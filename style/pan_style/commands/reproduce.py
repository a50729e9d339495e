"""python -m pan_style.reproduce: the BBCG paper's experiment, from PAN's corpus to its table."""

import logging
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pan_common.cli import reproduction
from pan_common.io.errors import PanError, UsageError
from pan_common.io.inputs import log_faults, nothing_found, open_input, some_of
from pan_common.io.own_output import is_answers
from pan_style.data import layouts

SOURCE = "Get the PAN 2022 style change detection data from https://zenodo.org/record/6334245"
PAPER = {  # Table 1: macro F1 and accuracy
    "dataset1": (0.6627, 0.7581),
    "dataset2": (0.4295, 0.7445),
    "dataset3": (0.6623, 0.6767),
}
_FILES: reproduction.StepFiles = {"predicting": (["solutions/*/solution-problem-*.json"], is_answers)}


def survey(corpus: Path) -> tuple[dict[str, int], dict[str, str]]:
    """The number of problems in each split, and a checksum of each folder's problems and truth."""
    problems, truths = (
        {f"{f.subset}/{f.split}": f for f in layouts.find_folders(corpus, pattern) if not f.named_2023}
        for pattern in (layouts.PROBLEM, layouts.TRUTH)
    )
    sizes = {"train": 0, "validation": 0}
    wanted = [f"{subset}/{split}" for subset in layouts.DATASETS for split in sizes]
    if not problems:
        raise UsageError(f"{nothing_found(corpus, some_of(wanted))}. {SOURCE}")
    if missing := [name for name in wanted if name not in problems or name not in truths]:
        raise UsageError(f"{corpus} lacks problems with their truth in {some_of(missing)}. {SOURCE}")
    checksums = {}
    for name in wanted:
        sizes[problems[name].split] += len(problems[name].files)
        files = (folder.path / file for folder in (problems[name], truths[name]) for _, file in folder.files)
        checksums[name] = reproduction.checksum(files)
    return sizes, checksums


@contextmanager
def _taking_validation() -> Iterator[None]:
    """Of several splits, predicting and scoring take validation/. Here that needs no warning."""
    layouts.log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        layouts.log.setLevel(logging.NOTSET)


def _reproduce(arguments: Namespace) -> int:
    from pan_style.commands import predict
    from pan_style.commands.train import train
    from pan_style.evaluation import measures, scoring
    from pan_style.networks.registry import NETWORKS

    file = NETWORKS.read_recipe(arguments.recipe)
    solutions = arguments.output / "solutions"
    with open_input(arguments.data) as corpus, _taking_validation():
        sizes, checksums = survey(corpus)
        cost = NETWORKS[file.recipe].estimate_cost(file.recipe, sizes["train"], sizes["validation"])
        reproduction.announce_cost(sizes, "documents", cost)
        record = reproduction.Record(arguments, file.tables, checksums, documents=sizes)
        # Not the unpacked copy: training resumes only if its data lies where it did.
        model = record.train(train, arguments.data)
        record.step(
            "predicting", solutions, lambda: predict.run(corpus, solutions, str(model), "auto", None, 2022)
        )
        tasks = scoring.read_tasks(corpus, solutions, 2022)
    if faults := [fault for task in tasks for fault in task.faults]:
        log_faults(faults)
        raise PanError(f"no figures, because of the faults above; delete {solutions} to predict again")
    figures, rows = scoring.figures_of(tasks), []
    for number, task in enumerate(tasks, 1):
        accuracy = figures[f"task{number}_accuracy"] = measures.accuracy(*task.joined())
        paper_f1, paper_accuracy = PAPER[task.subset]
        rows.append((f"Task {number} macro F1", task.f1() or 0.0, paper_f1))
        rows.append((f"Task {number} accuracy", accuracy, paper_accuracy))
    notes = (
        f"Ours: recipe {arguments.recipe}, {sizes['train']:,} training and {sizes['validation']:,} "
        "validation documents.\nPaper: Zi et al. 2022, PAN 2022 validation.\n"
        "Our accuracy is the share of right values in the solutions; the paper does not define its own."
    )
    record.finish(figures, rows, notes)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    return reproduction.Parser("style", "bbcg", SOURCE, _reproduce, _FILES).main(argv)
