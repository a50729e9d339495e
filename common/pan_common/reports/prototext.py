"""The result file that TIRA reads from an evaluator."""

from collections.abc import Mapping


def prototext(figures: Mapping[str, float | None], opening: str, indent: str) -> str:
    """PAN's two tasks space their blocks differently, and we match each byte for byte."""
    return "".join(
        f'{opening}\n{indent}key: "{key}"\n{indent}value: "{value}"\n}}\n' for key, value in figures.items()
    )
