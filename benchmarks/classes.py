"""How often screening flags the right submissions, and how fast: python -m benchmarks.classes --help"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.collection_cases import TEXT_LENGTH
from benchmarks.costs import Command, cost_of
from benchmarks.intervals import print_row
from pan_common.io.records import read_lines
from pan_verify import Verifier

_LONGEST_WORK = 6000  # characters


class Writer(NamedTuple):
    submission: str
    earlier: list[str]


def writers_in(path: Path, random: np.random.Generator) -> Iterator[Writer]:
    """In a random order. A submission joins as few works as reach its length, and half of them at most.
    Where a writer's works have several topics, theirs are left out of the earlier work."""
    by_author = defaultdict[str, dict[str, tuple[str, str]]](dict)
    for line in read_lines(path / "texts.jsonl" if path.is_dir() else path):
        record = line.record()
        own, work = by_author[record["author"]], record["work"]
        text = "\n".join([*own.get(work, ())[1:], record["text"]])
        own[work] = record.get("topic", ""), text[:_LONGEST_WORK]
    authors = [list(own.values()) for own in by_author.values() if len(own) > 1]
    for number in random.permutation(len(authors)):
        works, taken = [authors[number][n] for n in random.permutation(len(authors[number]))], 1
        while 2 * taken < len(works) and sum(len(text) for _, text in works[:taken]) < 0.85 * TEXT_LENGTH:
            taken += 1
        topics, texts = zip(*works[:taken], strict=True)
        earlier = [text for topic, text in works[taken:] if topic not in topics]
        yield Writer("\n".join(texts)[:TEXT_LENGTH], earlier or [text for _, text in works[taken:]])


def flag_rates(verifier: Verifier, path: Path, size: int, rounds: int, one_work: bool) -> list[float]:
    """Of honest submissions and of outsiders', and the rate that the self-test foretold for the first. A
    third of each class hand in an outsider's text. One that could not be checked counts as not flagged."""
    honest, faked, foretold = list[bool](), list[bool](), []
    for seed in range(rounds):
        writers = list(writers_in(path, np.random.default_rng(seed)))
        members = writers[: min(size, len(writers) * 3 // 4)]
        outsiders = writers[len(members) :][: len(members) // 3]
        texts = {str(n): own.submission for n, own in enumerate(outsiders + members[len(outsiders) :])}
        known = {
            str(n): [max(own.earlier, key=len)] if one_work else own.earlier for n, own in enumerate(members)
        }
        screening = verifier.screen(texts, known)
        for text in screening.texts:
            if int(text.author) < len(outsiders):
                faked.append(text.same_author is False)
            elif text.likelihood_ratio is not None:
                honest.append(text.same_author is False)
        foretold.append(screening.self_tests[0].false_alarm_rate)
    return [float(np.mean(own)) for own in (honest, faked, foretold)]


def time_a_class(paths: list[Path], size: int, model: str) -> None:
    """Of the writers with the most earlier work."""
    writers = [own for path in paths for own in writers_in(path, np.random.default_rng(0))]
    writers = sorted(writers, key=lambda own: -sum(map(len, own.earlier)))[:size]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, (submission, earlier) in enumerate(writers):
            texts = {f"earlier/{number}/{n}.txt": text for n, text in enumerate(earlier)}
            for file, text in (texts | {f"new/{number}.txt": submission}).items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_text(text, encoding="utf-8")
        command = "pan_verify", "screen", folder / "new", "--known", folder / "earlier", "--model", model
        runs = [cost_of(Command([*command, *more])) for more in ([], ["--report", folder / "class.html"])]
    print_row("Writers", "Earlier characters each", "Seconds", "With a report", "GB")
    characters = sum(len(text) for own in writers for text in own.earlier) // len(writers)
    print_row(
        len(writers), f"{characters:,}", *(f"{run.seconds:.0f}" for run in runs), f"{runs[1].gigabytes:.2f}"
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Screen classes that are drawn from author-labelled texts.")
    add = parser.add_argument
    add("task", choices=("flags", "speed"))
    add("corpora", nargs="+", type=Path, help=".jsonl files, or folders with texts.jsonl")
    add("--model", default="best")
    add("--size", type=int, default=30, help="of a class")
    add("--rounds", type=int, default=8)
    add("--one-work", action="store_true", help="know only each writer's longest earlier work")
    options = parser.parse_args(argv)
    if options.task == "speed":
        return time_a_class(options.corpora, options.size, options.model)
    verifier, rows = Verifier.load(options.model), []
    print_row("Corpus", "Honest flagged", "Outsiders' flagged", "Honest, as foretold")
    for path in options.corpora:
        rows.append(flag_rates(verifier, path, options.size, options.rounds, options.one_work))
        print_row(path.name, *rows[-1])
    print_row("Mean", *np.mean(rows, 0).tolist())


if __name__ == "__main__":
    main()
