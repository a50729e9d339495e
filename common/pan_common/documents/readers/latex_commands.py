"""What LaTeX's usual commands and environments print, where pylatexenc does not know or prints a token."""

from enum import Enum, auto

from pan_common.documents.document import Omission
from pan_common.documents.lines import Role


class Use(Enum):
    """What becomes of a command's last argument."""

    TEXT = auto()
    QUOTED = auto()
    ITEM = auto()
    NOTHING = auto()
    REFERENCE = auto()
    OTHER_FILE = auto()


# Arguments are given as pylatexenc takes them: a star, an optional one, a required one.
_COMMANDS: list[tuple[str, Use | Role | Omission, str]] = [
    ("*[{", Role.HEADING, "part chapter section subsection subsubsection paragraph subparagraph"),
    ("*[{", Role.HEADING, "addpart addchap addsec"),
    ("[{", Role.HEADING, "title subtitle poemtitle"),
    ("[{", Omission.BOILERPLATE, "author date address affiliation institute email keywords signature"),
    ("*[{", Omission.NOTES, "footnote footnotetext endnote sidenote marginpar marginnote thanks todo"),
    ("*[{", Omission.NOTES, "caption"),
    ("*{[{", Omission.NOTES, "captionof"),
    ("{", Use.TEXT, "emph textbf textit textsc textsf texttt textup textmd textnormal mbox fbox underline"),
    ("{", Use.TEXT, "textsuperscript textsubscript MakeUppercase MakeLowercase"),
    ("[{{", Use.TEXT, "foreignlanguage textcolor"),
    ("[[[{{", Use.TEXT, "parbox"),
    ("[[{", Use.TEXT, "makebox framebox hyperref"),
    ("{{", Use.TEXT, "hyperlink hypertarget scalebox"),
    ("*[[{", Use.QUOTED, "enquote textquote"),
    ("[[{", Role.QUOTATION, "blockquote"),
    ("{", Role.QUOTATION, "epigraph"),
    ("[", Use.ITEM, "item"),
    ("{", Use.OTHER_FILE, "input include subfile"),
    ("*{{", Use.OTHER_FILE, "import subimport"),
    ("*[[{", Use.REFERENCE, "cite citep citet ref eqref pageref autoref nameref vref cref Cref"),
    ("[", Use.REFERENCE, "footnotemark"),
    ("", Use.NOTHING, "maketitle today"),
    ("[", Use.NOTHING, "printbibliography pagebreak nopagebreak nolinebreak"),
    (
        "*[{",
        Use.NOTHING,
        "label selectlanguage index glossary bibliography bibliographystyle addbibresource includegraphics "
        "includepdf lstinputlisting pagestyle thispagestyle pagenumbering markright linespread setstretch "
        "geometry enlargethispage phantom stepcounter graphicspath lstset captionsetup includeonly",
    ),
    ("[{{", Use.NOTHING, "addtocounter addtolength addtocontents markboth fontsize rule"),
    ("{{{", Use.NOTHING, "addcontentsline"),
]
COMMANDS = {name: (arguments, use) for arguments, use, names in _COMMANDS for name in names.split()}

SYMBOLS = {
    **{name: name for name in ("LaTeX", "TeX", "BibTeX")},
    **dict.fromkeys(("\n", "hfill", "space", "enspace", "thinspace", "linebreak", "vspace", "hspace"), " "),
    **dict.fromkeys(("dots", "textellipsis"), "…"),
    "newline": "\n",
    "slash": "/",
    "glqq": "„",
    "grqq": "“",
    "glq": "‚",
    "grq": "‘",
    "flqq": "«",
    "frqq": "»",
    "og": "« ",
    "fg": " »",
    "pounds": "£",
    "euro": "€",
    "S": "§",
    "P": "¶",
}

LEFT_OUT_ENVIRONMENTS = {
    name: reason
    for reason, names in {
        Omission.CODE: "equation align alignat flalign gather multline eqnarray displaymath dmath "
        "IEEEeqnarray verbatim Verbatim lstlisting minted alltt algorithm algorithmic listing tikzpicture",
        Omission.NOTES: "figure wrapfigure sidewaysfigure marginfigure",
        Omission.TABLES: "table wraptable sidewaystable tabular tabularx tabulary longtable tabbing",
        Omission.REFERENCES: "thebibliography",
        Omission.BOILERPLATE: "titlepage keywords keyword IEEEkeywords CCSXML filecontents",
        Omission.HIDDEN: "comment",
    }.items()
    for name in names.split()
}
ENVIRONMENT_ARGUMENTS = {
    "minipage": "[[[{",
    "list": "{{",
    **dict.fromkeys(("multicols", "spacing", "otherlanguage", "otherlanguage*", "letter"), "{"),
    **dict.fromkeys(("verse", "displayquote", "example"), "["),
}
