"""Writes a report: one HTML file that needs nothing else and runs nothing."""

from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pan_common.io.display import percent, printable, probability, rate
from pan_common.io.errors import UsageError
from pan_common.io.files import write_atomically
from pan_common.io.own_output import is_report, sealed
from pan_common.io.run_record import current_record


def check_report_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise UsageError(f"--report needs a file name that ends in .html, not {path}")


def write_page(path: Path, package: str, template: str, /, **context: object) -> None:
    check_report_path(path)
    write_atomically(path, sealed(rendered(package, template, **context, record=current_record())), is_report)


def rendered(package: str, template: str, /, **context: object) -> str:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("pan_common.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=percent, probability=probability, rate=rate, thousands="{:,}".format)
    return templates.get_template(template).render(context)


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
