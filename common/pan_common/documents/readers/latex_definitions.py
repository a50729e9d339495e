"""Expands the commands that a LaTeX file defines for itself, which pylatexenc does not do."""

import re
from collections.abc import Container
from typing import NamedTuple

from pan_common.documents import sizes
from pan_common.documents.readers.source import Source
from pan_common.io import limits

_COMMAND = re.compile(r"\\(?:([a-zA-Z@]+)|.)")
_BRACE = re.compile(r"\\.|[{}]")
_NAME = re.compile(r"\*?\s*+\{?\s*+\\?([a-zA-Z@*]+)\s*\}?")
_PARAMETERS = re.compile(r"\s*+(?:\[(\d)\]\s*+(?:\[([^][]*)\])?|((?:#\d)*))\s*(?=\{)")
_OPTION = re.compile(r"\s*\[([^][]*)\]")
_ARGUMENT = re.compile(r"(?:\s|%\n)*+(\\[a-zA-Z]+|\\?.)")
_SPACE = re.compile(r"[ \t]*(\n(?!\n)[ \t]*)?")
_DEFINERS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "def")


class _Definition(NamedTuple):
    parameters: int
    default: str | None
    """Of the first parameter, if that is optional."""

    body: str


class Expander:
    def __init__(self, source: Source, built_in: Container[str]) -> None:
        """A new definition of one of `built_in` changes only how it looks, and is passed over."""
        self._source, self._built_in = source, built_in
        self._definitions: dict[str, _Definition] = {}
        self._characters = self._expansions = 0

    def expanded(self, text: str, within: tuple[str, ...] = ()) -> str:
        """Without the definitions. No command is expanded within itself."""
        if len(within) > sizes.MAX_DEPTH:
            raise self._source.too_deep()
        ends, pieces, position = _group_ends(text), [], 0
        while command := _COMMAND.search(text, position):
            pieces.append(text[position : command.start()])
            name, position = command[1], command.end()
            if name in _DEFINERS or name in ("newenvironment", "renewenvironment"):
                position = self._define(text, position, ends, is_command=name in _DEFINERS)
            elif name in self._definitions and name not in within:
                replacement, position = self._call(name, text, position, ends, within)
                pieces.append(replacement)
            else:
                pieces.append(command[0])
        return "".join(pieces) + text[position:]

    def _define(self, text: str, position: int, ends: dict[int, int], is_command: bool) -> int:
        name = _NAME.match(text, position)
        parameters = name and _PARAMETERS.match(text, name.end())
        if not name or not parameters:
            return position
        body, position = _argument(text, parameters.end(), ends)
        if not is_command:
            return _argument(text, position, ends)[1]
        if name[1] not in self._built_in and "@" not in body:  # that would be TeX's programming
            count = int(parameters[1] or 0) or (parameters[3] or "").count("#")
            self._definitions[name[1]] = _Definition(count, parameters[2], body)
        return position

    def _call(
        self, name: str, text: str, position: int, ends: dict[int, int], within: tuple[str, ...]
    ) -> tuple[str, int]:
        count, default, body = self._definitions[name]
        arguments = []
        if default is not None:
            option = _OPTION.match(text, position)
            arguments.append(option[1] if option else default)
            position = option.end() if option else position
        while len(arguments) < count:
            argument, position = _argument(text, position, ends)
            arguments.append(self.expanded(argument, (*within, "")))
        if not count and "\\xspace" not in body and (space := _SPACE.match(text, position)):
            position = space.end()
        values = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        pieces = [values.get(piece, piece) for piece in re.split(r"(?<!\\)(#\d)", body)]
        self._characters, self._expansions = self._characters + sum(map(len, pieces)), self._expansions + 1
        limits.check(self._characters, limits.MAX_TEXT_CHARACTERS, "expanded characters", self._source.path)
        self._source.check_marks(self._expansions)
        replacement = self.expanded("".join(pieces), (*within, name))
        runs_on = re.search(r"\\[a-zA-Z]+\Z", replacement[-40:]) and text[position : position + 1] != "{"
        return replacement + "{}" * bool(runs_on), position  # or a last command would take what follows


def _group_ends(text: str) -> dict[int, int]:
    ends, opened = {}, []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.end()
    return ends


def _argument(text: str, position: int, ends: dict[int, int]) -> tuple[str, int]:
    """A group without its braces, or one character or command; and where it ends."""
    if not (found := _ARGUMENT.match(text, position)):
        return "", position
    if end := ends.get(found.start(1)):
        return text[found.end() : end - 1], end
    return found[1], found.end()
