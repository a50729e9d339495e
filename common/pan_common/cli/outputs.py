"""Checks the files that a command is to write, before its slow work."""

import os
from collections.abc import Iterable
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.files import check_writable, write_atomically
from pan_common.io.own_output import is_report, is_table


def check_outputs(table: Path | None, report: Path | None) -> None:
    """For --csv and --report."""
    if report:
        from pan_common.reports.page import check_report_path

        check_report_path(report)
        check_writable(report, is_report)
    if table:
        check_writable(table, is_table)
    if table and report and os.path.realpath(table) == os.path.realpath(report):
        raise UsageError(f"--csv and --report both name {report}")


def write_table(path: Path, rows: Iterable[str]) -> None:
    write_atomically(path, rows, is_table)
