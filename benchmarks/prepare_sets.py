"""Lays out the style sets that docs/results.md reports on and that PAN does not supply.

python benchmarks/prepare_sets.py pan24 PAN24 OUTPUT         each level's last 600 documents as validation/
python benchmarks/prepare_sets.py assembled PAIRS... OUTPUT  500 documents by the authors of these pairs
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np

from pan_style.data.assembly import assemble, cut_passages
from pan_verify.data.discovery import labelled_pairs


def split_pan24(source: Path, output: Path) -> None:
    for file in source.glob("*/train/*problem-*"):
        split = "validation" if int(file.stem.rpartition("-")[2]) > 3600 else "train"
        folder = output / file.parents[1].name / split
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / file.name)


def write_assembled(sources: list[Path], output: Path, count: int = 500) -> None:
    random = np.random.default_rng(500)
    corpora = []
    for source in sources:
        sides = (
            zip(p.authors or (), (p.known[0], p.questioned), strict=True) for p in labelled_pairs(source)
        )
        texts = dict.fromkeys(side for both in sides for side in both)
        corpora.append(list(cut_passages(texts, 6, random).values()))
    output.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        document = assemble(corpora[number % len(corpora)], "", False, random)
        truth = {
            "multi-author": int(any(document.changes)),
            "changes": document.changes,
            "paragraph-authors": document.authors,
        }
        (output / f"problem-{number}.txt").write_text("\n".join(document.units), encoding="utf-8")
        (output / f"truth-problem-{number}.json").write_text(json.dumps(truth), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("pan24", "assembled"):
        sys.exit(__doc__)
    *inputs, target = map(Path, sys.argv[2:])
    split_pan24(inputs[0], target) if sys.argv[1] == "pan24" else write_assembled(inputs, target)
