"""The questions that the page asks, from questions.toml."""

from pathlib import Path

import msgspec

_HOME = Path(__file__).parent
EXAMPLES = _HOME / "examples" if (_HOME / "examples").is_dir() else _HOME.parents[1] / "examples"
"""The wheel holds those that are used, and a checkout has them at its top."""


class Box(msgspec.Struct):
    """A place to drop texts on, which becomes one folder and one argument of the command."""

    folder: str
    title: str
    hint: str
    flag: str = ""
    needs_writers: bool = False
    fewest: int = 1
    most: int | None = None
    example: dict[str, str] = {}
    """Paths in EXAMPLES, by the names under which they are dropped. A folder stands for its files."""

    @property
    def example_files(self) -> list[tuple[str, str]]:
        return [
            ((name / file.relative_to(EXAMPLES / source)).as_posix(), file.relative_to(EXAMPLES).as_posix())
            for name, source in self.example.items()
            for file in sorted((EXAMPLES / source).rglob("*.txt")) or [EXAMPLES / source]
        ]


class Question(msgspec.Struct):
    title: str
    summary: str
    boxes: list[Box]
    options: list[str]
    program: str = "pan-verify"
    has_table: bool = True
    takes_reference: bool = False


class Option(msgspec.Struct):
    label: str
    is_number: bool = False


class _File(msgspec.Struct):
    questions: dict[str, Question]
    options: dict[str, Option]
    reference: Box


_file = msgspec.toml.decode((_HOME / "questions.toml").read_bytes(), type=_File)
for _question in _file.questions.values():
    _question.boxes += [_file.reference] * _question.takes_reference
QUESTIONS, OPTIONS = _file.questions, _file.options
