"""What is kept of each of many inspections: none of its text but a heading."""

from dataclasses import dataclass

from pan_common.io.display import counted
from pan_style.inspection.stretches import Inspection, Stretch


@dataclass(frozen=True, slots=True)
class Summary:
    file: str
    suspicion: float
    answer: str
    unit: str
    stretches: list[Stretch]
    limits: list[str]
    """Their keys."""

    @classmethod
    def of(cls, file: str, inspection: Inspection) -> "Summary":
        if inspection.cannot_tell:
            answer = "Cannot tell"
        elif inspection.authors == 1:
            answer = "One author" if inspection.would_show_a_second_author else "No change found"
        else:
            answer = f"{inspection.authors} authors"
        limits = [key for key in inspection.limits if key != "no_clearance"]  # said once, for all
        return cls(file, inspection.answer.suspicion, answer, inspection.unit, inspection.stretches, limits)

    @property
    def notes(self) -> str:
        limits = f"limits: {', '.join(self.limits)}" if self.limits else ""
        names = ", ".join(dict.fromkeys(str(stretch.naming) for stretch in self.stretches if stretch.naming))
        size = counted(self.stretches[-1].last, self.unit)
        return "; ".join(filter(None, [size, self._changes, names and f"known writers: {names}", limits]))

    @property
    def _changes(self) -> str:
        """How many, and where the first is."""
        if len(self.stretches) == 1:
            return ""
        count, first = len(self.stretches) - 1, self.stretches[1]
        where = ", ".join(filter(None, [f"{self.unit} {first.first}", first.place]))
        return f"{counted(count, 'change')}{', the first' if count > 1 else ''} at {where}"
