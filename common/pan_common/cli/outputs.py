"""Checks the files that a command is to write, before its slow work."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pan_common.documents.own_output import is_own_output
from pan_common.io.errors import UsageError
from pan_common.io.files import check_writable


def check_outputs(table: Path | None, report: Path | None) -> None:
    """For --csv and --report."""
    if report:
        from pan_common.reports.page import check_report_path

        check_report_path(report)
        check_writable(report)
    if table:
        check_writable(table)
        # As in `--csv *.txt`, where the name was forgotten.
        if (
            table.suffix.lower() != ".csv"
            and table.exists()
            and table.stat().st_size
            and not is_own_output(table)
        ):
            raise UsageError(f"--csv would replace {table}. Give it a name that ends in .csv.")
    if table and report and os.path.realpath(table) == os.path.realpath(report):
        raise UsageError(f"--csv and --report both name {report}")


def check_inputs_are_spared(inputs: Iterable[Path], *outputs: Path | None) -> None:
    at_risk = [(path, path.stat()) for path in outputs if path and path.exists() and not is_own_output(path)]
    for source in inputs if at_risk else []:
        with suppress(OSError):  # reading it will name the cause
            for path, status in at_risk:
                if os.path.samestat(source.stat(), status):
                    raise UsageError(
                        f"{path} is among the input files, and would be replaced. Choose another name."
                    )
