"""Lays out the style sets that docs/results.md reports on and that PAN does not supply.

python benchmarks/prepare_sets.py pan24 PAN24 OUTPUT         each level's last 600 documents as validation/
python benchmarks/prepare_sets.py assembled PAIRS... OUTPUT  500 documents by the authors of these pairs
python benchmarks/prepare_sets.py stories TEXTS OUTPUT       300 stories by sentence, from a .jsonl file
python benchmarks/prepare_sets.py levels TEXTS OUTPUT        60 stories for each of PAN 2026's levels
"""

import json
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from pan_common.io.author_texts import read_author_texts
from pan_style.data.assembly import Passage, assemble, cut_passages
from pan_style.data.stories import assemble_story, cut_excerpts
from pan_style.data.story_levels import SHAPES, assemble_at_level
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
    """Of no level, and mostly longer than the network's window."""
    random = np.random.default_rng(300)
    authors = _excerpts(source, 9000, random)
    lengths = random.integers(20, 80, count).tolist()
    _write((assemble_story(authors, n, "", False, random) for n in lengths), output)


def write_levels(source: Path, output: Path, count: int = 60) -> None:
    random = np.random.default_rng(2026)
    authors = _excerpts(source, 45_000, random)
    for level in SHAPES:
        lengths = random.integers(100 if level == "medium" else 20, 140, count).tolist()
        stories = (assemble_at_level(level, authors, length, False, random) for length in lengths)
        _write(stories, output / level / "validation")


def _excerpts(source: Path, characters: int, random: np.random.Generator) -> list[list[Passage]]:
    texts = ((text.author, text.text) for text in read_author_texts(source))
    return list(cut_excerpts(texts, characters, random).values())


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
    of_one_input: dict[str, Callable[[Path, Path], None]]
    of_one_input = {"pan24": split_pan24, "stories": write_stories, "levels": write_levels}
    if len(sys.argv) < 4 or sys.argv[1] not in ("assembled", *of_one_input):
        sys.exit(__doc__)
    *inputs, target = map(Path, sys.argv[2:])
    if sys.argv[1] == "assembled":
        write_assembled(inputs, target)
    else:
        of_one_input[sys.argv[1]](inputs[0], target)
