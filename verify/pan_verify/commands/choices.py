"""The flags that the commands on people's own documents share: the model, and the outputs."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pan_common.cli.outputs import check_outputs, write_table

if TYPE_CHECKING:  # imported late, so that a refusal does not wait for SciPy
    from pan_common.documents.corpora.options import ReadingOptions
    from pan_common.embedding.reference import Reference
    from pan_common.reports.figures import Figure
    from pan_verify.verifier import Verifier


class ModelChoice(NamedTuple):
    name: str | None
    runtime: str
    words_only: bool

    def load(self) -> "Verifier":
        from pan_verify.verifier import Verifier

        return Verifier.load(*self)


class Outputs(NamedTuple):
    json: bool
    table: Path | None
    report: Path | None
    figures: Path | None

    def check(self, figure_names: Iterable[str]) -> None:
        check_outputs(self.table, self.report, self.figures, figure_names)

    def write(
        self,
        table: Callable[[], Iterable[str]],
        report: Callable[[Path], None],
        figures: Callable[[], Mapping[str, "Figure"]],
    ) -> None:
        """Each is made only if it was asked for."""
        from pan_common.reports.figures import write_figures

        if self.table:
            write_table(self.table, table())
        if self.report:
            report(self.report)
        if self.figures:
            write_figures(self.figures, figures())

    @property
    def has_files(self) -> bool:
        return bool(self.table or self.report or self.figures)


def reference_in(folder: Path | None, reading: "ReadingOptions") -> "Reference | None":
    from pan_common.cli.reference import read_reference
    from pan_verify.data.cleaning import clean

    return read_reference(folder, reading, clean)
