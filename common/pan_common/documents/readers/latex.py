"""LaTeX, as it is printed. pylatexenc parses it and knows its symbols. No other file is read."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from pan_common.documents.document import LeftOut, Omission
from pan_common.documents.lines import Line, Paragraph, Role, lines_of
from pan_common.documents.readers.latex_commands import (
    COMMANDS,
    ENVIRONMENT_ARGUMENTS,
    LEFT_OUT_ENVIRONMENTS,
    SYMBOLS,
    Use,
)
from pan_common.documents.readers.latex_definitions import Expander
from pan_common.documents.readers.source import Source
from pan_common.documents.readers.text import decoded
from pan_common.io import limits
from pan_common.io.display import counted
from pan_common.io.errors import UsageError

_INPUT_ENCODING = re.compile(rb"(?m)^[ \t]*\\usepackage\[(\w+)\]\{inputenc\}")
_ENCODINGS = {"ansinew": "cp1252", "applemac": "mac_roman", "latin1": "cp1252"}
# What pylatexenc would misread: text in which % and other signs mean nothing, and arguments without braces.
_LITERAL = re.compile(
    r"\\(?:url|path|nolinkurl)\{(?P<address>[^{}\n]*)\}|(?P<link>\\href\{[^{}\n]*\})"
    r"|\\(?:verb\*?|lstinline)(?P<edge>[^\w\s{[])(?P<code>.{0,500}?)(?P=edge)"
    r"|(?P<length>\\(?:[vh]skip|kern|parindent|parskip|baselineskip)[ =]{0,3}-?[\d.]{1,9} ?[a-z]{2}\b)"
    r"|\\input +(?P<file>[\w./-]+)|\\.|(?P<comment>%.*)"
)
# Packages have dozens of commands for one. Those that end in "cites" take any number of works.
_WORKS = r"(?:\s?\[[^][]{0,300}+\]){0,2}\s?\{[^{}]*+\}"
_CITATION = re.compile(
    rf"\\(?:[a-zA-Z]{{0,9}}[cC]ites\b(?:{_WORKS})+|[a-zA-Z]{{0,9}}[cC]ite[a-zA-Z]*+\*?{_WORKS})"
)
_SWITCHED_OFF = re.compile(r"(?s)\\iffalse\b(.*?)(\\fi\b|\\else\b|\Z)")
_BOUNDARY = re.compile(r"\\(begin|end) *\{(\w+)\*?\}")
_GERMAN = re.compile(r"\\(usepackage|documentclass)[^\\]{0,200}(german|austrian)")
_GERMAN_SHORTHANDS = dict(zip("aouAOUsz`'<>=~-|\"", [*"äöüÄÖÜßß„“«»--", "", "", ""], strict=True))
_PLAIN = re.compile(r"(?:[^\\{}[\]$%&~`'!?-]++|'(?!')|-(?!-)|[`!?](?!`))++")

# Marks that no text holds: the end of a paragraph, its role, and the place of what was taken out.
_END, _GAP = "\ufdd0", "\ufdd1"
_ROLES = {chr(0xFDE0 + number): role for number, role in enumerate(Role)}
_MARK_OF = {role: mark for mark, role in _ROLES.items()}
_MARKS = re.compile("[\ufdd0-\ufdef]")
_EMPTIED = re.compile(r" ?[(\[] ?\ufdd1[ \ufdd1,;]*[)\]]| ?\ufdd1(?!\w)")


def read(source: Source) -> list[Line]:
    text = _decoded(source)
    source.check_marks(_marks_in(text))
    text = Expander(source, COMMANDS).expanded(_LITERAL.sub(_without_special_signs, text))
    source.check_marks(_marks_in(text))
    text = _without_environments(text, source.left_out).partition(r"\end{document}")[0]
    preamble, _, body = text.rpartition(r"\begin{document}")
    for switched_off in _SWITCHED_OFF.finditer(body):
        source.left_out.add(Omission.HIDDEN, switched_off[1])
    body = _CITATION.sub(r"\\ref{}", _SWITCHED_OFF.sub("", body))
    if _GERMAN.search(preamble):
        body = re.sub(r'\\.|"(.)', lambda found: _GERMAN_SHORTHANDS.get(found[1], found[0]), body)
    printer = _Printer(source.left_out)
    try:
        printed = printer.nodelist_to_text(_Parser(body).get_latex_nodes()[0])
    except latexwalker.LatexWalkerParseError as error:
        _, place, *_ = error.open_contexts[0] if error.open_contexts else ("", error.pos or 0)
        near = " ".join(body[place : place + 60].split())
        raise UsageError(f"{source.path} has a fault in its LaTeX, at “{near}”: {error.msg}") from error
    except RecursionError as error:
        raise UsageError(f"{source.path}: its parts are nested past the limit of its parser") from error
    if printer.other_files:
        source.left_out.unread.append(f"{counted(printer.other_files, 'file')} named by \\input or \\include")
    return lines_of(_paragraphs(printed), 1)


def _decoded(source: Source) -> str:
    content = source.content(limits.MAX_TEXT_BYTES)
    # Editors convert a file to UTF-8 and leave this line, so it only takes the place of --encoding.
    if (declared := _INPUT_ENCODING.search(content)) and not declared[1].startswith(b"utf"):
        with suppress(LookupError):
            name = declared[1].decode()
            source = replace(source, encoding=codecs.lookup(_ENCODINGS.get(name, name)).name)
    return "\n".join(map(str.strip, decoded(source).splitlines())) + "\n"


def _marks_in(text: str) -> int:
    return sum(map(text.count, [*"\\{[]$%&~`", "''", "--"]))


def _without_special_signs(found: re.Match[str]) -> str:
    if literal := found["address"] or found["code"]:
        escaped = re.sub(r"[\\{}$%&#_]", r"\\\g<0>", literal.replace(r"\%", "%"))
        return "{" + escaped.replace("\\\\", r"\textbackslash{}").replace("~", r"\textasciitilde{}") + "}"
    if found["file"]:
        return r"\input{}"
    return "%" if found["comment"] else "" if found["link"] or found["length"] else found[0]


def _without_environments(text: str, left_out: LeftOut) -> str:
    """Before parsing, since listings, drawings and tables have rules of their own."""
    kept, position, opened, depth = [], 0, None, 0
    for found in _BOUNDARY.finditer(text):
        if not opened and found[1] == "begin" and found[2] in LEFT_OUT_ENVIRONMENTS:
            opened = found
        if opened and found[2] == opened[2]:
            depth += 1 if found[1] == "begin" else -1
            if not depth:
                inside = re.sub(r"\\[a-zA-Z]+|[{}&\\%]", "", text[opened.end() : found.start()])
                left_out.add(LEFT_OUT_ENVIRONMENTS[found[2]], inside)
                kept.append(text[position : opened.start()] + "{}")
                position, opened = found.end(), None
    return "".join(kept) + text[position:]


class _Parser(latexwalker.LatexWalker):
    """Strict, since a brace or a dollar sign that is never closed would take the rest of the text with it."""

    def __init__(self, text: str) -> None:
        context = latexwalker.get_default_latex_context_db().filter_context(
            exclude_categories=["latex-ethuebung"]
        )
        context.add_context_category(
            "prose",
            [MacroSpec(name, arguments) for name, (arguments, _) in COMMANDS.items()],
            [EnvironmentSpec(name, arguments) for name, arguments in ENVIRONMENT_ARGUMENTS.items()],
            prepend=True,
        )
        super().__init__(text, context, tolerant_parsing=False)

    def get_token(self, pos: int, *arguments: Any, environments: bool = True, **options: Any) -> Any:
        """A run of plain text at once: letter by letter, the time grows with the square of its length."""
        token = super().get_token(pos, *arguments, environments=environments, **options)
        is_running_text = environments and token.tok == "char"  # and not a command's argument
        if is_running_text and (plain := _PLAIN.match(self.s, token.pos)):
            token.arg, token.len = plain[0], len(plain[0])
        return token


class _Printer(LatexNodes2Text):
    def __init__(self, left_out: LeftOut) -> None:
        super().__init__(strict_latex_spaces=True)
        self.left_out, self.other_files = left_out, 0

    def nodelist_to_text(self, nodelist: Iterable[Any]) -> str:
        return "".join(map(self.node_to_text, nodelist))

    def chars_node_to_text(self, node: Any, textcol: int = 0) -> str:
        return str(node.chars).replace("\n\n", _END).replace("\n", " ").replace("`", "‘")

    def math_node_to_text(self, node: Any) -> str:
        if node.displaytype == "inline":
            return str(super().math_node_to_text(node))
        self.left_out.add(Omission.CODE, node.latex_verbatim())
        return " "

    def environment_node_to_text(self, node: Any) -> str:
        name, text = node.environmentname, self.nodelist_to_text(node.nodelist)
        if node.parsing_state.in_math_mode or name in ("otherlanguage", "math"):
            return text
        if name in ("quote", "quotation", "displayquote"):
            return _in_role(Role.QUOTATION, text)
        return _in_role(
            Role.LIST_ITEM if name in ("itemize", "enumerate", "description") else Role.TEXT, text
        )

    def macro_node_to_text(self, node: Any) -> str:
        name = node.macroname
        if name in SYMBOLS:
            return SYMBOLS[name]
        if name == "par":
            return _END
        if name not in COMMANDS:
            try:
                space = node.macro_post_space * node.parsing_state.in_math_mode  # as in "a \le b"
                return str(super().macro_node_to_text(node) + space)
            except (AttributeError, IndexError, TypeError):  # it knows how to print more than it can parse
                return ""
        use = COMMANDS[name][1]
        if use is Use.OTHER_FILE:
            self.other_files += 1
        if use in (Use.NOTHING, Use.REFERENCE, Use.OTHER_FILE):
            return {Use.NOTHING: "", Use.REFERENCE: _GAP, Use.OTHER_FILE: _END}[use]
        last = node.nodeargd.argnlist[-1] if node.nodeargd else None
        text = self.node_to_text(last)
        if isinstance(use, Omission):
            self.left_out.add(use, _MARKS.sub(" ", text))
            return _GAP
        if isinstance(use, Role):
            return _in_role(use, text)
        return {Use.QUOTED: f"“{text}”", Use.ITEM: f"{_END}{text} "}.get(use, text)


def _in_role(role: Role, text: str) -> str:
    mark = "" if role is Role.TEXT else _MARK_OF[role]
    return "".join(f"{_END}{paragraph}{mark}" for paragraph in text.split(_END)) + _END


def _paragraphs(printed: str) -> Iterator[Paragraph]:
    for piece in printed.split(_END):
        role = next((role for mark, role in _ROLES.items() if mark in piece), Role.TEXT)
        text = _MARKS.sub("", _EMPTIED.sub("", re.sub(r"[^\S\n]+", " ", piece)))
        if text.strip():
            yield Paragraph("\n".join(line.strip() for line in text.strip().split("\n")), role)
