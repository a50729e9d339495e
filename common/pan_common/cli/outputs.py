"""Checks the files that a command is to write, before its slow work."""

import os
from collections.abc import Iterable
from pathlib import Path

from pan_common.io.errors import UsageError
from pan_common.io.files import check_writable, write_atomically
from pan_common.io.own_output import is_figure, is_figure_table, is_report, is_table


def check_outputs(
    table: Path | None, report: Path | None, figures: Path | None = None, figure_names: Iterable[str] = ()
) -> None:
    """For --csv, --report and --figures. `figure_names` are all that the command may draw."""
    if report:
        from pan_common.reports.page import check_report_path

        check_report_path(report)
        check_writable(report, is_report)
    if table:
        check_writable(table, is_table)
    if table and report and os.path.realpath(table) == os.path.realpath(report):
        raise UsageError(f"--csv and --report both name {report}")
    if figures:
        _check_figures(figures, figure_names, {os.path.realpath(path) for path in (table, report) if path})


def _check_figures(folder: Path, names: Iterable[str], other_outputs: set[str]) -> None:
    drawn = {
        folder / f"{name}{suffix}": form
        for name in names
        for suffix, form in ((".svg", is_figure), (".csv", is_figure_table))
    }
    for path in (folder, *drawn):
        if os.path.realpath(path) in other_outputs:
            raise UsageError(f"--figures needs {path}, which is named as another output too")
    for path, form in drawn.items():
        check_writable(path, form)


def write_table(path: Path, rows: Iterable[str]) -> None:
    write_atomically(path, rows, is_table)
