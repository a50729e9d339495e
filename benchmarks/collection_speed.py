"""Time and memory of attribution and grouping: python -m benchmarks.collection_speed --help"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from benchmarks.collection_cases import Works, packed, works_in
from benchmarks.costs import Command, cost_of, side_by_side
from benchmarks.intervals import print_row
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.documents.collection import read_collection
from pan_common.documents.finding import Finder
from pan_common.embedding.cosine_table import embedded_in_half_precision
from pan_common.embedding.embedding import languages_of
from pan_common.process import one_blas_thread
from pan_verify.casework.sizes import MOST_CHARACTERS
from pan_verify.data.cleaning import clean

_KNOWN = 3  # texts of each candidate


def works_of(files: Sequence[Path]) -> Works:
    return {f"{file} {author}": own for file in files for author, own in works_in(file).items()}


def write_attribution_case(
    files: Sequence[Path], texts: int, candidates: int, folder: Path
) -> tuple[Path, Path]:
    """The folders of the questioned texts and of the candidates."""
    ordered = sorted((list(packed(own)) for own in works_of(files).values()), key=len, reverse=True)
    for number, own in enumerate(ordered[:candidates]):
        _write(own[:_KNOWN], folder / "candidates" / f"author-{number}")
    rest = (text for number, own in enumerate(ordered) for text in own[_KNOWN * (number < candidates) :])
    return _write(list(islice(rest, texts)), folder / "texts"), folder / "candidates"


def time_attribution(places: tuple[Path, Path], model: str) -> None:
    commands = {
        model: ("pan_verify", "attribute", places[0], "--candidates", places[1], "--model", model),
        "Delta": ("benchmarks.attribution_baselines", "delta", *places),
        "SVM": ("benchmarks.attribution_baselines", "svm", *places),
    }
    costs = side_by_side(list(map(Command, commands.values())), 3)
    print_row("Method", "Seconds", f"Time against {model}", "GB")
    for name, (seconds, _, gigabytes) in zip(commands, costs, strict=True):
        print_row(name, f"{seconds:.1f}", f"{seconds / costs[0].seconds:.2f}", f"{gigabytes:.2f}")


def time_grouping(works: Works, counts: list[int], model: str, folder: Path) -> None:
    texts = [text for own in works.values() for text in packed(own)]
    folders = [_write(texts[:count], folder / str(count)) for count in counts]
    # A command's peak memory begins at its parent's, so these come first.
    runs = [cost_of(Command(["pan_verify", "group", own, "--model", model])) for own in folders]
    space = languages_of(ModelFolder.open("pan_verify", model).weights)["en"].space
    print_row("Texts", "Seconds", "GB", "Milliseconds to read and embed a text")
    for own, (seconds, _, gigabytes) in zip(folders, runs, strict=True):
        started = time.perf_counter()
        with Finder() as finder, one_blas_thread():
            read = read_collection(finder.files_of([own]), "utf-8", MOST_CHARACTERS).texts
            embedded_in_half_precision(list(map(clean, read.values())), space)
        each = 1000 * (time.perf_counter() - started) / len(read)
        print_row(f"{len(read):,}", f"{seconds:.0f}", f"{gigabytes:.2f}", f"{each:.2f}")


def _write(texts: list[str], folder: Path) -> Path:
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    return folder


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Time whole commands on texts of 3,000 characters.")
    add = parser.add_argument
    add("task", choices=("attribute", "group"))
    add("files", nargs="+", type=Path, help=".jsonl files of author-labelled texts in English")
    add("--model", default="fast")
    add("--texts", type=int, nargs="+", default=[1000], help="for group, several numbers")
    add("--candidates", type=int, default=200)
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as folder:
        if options.task == "attribute":
            places = write_attribution_case(options.files, options.texts[0], options.candidates, Path(folder))
            time_attribution(places, options.model)
        else:
            time_grouping(works_of(options.files), options.texts, options.model, Path(folder))


if __name__ == "__main__":
    main()
