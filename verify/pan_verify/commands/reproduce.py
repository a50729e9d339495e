"""python -m pan_verify.reproduce: the peng21 paper's experiment, from PAN's corpus to its table."""

import json
import random
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from pan_common.cli import reproduction
from pan_common.io.errors import UsageError
from pan_common.io.files import write_atomically
from pan_common.io.inputs import open_input
from pan_common.io.own_output import is_answers, is_split
from pan_verify.data.corpora import LabelledPair
from pan_verify.data.discovery import find_problems, labelled_pairs, truth_of

SOURCE = (
    "Get pan20-authorship-verification-training-small.zip through the Data section of "
    "https://pan.webis.de/clef21/pan21-web/author-identification.html"
)
PAIRS = 52_601
TRAINING_PAIRS = {1: 36_821, 2: 45_000}
PAPER = {  # Table 2
    1: {"auc": 0.920, "c@1": 0.921, "f_05_u": 0.921, "F1": 0.926, "brier": 0.921, "overall": 0.922},
    2: {"auc": 0.944, "c@1": 0.943, "f_05_u": 0.958, "F1": 0.945, "brier": 0.943, "overall": 0.946},
}
_FILES: reproduction.StepFiles = {
    "splitting": (
        [f"data/{part}/{name}.jsonl" for part in ("train", "validation") for name in ("pairs", "truth")],
        is_split,
    ),
    "predicting": (["answers/answers.jsonl"], is_answers),
}


def split_indices(pairs: int, split: int, seed: int) -> dict[str, list[int]]:
    """The paper gives only sizes. We draw at random, because a corpus may list its pairs by class."""
    training = round(pairs * TRAINING_PAIRS[split] / PAIRS)
    if min(training, pairs - training) < 2:
        raise UsageError(f"{pairs} labelled pairs are too few to split for training and validation")
    order = random.Random(seed).sample(range(pairs), pairs)
    return {"train": sorted(order[:training]), "validation": sorted(order[training:])}


def write_split(corpus: Sequence[LabelledPair], parts: dict[str, list[int]], folder: Path) -> None:
    def line(pair: LabelledPair, /, **fields: object) -> str:
        return json.dumps({"id": pair.id, **fields}) + "\n"

    for name, indices in parts.items():
        pairs = (line(p, pair=["\n\n".join(p.known), p.questioned]) for p in map(corpus.__getitem__, indices))
        truth = (line(p, same=p.same, authors=p.authors) for p in map(corpus.__getitem__, indices))
        write_atomically(folder / name / "pairs.jsonl", pairs, is_split)
        write_atomically(folder / name / "truth.jsonl", truth, is_split)


def _reproduce(arguments: Namespace) -> int:
    from pan_verify.commands import predict
    from pan_verify.commands.train import train
    from pan_verify.evaluation import measures
    from pan_verify.evaluation.scoring import score_files
    from pan_verify.networks.registry import NETWORKS

    file = NETWORKS.read_recipe(arguments.recipe)
    data, answers = arguments.output / "data", arguments.output / "answers"
    with open_input(arguments.data) as source:
        problems, corpus = find_problems(source), labelled_pairs(source)
        parts = split_indices(len(corpus), arguments.split, file.recipe.seed)
        sizes = {name: len(indices) for name, indices in parts.items()}
        cost = NETWORKS[file.recipe].estimate_cost(file.recipe, sizes["train"], sizes["validation"])
        reproduction.announce_cost(sizes, "pairs", cost)
        checksums = {
            "pairs": reproduction.checksum(problems.files),
            "truth": reproduction.checksum([truth_of(problems)]),
        }
        record = reproduction.Record(arguments, file.tables, checksums, split=arguments.split, pairs=sizes)
        record.step("splitting", data, lambda: write_split(corpus, parts, data))
    model = record.train(train, data / "train")
    record.step(
        "predicting",
        answers / "answers.jsonl",
        lambda: predict.run(data / "validation", answers, str(model), "auto", None),
    )
    scored = score_files(data / "validation", answers)
    figures = measures.score(scored.truth, scored.values)
    notes = (
        f"Ours: recipe {arguments.recipe}, {sizes['train']:,} training and {sizes['validation']:,} "
        f"validation pairs.\nPaper: Peng et al. 2021, Val-{arguments.split}, "
        f"{TRAINING_PAIRS[arguments.split]:,} and {PAIRS - TRAINING_PAIRS[arguments.split]:,} pairs."
    )
    if len(corpus) != PAIRS:
        notes += "\nThis is not the paper's corpus, so the two columns are not comparable."
    record.finish(
        figures, [(key, figures[key], paper) for key, paper in PAPER[arguments.split].items()], notes
    )
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    parser = reproduction.Parser("verify", "peng21", SOURCE, _reproduce, _FILES)
    parser.top.add_argument(
        "--split",
        type=int,
        choices=(1, 2),
        default=1,
        help="1 (the default): 36,821 / 15,780 pairs; 2: 45,000 / 7,601; in proportion for another corpus",
    )
    return parser.main(argv)
