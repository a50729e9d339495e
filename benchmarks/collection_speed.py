"""Time and memory of attribution and grouping: python -m benchmarks.collection_speed --help"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.collection_cases import Works, packed, works_in
from benchmarks.commands import BYTES_PER_RSS_UNIT
from benchmarks.intervals import print_row
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.documents.collection import read_collection
from pan_common.documents.finding import Finder
from pan_common.embedding.cosine_table import embedded_in_half_precision
from pan_common.embedding.embedding import languages_of
from pan_common.io.errors import PanError
from pan_common.process import one_blas_thread
from pan_verify.casework.sizes import MOST_CHARACTERS
from pan_verify.data.cleaning import clean

_KNOWN = 3  # texts of each candidate


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak gigabytes of a whole command."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise PanError(f"{arguments[0]} ended with status {process.returncode}.")
    return time.perf_counter() - started, usage.ru_maxrss * BYTES_PER_RSS_UNIT / 1e9


def time_attribution(works: Works, texts: int, candidates: int, model: str, folder: Path) -> None:
    ordered = sorted((list(packed(own)) for own in works.values()), key=len, reverse=True)
    for number, own in enumerate(ordered[:candidates]):
        _write(own[:_KNOWN], folder / "candidates" / f"author-{number}")
    rest = (text for number, own in enumerate(ordered) for text in own[_KNOWN * (number < candidates) :])
    places = _write(list(islice(rest, texts)), folder / "texts"), folder / "candidates"
    commands = {
        model: ("pan_verify", "attribute", places[0], "--candidates", places[1], "--model", model),
        "Delta": ("benchmarks.attribution_baselines", "delta", *places),
        "SVM": ("benchmarks.attribution_baselines", "svm", *places),
    }
    runs = [[run(*command) for command in commands.values()] for _ in range(3)]
    seconds = [median(taken for taken, _ in own) for own in zip(*runs, strict=True)]
    print_row("Method", "Seconds", f"Time against {model}", "GB")
    for name, taken, (_, gigabytes) in zip(commands, seconds, runs[-1], strict=True):
        print_row(name, f"{taken:.1f}", f"{taken / seconds[0]:.2f}", f"{gigabytes:.2f}")


def time_grouping(works: Works, counts: list[int], model: str, folder: Path) -> None:
    texts = [text for own in works.values() for text in packed(own)]
    folders = [_write(texts[:count], folder / str(count)) for count in counts]
    # A command's peak memory begins at its parent's, so these come first.
    runs = [run("pan_verify", "group", own, "--model", model) for own in folders]
    space = languages_of(ModelFolder.open("pan_verify", model).weights)["en"].space
    print_row("Texts", "Seconds", "GB", "Milliseconds to read and embed a text")
    for own, (seconds, gigabytes) in zip(folders, runs, strict=True):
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
    works = {f"{file} {author}": own for file in options.files for author, own in works_in(file).items()}
    with tempfile.TemporaryDirectory() as folder:
        if options.task == "attribute":
            time_attribution(works, options.texts[0], options.candidates, options.model, Path(folder))
        else:
            time_grouping(works, options.texts, options.model, Path(folder))


if __name__ == "__main__":
    main()
