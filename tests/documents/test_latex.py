"""LaTeX, as it is printed."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay, read
from pan_common.io.errors import PanError

ONE, TWO = essay("formal-walking")[:2]


def document_with(body, preamble=""):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\nOld notes."
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("whole", [True, False], ids=["with a preamble", "a chapter"])
@pytest.mark.parametrize(
    "between",
    [
        " \t",
        r"\par",
        "\n\\section*[Short]{Why walk?}\\label{a_b}\n\\noindent",
        "\n% Ask {them.\n%\\end{document}\n",
        "\n\\begin{figure*}[t]\\includegraphics{a_b}\\caption{A lane, at dawn.}\\end{figure*}\n",
        "\n\\begin{tabular}{>{$}c<{$}}\\begin{tabular}{c}It rains.\\end{tabular} & It pours.\\end{tabular}\n",
        "\n\\begin{lstlisting}\nif (a) { $b % c.\n\\end{lstlisting}\n",
        "\n\\[ a = b. \\] $$ c = d. $$ \\begin{align*} e &= \\text{the rest.} \\end{align*}\n",
        "\n\\iffalse\nAn old draft.\n\\fi\n",
        "\n\\begin{thebibliography}{9}\\bibitem{a} Lane wrote it.\\end{thebibliography}\n",
        "\n\\newpage\\vspace*{2cm}\\addcontentsline{toc}{chapter}{Why walk?}\\pagestyle{empty}\\maketitle\n",
    ],
    ids=range(11),
)
def test_only_the_prose_is_read(tmp_path, between, whole, newline):
    body = f"{textwrap.fill(ONE)}\n{between}\n{textwrap.fill(TWO)}"
    (tmp_path / "a.tex").write_text(document_with(body) if whole else body, "utf-8", newline=newline)
    assert read(tmp_path / "a.tex").paragraphs == [ONE, TWO]


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (r"na\"{\i}ve \'etudes in Stra\ss e and \c{c}a", "naïve études in Straße and ça"),
        (r"``far''---or `near'--\enquote{so}\dots", "“far”—or ‘near'–“so”…"),
        (r"5\% of \$3 \& \#4 in \LaTeX{} by Dr.\ Lane", "5% of $3 & #4 in LaTeX by Dr. Lane"),
        (r"{\em far} \textsf{and} \texttt{\mbox{wide}} \textcolor{red}{now}", "far and wide now"),
        (r"far~\citep[see][p.~3]{a,b} (\cite{c}), and\index{and} wide \parencite{d}", "far, and wide"),
        ("far\\footnote{Or \\emph{not}.\n\nWho knows?} and wide", "far and wide"),
        ("far and wi% not this\n   de", "far and wide"),
        ("far\n% not this\nand wide", "far and wide"),
        ("at\n\\begin{equation}v = 3\\end{equation}\nwith $n$ dogs", "at with n dogs"),
        (
            r"to \href{http://a.example/%20#b}{the lane} or \url{a.example/~b_%20}",
            "to the lane or a.example/~b_%20",
        ),
        (r"with \verb|$a%{| in hand", "with $a%{ in hand"),
        (r"far \kern 2pt and \hskip-.5em with $a \le b$", "far and with a ≤ b"),
        ("far" + ", isn't it? Well-nigh! So far" * 99, "far" + ", isn't it? Well-nigh! So far" * 99),
        (r"[far] and \unknown{wide}", "[far] and wide"),
    ],
    ids=lambda text: text[:20],
)
def test_a_sentence_as_it_is_printed(tmp_path, typed, printed):
    assert read(tmp_path / "a.tex", f"We walked {typed}.").paragraphs == [f"We walked {printed}."]


def test_a_files_own_commands(tmp_path):
    preamble = r"""
        \newcommand{\home}{Long Lane\xspace} \def\dog{Rex} \newcommand*\self[1]{}
        \newcommand{\pace}[2][slowly]{\emph{#1} #2} \newcommand{\aside}[1]{\footnote{#1}}
        \newcommand{\be}{\begin{equation}} \newcommand{\ee}{\end{equation}} \def\again{\again}
        \renewcommand{\footnote}[1]{(#1)} \newenvironment{inset}{\begin{quote}}{\end{quote}}"""
    body = r"We left \home with \dog{} \pace{at first}\self{Check.}, "
    body += r"\be a \ee then \pace[fast]{\dog}.\aside{No.}\again"
    document = read(tmp_path / "a.tex", document_with(body, preamble))
    assert document.paragraphs == ["We left Long Lane with Rex slowly at first, then fast Rex."]
    assert document.left_out.characters == {"notes": 3, "code": 1}


def test_lists_quotations_and_verse(tmp_path):
    body = rf"""{ONE}\begin{{itemize}}[nosep]\item Take boots. \item[Then] go.\end{{itemize}}
        \begin{{quote}}So they say.\end{{quote}}{TWO}
        \begin{{verse}}The lane goes down\\
        To where it bends\\[2pt]\end{{verse}}"""
    document = read(tmp_path / "a.tex", body)
    assert document.paragraphs[1:] == [
        "Take boots.",
        "Then go.",
        "So they say.",
        TWO,
        "The lane goes down",
        "To where it bends",
    ]
    assert document.asides[3] == "quotation"


@pytest.mark.parametrize("saved_as", ["latin-1", "utf-8"])
def test_german_in_a_declared_encoding(tmp_path, saved_as):
    preamble = "\\usepackage[latin1]{inputenc}\n\\usepackage[ngerman]{babel}"
    (tmp_path / "a.tex").write_bytes(
        document_with('Er rief "`sch"on"\' über die Stra"se.', preamble).encode(saved_as)
    )
    assert read(tmp_path / "a.tex").paragraphs == ["Er rief „schön“ über die Straße."]


def test_other_files_are_named_and_not_read(tmp_path):
    (tmp_path / "private.tex").write_text("Private words.")
    body = f"We walked.\\input{{{tmp_path}/private}}\\include{{private}}\\input private\n%\\input{{old}}"
    document = read(tmp_path / "a.tex", document_with(body, r"\input{settings}"))
    assert document.paragraphs == ["We walked."]
    assert document.left_out.unread == [r"3 files named by \input or \include"]


DOUBLING = "".join(rf"\def\{'a' * n}{{\{'a' * (n + 1)}\{'a' * (n + 1)}}}" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"We walked.\\footnote{{Never closed. {ONE}", "Never closed."),
        (document_with(f"It cost $5 at most. {ONE}"), "$5 at most."),
        (f"\\begin{{figure}}{ONE}", r"\begin{figure}"),
        (f"{ONE} Too many}} braces.", "} braces."),
        ("{" * 3000 + "A walk." + "}" * 3000, "nested past the limit"),
        (DOUBLING + rf"\def\{'a' * 40}{{{ONE * 99}}}\a", "past the limit"),
    ],
    ids=range(6),
)
def test_a_fault_is_shown_and_costs_no_text(tmp_path, text, cause):
    with pytest.raises(PanError, match=re.escape(cause)):
        read(tmp_path / "a.tex", text)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    forms=st.lists(st.sampled_from(["{%s}", r"\emph{%s}", r"%s\footnote{A note.}", r"%s~\cite{a}", "%s\n"]))
)
def test_markup_around_any_word_changes_none(forms, tmp_path_factory):
    words = ONE.split()
    typed = [form % word for form, word in zip(forms, words, strict=False)] + words[len(forms) :]
    assert read(tmp_path_factory.getbasetemp() / "a.tex", " ".join(typed)).paragraphs == [ONE]


@pytest.mark.parametrize(
    "command",
    [
        r"\cites{a}{b}",
        r"\parencites[3]{a}[see][4]{b}",
        r"~\citenum{a}",
        r"\footcitetext{a}",
        r"\selectlanguage{english}",
    ],
)
def test_no_key_of_any_packages_citation_is_read(tmp_path, command):
    assert read(tmp_path / "a.tex", f"{ONE[:-1]}{command}.").paragraphs == [ONE]
