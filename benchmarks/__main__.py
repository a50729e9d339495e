"""Print one Markdown table on standard output, row by row, and progress on standard error."""

import argparse
import platform
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from benchmarks import samples
from benchmarks.casework import RELEASE_0_2, Casework
from benchmarks.sections import SECTIONS, SPEED_TARGETS, Subject
from benchmarks.table import HEADER, Row
from pan_common.cli.flags import path
from pan_common.io.errors import PanError
from pan_common.runtime.hardware import cores

MODELS = ("peng21", "bbcg", "best", "fast")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench", description="Measure whole commands side by side.")
    add = parser.add_argument
    sections = ["casework", *SECTIONS, "tuning", "encoder"]
    add("--verify-data", type=path, metavar="DIR", help="labelled pairs (VERIFY_DATA)")
    add("--style-data", type=path, metavar="DIR", help="a PAN corpus with validation folders (STYLE_DATA)")
    add(
        "--corpora",
        type=path,
        metavar="DIR",
        help="genres/, cases/ and verify/ in one (CORPORA)",
    )
    add("--release", default=RELEASE_0_2, metavar="COMMIT", help="for `casework` (default: release 0.2)")
    add("--rounds", type=positive, default=3, help="timed runs of each command of `casework` (default: 3)")
    add("--sections", nargs="+", choices=sections, default=sections, help="default: all")
    add("--models", nargs="+", choices=MODELS, default=MODELS, help="default: all")
    add("--baselines", type=path, metavar="DIR", help="a release's models/, to measure speed against")
    add("--pairs", type=positive, default=200, help="size of the verification sample (default: 200)")
    add("--documents", type=positive, default=200, help="size of the style sample (default: 200)")
    add("--units", type=positive, default=200, help="`length` runs this many and ten times (default: 200)")
    add("--inputs", type=positive, default=300, help="texts that `encoder` and `tuning` read (default: 300)")
    add(
        "--torch-python",
        type=path,
        metavar="FILE",
        help="a Python with torch and transformers, for `encoder` and `tuning`",
    )
    options = parser.parse_args(argv)
    if not (options.verify_data or options.style_data or options.corpora):
        parser.error("name the problems to measure on: VERIFY_DATA=DIR, STYLE_DATA=DIR or CORPORA=DIR")
    return options


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    name = next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())
    shown = ("keras", "tensorflow", "openvino")
    versions = sorted(f"{d.name} {d.version}" for d in distributions() if d.name in shown)
    return f"{name}, {cores()} of its cores; Python {platform.python_version()}, {', '.join(versions)}."


def measure(options: argparse.Namespace, work: Path) -> Iterator[Row]:
    if options.corpora and "casework" in options.sections:
        yield from Casework(options.corpora.absolute(), work, options.rounds).rows(options.release)
    if not (options.verify_data or options.style_data):
        return
    drawn = {}
    if options.verify_data:
        drawn["verify"] = samples.verify_samples(options.verify_data, work, options.pairs)
    if options.style_data:
        drawn["style"] = samples.style_samples(options.style_data, work, options.documents, options.units)
    subjects = [
        Subject(s, m, drawn[s], options.baselines)
        for s in drawn
        for m in SPEED_TARGETS[s]
        if m in options.models
    ]
    for name, section in SECTIONS.items():
        for subject in subjects if name in options.sections else ():
            yield from section(subject)
    # Last, because they swell this process, and a child's peak memory starts from its parent's.
    texts = samples.shuffled([text for each in drawn.values() for text in each.texts])[: options.inputs]
    if "tuning" in options.sections and options.torch_python:
        from benchmarks import tuning

        yield from tuning.rows(texts, options.torch_python, work)
    if "encoder" in options.sections:
        from benchmarks import encoder

        yield from encoder.rows(texts, options.torch_python, work)


def main(argv: list[str] | None = None) -> int:
    options = parse(argv)
    print(f"{machine()}\n\n{HEADER}", flush=True)
    try:
        with tempfile.TemporaryDirectory() as work:
            for row in measure(options, Path(work)):
                print(row, flush=True)
    except PanError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())
