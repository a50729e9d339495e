"""What --words-only costs, and whether its ratios hold: python -m benchmarks.words_only --help"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.intervals import print_row
from pan_common.scoring.measures import ratio_measures
from pan_verify import Verifier
from pan_verify.casework.comparison import answer_of, ratio_of


def figures(verifier: Verifier, folder: Path, most: int, with_reference: bool) -> list[float]:
    truth, pairs = (
        {line["id"]: line[key] for line in map(json.loads, (folder / file).read_bytes().splitlines())}
        for file, key in (("truth.jsonl", "same"), ("pairs.jsonl", "pair"))
    )
    ids = list(pairs)
    ids = [ids[number] for number in np.random.default_rng(0).permutation(len(ids))[:most]]
    files = sorted(folder.with_name(folder.name.replace("validation", "reference")).glob("*.txt"))
    reference = [file.read_text(encoding="utf-8") for file in files] if with_reference else None
    verdicts, same = (
        verifier.predict([pairs[id] for id in ids], reference),
        np.array([truth[id] for id in ids]),
    )
    ratios = np.array(list(map(ratio_of, verdicts)))
    yes, no = (np.array([answer_of(verdict) is answer for verdict in verdicts]) for answer in (True, False))
    found = ratio_measures(np.log(ratios), same, np.ones(len(same)))
    shares = yes[~same], (ratios >= 10)[~same], no[same], ~yes & ~no
    return [found["auc"], found["cllr"], found["cllr_min"], *(float(own.mean()) for own in shares)]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Means over some sets of pairs.")
    add = parser.add_argument
    add("folders", nargs="+", type=Path, help="NAME-validation folders, each beside its NAME-reference")
    add("--model", default="best")
    add("--pairs", type=int, default=100, help="of each")
    options = parser.parse_args(argv)
    whole, words = (Verifier.load(options.model, words_only=only) for only in (False, True))
    print_row("Compared", "AUC", "Cllr", "Minimum", "False matches", "At 10:1", "Misses", "Undecided")
    for name, verifier, with_reference in (
        ("Whole texts", whole, False),
        ("Words only", words, False),
        ("Words only, with a reference", words, True),
    ):
        rows = [figures(verifier, folder, options.pairs, with_reference) for folder in options.folders]
        print_row(name, *np.mean(rows, 0).tolist())


if __name__ == "__main__":
    main()
