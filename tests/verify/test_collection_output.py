"""What attribute and group print and write, for given results."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest

from pan_verify.collection_results import Attribution, Candidate, Grouping, LeftOut, Link, SelfTest
from pan_verify.commands import attribute_output, group_output
from pan_verify.commands.attribute_problems import best_guess

SELF_TEST = SelfTest(
    (LeftOut("a/1", 900, "Ann", "Ann", "Ann", None), LeftOut("a/2", 900, "Ann", "Bo", "Bo", "Bo"))
)
SURE = Attribution(
    "letter.txt", (Candidate("Ann", 1.0), Candidate("Bo", 1e-320)), 1e-30, "Ann", 900, self_test=SELF_TEST
)
UNSURE = replace(SURE, candidates=(Candidate("Bo", 0.4), Candidate("Ann", 0.1)), none=0.5, author=None)
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1"]


def rows_of(pieces):
    text = "".join(pieces)
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


def grouping(names):
    ratios = np.full((len(names),) * 2, -1.25, np.float32)
    ratios[0, 1] = ratios[1, 0] = 16
    np.fill_diagonal(ratios, 0)
    groups = ((0, 1), *((place,) for place in range(2, len(names))))
    lengths = (900,) * (len(names) - 1) + (0,)
    return Grouping(tuple(names), groups, (Link(0, 1, 16.0, 1.0),), ratios, np.empty((0, 4)), 1, lengths)


def test_one_text_gets_its_ranking_and_never_certainty():
    printed = "\n".join(attribute_output.as_lines([SURE], False, {}))
    assert printed.splitlines()[:4] == [
        "letter.txt: Attributed to Ann.",
        "  Ann            >0.99",
        "  Bo             <0.01",
        "  None of these  <0.01",
    ]
    assert "of 2 known texts" in printed and "not proof" in printed
    assert "None of these" not in "\n".join(attribute_output.as_lines([SURE], True, {}))


def test_a_thousand_texts_get_a_line_each_and_a_shared_limit_is_said_once():
    texts = [
        replace(
            UNSURE if n % 4 else SURE, name=f"{n}.txt", limits={"kind": "All odd.", "copy": f"Copies k{n}."}
        )
        for n in range(1000)
    ]
    printed = "\n".join(attribute_output.as_lines(texts, False, {"unreadable": "Lost x.pdf."}))
    assert len(printed.splitlines()) < 1025 and "250 of 1,000 texts attributed to Ann." in printed
    assert printed.count("All odd.") == 1 and "  - All odd." in printed and "  - Lost x.pdf." in printed
    assert "  - 0.txt: Copies k0." in printed and "995 other texts" in printed


def test_the_terminal_has_the_answers_of_the_page_and_says_where_delta_differs():
    differs = replace(UNSURE, delta_choice="Ann", limits={"delta_differs": "Take care."})
    texts = [replace(SURE, delta_choice="Ann"), differs, replace(UNSURE, none=0.3)]
    _, sure, none, unsure, *_ = attribute_output.as_lines(texts, False, {})
    assert "None of these" in none and "Cannot tell" in unsure
    assert sure.endswith(" Ann") and none.endswith(" Ann (differs)")
    assert "differs: it puts Ann first" in " ".join(
        " ".join(attribute_output.as_lines([differs], False, {})).split()
    )


def test_the_json_of_attributions(capsys):
    attribute_output.print_json([SURE, replace(UNSURE, limits={"a": "A."})], {"b": "B."}, [], "fast")
    answer = json.loads(capsys.readouterr().out)
    assert answer["texts"][1] == {
        "file": "letter.txt",
        "candidates": [{"author": "Bo", "probability": 0.4}, {"author": "Ann", "probability": 0.1}],
        "none": 0.5,
        "author": None,
        "delta_choice": None,
        "limits": {"a": "A.", "b": "B."},
    }
    counts = {"first_choices_right": 1, "named_rightly": 1, "named_wrongly": 1, "named_if_absent": 1}
    assert answer["self_test"] == {"texts": 2, **counts} and answer["model"] == "fast"


def test_json_is_ascii_whatever_the_names(capsys):
    name = "Zo\xeb \udce9"  # as Python spells a byte that is no UTF-8
    attribute_output.print_json(
        [replace(SURE, name=name, candidates=(Candidate(name, 0.9),))], {}, [], "fast"
    )
    (text,) = json.loads(capsys.readouterr().out.encode("ascii"))["texts"]
    assert text["file"] == text["candidates"][0]["author"] == name


def test_the_table_has_a_column_for_each_candidate():
    assert rows_of(attribute_output.as_csv([SURE, UNSURE], ["Ann", "Bo"], {"b": "B."})) == [
        ["file", "author", "none", "Ann", "Bo", "limits"],
        ["letter.txt", "Ann", "1e-30", "0.999999", "1e-99", "B."],
        ["letter.txt", "", "0.5", "0.1", "0.4", "B."],
    ]


@pytest.mark.parametrize("name", FORMULAS)
def test_a_name_like_a_formula_stays_text(name):
    text = replace(SURE, name=name, author=name, candidates=(Candidate(name, 0.95),), limits={"a": name})
    header, row = rows_of(attribute_output.as_csv([text], [name], {}))
    assert header[3] == row[0] == row[1] == row[4] == f"'{name}"


def test_the_matrix_has_names_on_both_edges_and_negative_numbers_stay_numbers():
    names = ['Zoë, "Ω";\n.txt', *FORMULAS]
    header, *rows = rows_of(group_output.as_csv(grouping(names)))
    assert header[1:] == [row[0] for row in rows] == [names[0], *(f"'{name}" for name in FORMULAS)]
    assert rows[0][1:4] == ["0", "16", "-1.25"]


def test_a_grouping_in_words_and_as_json():
    found = grouping(["a", "b\x1b[2J", "c", "d"])
    printed = "\n".join(group_output.as_lines(found, {"unreadable": "Lost x.pdf."}))
    assert "Group 1, 2 texts:\n  a\n  b\ufffd[2J\n\nOn their own:\n  c\n\nNot judged:\n  d" in printed
    assert all(words in printed for words in ("of 6 pairs", ">0.99  a  b", "Lost x.pdf.", "not proof"))
    (pair,) = group_output.as_json(found, {}, [], "fast")["pairs"]
    assert pair == {"files": list(found.names[:2]), "log_likelihood_ratio": 16, "probability": 1}


def test_pan_gets_the_best_guess_even_where_no_name_is_given():
    assert best_guess(UNSURE, closed=False) == "<UNK>"
    assert best_guess(UNSURE, closed=True) == best_guess(replace(UNSURE, none=0.3), closed=False) == "Bo"
