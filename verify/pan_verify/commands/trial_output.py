"""How validate and screen hand over their answers."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from pan_common.documents.collection import TextCollection
from pan_common.io.run_record import record_as_json
from pan_verify.commands.choices import Outputs

if TYPE_CHECKING:
    from pan_common.reports.figures import Figure

Result = TypeVar("Result", contravariant=True)


class Report(Protocol[Result]):
    """A module of `pan_verify.reports`."""

    def as_csv(self, found: Result) -> Iterable[str]: ...
    def write_report(self, path: Path, found: Result, model_name: str) -> None: ...
    def figures_of(self, found: Result) -> Mapping[str, "Figure"]: ...


def hand_over(
    found: Result,
    load_report: Callable[[], Report[Result]],
    as_json: Callable[[Result], dict[str, object]],
    as_lines: Callable[[Result], Iterable[str]],
    read: TextCollection,
    model: str,
    outputs: Outputs,
) -> None:
    try:
        if outputs.has_files:
            report = load_report()  # with it comes the template engine
            outputs.write(
                lambda: report.as_csv(found),
                lambda page: report.write_report(page, found, model),
                lambda: report.figures_of(found),
            )
    finally:  # a full disk must not cost the answer, nor `| head` the files
        rest = {"unreadable": read.unreadable_as_json, "model": model, "record": record_as_json()}
        print(json.dumps(as_json(found) | rest) if outputs.json else "\n".join(as_lines(found)))
