"""A measured figure beside its target, as a row of Markdown."""

from dataclasses import dataclass

HEADER = "| Measure | Measured | Result | Target | Met |\n| --- | --- | --- | --- | --- |"


@dataclass(frozen=True)
class Row:
    measure: str
    measured: str
    result: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        target, met = "", ""
        if self.at_least is not None:
            target, met = (
                f"≥ {self.at_least:.3g}{self.unit}",
                "yes" if self.result >= self.at_least else "**no**",
            )
        elif self.at_most is not None:
            target, met = (
                f"≤ {self.at_most:.3g}{self.unit}",
                "yes" if self.result <= self.at_most else "**no**",
            )
        result = f"{self.result:.2f}{self.unit}" if self.unit else f"{self.result:.4f}"
        return f"| {self.measure} | {self.measured} | {result} | {target} | {met} |"
