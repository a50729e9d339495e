"""Lays out the style sets that docs/results.md reports on and that PAN does not supply.

python benchmarks/prepare_sets.py pan24 PAN24 OUTPUT         each level's last 600 documents as validation/
python benchmarks/prepare_sets.py assembled PAIRS... OUTPUT  500 documents by the authors of these pairs
python benchmarks/prepare_sets.py stories TEXTS OUTPUT       300 stories by sentence, from a .jsonl file
"""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pan_common.io.author_texts import read_author_texts
from pan_style.data.assembly import assemble, cut_passages
from pan_style.data.stories import assemble_story, cut_excerpts
from pan_style.data.training_corpus import Document
from pan_verify.data.discovery import labelled_pairs


def split_pan24(source: Path, output: Path) -> None:
    for file in source.glob("*/train/*problem-*"):
        split = "validation" if int(file.stem.rpartition("-")[2]) > 3600 else "train"
        folder = output / file.parents[1].name / split
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, folder / file.name)  # with its time, by which a resumed training knows its data


def write_assembled(sources: list[Path], output: Path, count: int = 500) -> None:
    random = np.random.default_rng(500)
    corpora = []
    for source in sources:
        sides = (
            zip(p.authors or (), (p.known[0], p.questioned), strict=True) for p in labelled_pairs(source)
        )
        texts = dict.fromkeys(side for both in sides for side in both)
        corpora.append(list(cut_passages(texts, 6, random).values()))
    _write((assemble(corpora[n % len(corpora)], "", False, random) for n in range(1, count + 1)), output)


def write_stories(source: Path, output: Path, count: int = 300) -> None:
    """In the folder of one of PAN 2026's levels, and mostly longer than the network's window."""
    random = np.random.default_rng(300)
    authors = list(cut_excerpts(((t.author, t.text) for t in read_author_texts(source)), random).values())
    lengths = random.integers(20, 80, count).tolist()
    _write((assemble_story(authors, n, "", False, random) for n in lengths), output / "medium" / "validation")


def _write(documents: Iterable[Document], output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for number, document in enumerate(documents, 1):
        truth = {
            "multi-author": int(any(document.changes)),
            "changes": document.changes,
            "paragraph-authors": document.authors,
        }
        (output / f"problem-{number}.txt").write_text("\n".join(document.units), encoding="utf-8")
        (output / f"truth-problem-{number}.json").write_text(json.dumps(truth), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("pan24", "assembled", "stories"):
        sys.exit(__doc__)
    *inputs, target = map(Path, sys.argv[2:])
    if sys.argv[1] == "assembled":
        write_assembled(inputs, target)
    else:
        (split_pan24 if sys.argv[1] == "pan24" else write_stories)(inputs[0], target)
