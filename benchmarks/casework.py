"""The speed of attribution and verification, against the usual methods and against an earlier release."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.collection_speed import write_attribution_case
from benchmarks.costs import Command, Cost, joint_gigabytes, side_by_side
from benchmarks.table import Row
from pan_common.io.errors import UsageError
from pan_common.io.inputs import existing
from tools.images import ROOT

RELEASE_0_2 = "aea58be"

_TEXTS, _CANDIDATES, _TRAINING_PAIRS = 1000, 200, 10


@dataclass(frozen=True)
class Casework:
    corpora: Path
    work: Path
    rounds: int

    def rows(self, release: str) -> Iterator[Row]:
        federalist, fiction = (
            existing(self.corpora / name) for name in ("cases/federalist", "verify/fiction-validation")
        )
        earlier, name = _unpacked(release, self.work / "release"), f"commit {release}"
        yield from self._many_texts()

        arguments = "attribute", federalist / "questioned", "--candidates", federalist / "candidates"
        ours, theirs = self._costs([self._verify(code, *arguments) for code in (ROOT, earlier)])
        yield _speed(f"`attribute` on the Federalist, against {name}", ours, theirs, 4)

        ours, theirs = self._costs([self._predict(code, fiction, "best") for code in (ROOT, earlier)])
        yield _speed(f"Verification of the fiction, against {name}", ours, theirs, 4)
        yield Row("The same: peak memory", "", ours.gigabytes / theirs.gigabytes, "×", at_most=1)
        yield from self._cost_of_a_pair(fiction / "pairs.jsonl")

    def _many_texts(self) -> Iterator[Row]:
        if not (files := sorted(self.corpora.glob("genres/*-train.jsonl"))):
            raise UsageError(f"{self.corpora} has no genres/*-train.jsonl")
        with ProcessPoolExecutor(1) as apart:  # a command's peak memory begins at this process's
            case = apart.submit(write_attribution_case, files, _TEXTS, _CANDIDATES, self.work)
        texts, known = case.result()
        baselines = [("benchmarks.attribution_baselines", name, texts, known) for name in ("svm", "delta")]
        attribute = self._verify(ROOT, "attribute", texts, "--candidates", known, "--model", "fast")
        ours, svm, delta = self._costs([attribute, *(self._command(ROOT, *own) for own in baselines)])
        job = f"`attribute` with `fast`, {_TEXTS:,} texts and {_CANDIDATES} candidates"
        yield _speed(f"{job}, against the SVM", ours, svm, 4)
        yield _speed(f"{job}, against Delta", ours, delta, 1)

    def _cost_of_a_pair(self, file: Path) -> Iterator[Row]:
        """Without the start, and of pairs that share no text, since ours counts a text that recurs once."""
        lines = list(pairs_of_new_texts(file.read_bytes().splitlines()))
        training, *sets = (self._written(lines[:count]) for count in (_TRAINING_PAIRS, 1, len(lines)))
        commands = [self._command(ROOT, "benchmarks.pair_baseline", training, own) for own in sets]
        commands += [self._predict(ROOT, own, model) for model in ("best", "fast") for own in sets]
        costs = side_by_side(commands, self.rounds)
        theirs, *ours = (
            1000 * (every.cpu_seconds - one.cpu_seconds) / (len(lines) - 1)
            for one, every in zip(costs[::2], costs[1::2], strict=True)
        )
        for model, own in zip(("best", "fast"), ours, strict=True):
            what = f"CPU time of a pair with `{model}`, against PAN's baseline, {len(lines)} pairs"
            yield Row(what, f"{own:.1f} ms, {theirs:.1f} ms", theirs / own, "×")

    def _written(self, lines: Sequence[bytes]) -> Path:
        (file := self.work / f"pairs-{len(lines)}.jsonl").write_bytes(b"\n".join(lines))
        return file

    def _predict(self, code: Path, pairs: Path, model: str) -> Command:
        return self._verify(code, "-i", pairs, "-o", self.work / f"answers-{code.name}", "--model", model)

    def _verify(self, code: Path, *arguments: object) -> Command:
        return self._command(code, "pan_verify", *arguments)

    def _command(self, code: Path, *arguments: object) -> Command:
        """With bytecode, as after `pip install`. Without it the time of imports would swamp the rest."""
        unset = "PYTHONDONTWRITEBYTECODE", "PAN_MODEL"
        environment = {name: value for name, value in os.environ.items() if name not in unset}
        environment["PYTHONPYCACHEPREFIX"] = str(self.work / "bytecode")
        environment["PYTHONPATH"] = os.pathsep.join(str(code / name) for name in ("common", "verify"))
        return Command(arguments, environment, code)

    def _costs(self, commands: Sequence[Command]) -> list[Cost]:
        """Ours comes first. It alone has several processes."""
        ours, *others = side_by_side(commands, self.rounds)
        return [ours._replace(gigabytes=joint_gigabytes(commands[0])), *others]


def pairs_of_new_texts(lines: Sequence[bytes]) -> Iterator[bytes]:
    seen = set[str]()
    for line in lines:
        if seen.isdisjoint(pair := json.loads(line)["pair"]):
            seen.update(pair)
            yield line


def _speed(what: str, ours: Cost, theirs: Cost, target: float) -> Row:
    measured = f"{ours}; {theirs}; {theirs.cpu_seconds / ours.cpu_seconds:.2f}× in CPU time"
    return Row(what, measured, theirs.seconds / ours.seconds, "×", at_least=target)


def _unpacked(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = folder.with_suffix(".tar")
    if subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT).returncode:
        raise UsageError(f"This checkout lacks commit {commit}. If it is shallow: git fetch --unshallow")
    subprocess.run(["tar", "-xf", archive], cwd=folder, check=True)
    return folder
