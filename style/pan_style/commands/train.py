"""pan-style train."""

from collections.abc import Sequence
from pathlib import Path

from pan_common.cli.training import run_training
from pan_style.data.training_corpus import read_corpus
from pan_style.networks.registry import NETWORKS


def train(
    recipe: str | Path | None,
    data: Sequence[Path],
    output: Path,
    encoder: Path | None = None,
    start: str | Path | None = None,
) -> None:
    run_training(NETWORKS, read_corpus, recipe, data, output, encoder, start)
