"""Each claim about whole commands, measured for one model and set beside its target."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks import commands
from benchmarks.commands import REFERENCE, TUNED, Run
from benchmarks.samples import Sample, Samples
from benchmarks.table import Row

PAPER_MODEL = {"verify": "peng21", "style": "bbcg"}
SPEED_TARGETS = {
    "verify": {"peng21": 4, "best": 100, "fast": 200},
    "style": {"bbcg": 6, "best": 10, "fast": 50},
}


@dataclass(frozen=True)
class Subject:
    system: str
    model: str
    samples: Samples
    baselines: Path | None = None
    """Another release's models/, for the paper's network that speed is measured against."""

    def __str__(self) -> str:
        return f"{self.system} `{self.model}`"

    def run(self, sample: Sample, runtime: str = TUNED) -> Run:
        commands.warm_up(self.samples.shortest, self.model, runtime)
        return commands.timed(sample, self.model, runtime)


def speed(subject: Subject) -> Iterator[Row]:
    sample = subject.samples.whole
    name = PAPER_MODEL[subject.system]
    baseline = str(subject.baselines / subject.system / name) if subject.baselines else name
    paper = Subject(subject.system, baseline, subject.samples)
    ours, reference = subject.run(sample).seconds, paper.run(sample, REFERENCE).seconds
    yield Row(
        f"{subject}: speed against `{name}` in Keras, {sample.label}",
        f"{ours:.1f} s, {reference:.1f} s",
        reference / ours,
        "×",
        at_least=SPEED_TARGETS[subject.system][subject.model],
    )


def agreement(subject: Subject) -> Iterator[Row]:
    sample = subject.samples.whole
    tuned, reference = subject.run(sample), subject.run(sample, REFERENCE)
    expected = commands.figures(sample, reference)
    for key, value in commands.figures(sample, tuned).items():
        if value is not None:
            moved = round(abs(value - expected[key]), 9)
            both = f"{value:.4f}, {expected[key]:.4f}"
            yield Row(f"{subject}: {key} against Keras, {sample.label}", both, moved, at_most=0.005)
    shifts = tuned.shifts_from(reference)
    yield Row(
        f"{subject}: largest change of a probability from Keras", f"mean {fmean(shifts):.4f}", max(shifts)
    )


def independence(subject: Subject) -> Iterator[Row]:
    tenth, whole = subject.samples.tenth, subject.samples.whole
    shifts = subject.run(tenth).shifts_from(subject.run(whole))
    yield Row(
        f"{subject}: largest change of a probability, {tenth.label} alone and among {whole.label}",
        f"mean {fmean(shifts):.4f}",
        max(shifts),
        at_most=0.01,
    )


def start(subject: Subject) -> Iterator[Row]:
    sample = subject.samples.shortest
    ours, reference = subject.run(sample).seconds, subject.run(sample, REFERENCE).seconds
    both = f"{ours:.1f} s, {reference:.1f} s"
    yield Row(f"{subject}: warm speed against Keras, {sample.label}", both, reference / ours, "×", at_least=3)


def memory(subject: Subject) -> Iterator[Row]:
    sample = subject.samples.whole
    yield Row(f"{subject}: peak memory, {sample.label}", "", subject.run(sample).gigabytes, " GB", at_most=1)


def scale(subject: Subject) -> Iterator[Row]:
    yield from growth(subject, subject.samples.tenth, subject.samples.whole, memory_target=1.2)


def length(subject: Subject) -> Iterator[Row]:
    if subject.samples.lengths:
        yield from growth(subject, *subject.samples.lengths, memory_target=11)


def growth(subject: Subject, small: Sample, large: Sample, memory_target: float) -> Iterator[Row]:
    before, after = subject.run(small), subject.run(large)
    what = f"{large.label} against {small.label}"
    times = f"{after.seconds:.1f} s, {before.seconds:.1f} s"
    yield Row(f"{subject}: time, {what}", times, after.seconds / before.seconds, "×", at_most=11)
    peaks = f"{after.gigabytes:.2f} GB, {before.gigabytes:.2f} GB"
    yield Row(
        f"{subject}: memory, {what}", peaks, after.gigabytes / before.gigabytes, "×", at_most=memory_target
    )


SECTIONS = {
    section.__name__: section for section in (speed, agreement, independence, start, memory, scale, length)
}
