"""What both papers' reproductions share: flags, the record of a run, and resuming it."""

import argparse
import hashlib
import json
import logging
import platform
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from pan_common import DISTRIBUTION
from pan_common.artifacts.model_folder import CONFIG, check_model_folder, holds_model
from pan_common.cli.flags import path
from pan_common.cli.program import Command, Program
from pan_common.io.display import printable_lines
from pan_common.io.errors import PanError, UsageError
from pan_common.io.files import check_writable, file_checksum, write_atomically
from pan_common.io.own_output import Form, is_record, is_results
from pan_common.io.records import read_object
from pan_common.io.replacing import check_replaceable
from pan_common.runtime.extras import require_extra
from pan_common.training.cost import Cost

log = logging.getLogger(__name__)

PACKAGES = (DISTRIBUTION, "keras", "keras-nlp", "tensorflow", "openvino", "tokenizers", "numpy")
_RECORD, _RESULTS, _MODEL = "record.json", "results.md", "model"

StepFiles = Mapping[str, tuple[Sequence[str], Form]]
"""By the name of a step other than training: patterns for the files that it writes, and their form."""


class Parser(Program):
    def __init__(self, system: str, recipe: str, source: str, run: Command, files: StepFiles) -> None:
        def run_with_data(arguments: argparse.Namespace) -> int:
            require_extra("keras", "Reproducing a paper")
            if arguments.data is None:
                raise UsageError(f"no corpus was named (--data, or DATA= for make). {source}")
            if not arguments.data.exists():
                raise UsageError(f"{arguments.data} does not exist. {source}")
            if arguments.output.resolve().is_relative_to(arguments.data.resolve()):
                raise UsageError(
                    f"the output {arguments.output} must lie outside the corpus {arguments.data}"
                )
            _check_output(arguments.output, files)
            return run(arguments)

        description = f"Train, predict and evaluate as in the {recipe} paper. Run it again to resume."
        super().__init__(f"pan_{system}.reproduce", description, source, run_with_data)
        add = self.top.add_argument
        add("--data", type=path, metavar="ZIP|DIR", help="the corpus as PAN distributes it")
        add(
            "--recipe",
            default=recipe,
            metavar="NAME|FILE",
            help=f"default: {recipe}; `paper` is as published",
        )
        add("--output", type=path, metavar="DIR", help=f"default: out/reproduce-{system}")
        self.top.set_defaults(output=Path(f"out/reproduce-{system}"))
        add("--encoder", type=path, metavar="DIR", help="a BERT folder to use instead of the recipe's")


def _check_output(output: Path, files: StepFiles) -> None:
    """A user's own corpus or answers may have our form, so without our record nothing there is ours."""
    check_writable(output / _RECORD, is_record)
    check_writable(output / _RESULTS, is_results)
    earlier = _read_record(output / _RECORD)
    if not (earlier and holds_model(output / _MODEL)):
        check_model_folder(output / _MODEL)
    for step, (patterns, form) in files.items():
        if step not in earlier.get("steps", {}):
            for file in sorted(file for pattern in patterns for file in output.glob(pattern)):
                check_replaceable(file, form if earlier else None)


def _read_record(file: Path) -> dict[str, Any]:
    return read_object(file) if file.exists() and file.stat().st_size else {}


class Record:
    """record.json: what a run was given, which of its steps are done, and its figures."""

    def __init__(
        self, arguments: argparse.Namespace, recipe: dict[str, Any], data: dict[str, str], **more: object
    ) -> None:
        self.path = arguments.output / _RECORD
        self._arguments, self._model = arguments, arguments.output / _MODEL
        encoder = arguments.encoder and checksum(
            sorted(p for p in arguments.encoder.glob("*") if p.is_file())
        )
        setup = {"recipe": recipe, "seed": recipe.get("seed"), "data_sha256": data, "encoder_sha256": encoder}
        setup = json.loads(json.dumps(setup | more, default=str))
        self.content: dict[str, Any] = {"recipe_name": arguments.recipe, **setup, "steps": {}}
        earlier = _read_record(self.path)
        changed = [key for key in setup if earlier.get(key) != setup[key]]
        if changed and (earlier.get("steps") or holds_model(self._model)):
            raise UsageError(
                f"{arguments.output} holds a run that differs in {', '.join(changed)}; "
                "name another output folder, or delete that one"
            )
        self.content["steps"] = earlier.get("steps", {})
        self._save()

    def train(self, train: Callable[[str, list[Path], Path, Path | None], object], data: Path) -> Path:
        def work() -> None:
            if not holds_model(self._model):  # it does if a run was killed just after saving
                train(self._arguments.recipe, [data], self._model, self._arguments.encoder)

        self.step("training", self._model / CONFIG, work)
        return self._model

    def step(self, name: str, result: Path, work: Callable[[], object]) -> None:
        """Do the work, unless it is done. Steps after one that is done again are stale."""
        steps = self.content["steps"]
        if name in steps and result.exists():
            log.info(f"{name}: already done")
            return
        while name in steps:
            steps.popitem()
        self._save()
        log.info(f"{name} ...")
        start = time.monotonic()
        if work():
            raise PanError(f"{name} failed for the causes above; run the same command again to resume")
        steps[name] = {"seconds_since_last_start": round(time.monotonic() - start), "versions": _versions()}
        self._save()

    def finish(self, figures: dict[str, Any], rows: Sequence[tuple[str, float, float]], notes: str) -> None:
        self.content["figures"] = figures
        self._save()
        text = f"{table(rows)}\n{notes}\n"
        write_atomically(self.path.with_name(_RESULTS), text, is_results)
        print(printable_lines(text), end="")
        log.info(f"the model, results.md and record.json are in {self.path.parent}")

    def _save(self) -> None:
        write_atomically(self.path, json.dumps(self.content, indent=2) + "\n", is_record)


def checksum(files: Iterable[Path]) -> str:
    """One file's SHA-256 or, for several, that of their SHA-256s in order."""
    digests = [file_checksum(file) for file in files]
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "platform": platform.platform()}
    return versions | {package: metadata.version(package) for package in PACKAGES}


def announce_cost(sizes: dict[str, int], unit: str, cost: Cost) -> None:
    training, answering = map(duration, cost)
    log.info(
        f"on two CPU cores, training on {sizes['train']:,} {unit} takes roughly {training}, and "
        f"answering {sizes['validation']:,} roughly {answering}. "
        "Stop at any time; the same command resumes"
    )


def duration(seconds: float) -> str:
    if seconds < 90:
        return "a minute"
    if seconds < 2 * 3600:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:.0f} hours" if seconds < 2 * 86400 else f"{seconds / 86400:,.0f} days"


def table(rows: Sequence[tuple[str, float, float]]) -> str:
    """Markdown that also reads well in a terminal."""
    width = max(len("Measure"), *(len(name) for name, _, _ in rows))
    lines = [f"| {'Measure':<{width}} |   Ours |  Paper |", f"| {'-' * width} | -----: | -----: |"]
    lines += [f"| {name:<{width}} | {ours:.4f} | {paper:.4f} |" for name, ours, paper in rows]
    return "\n".join(lines) + "\n"
