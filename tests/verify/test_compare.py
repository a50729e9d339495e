import json

import pytest

from browser import MARKUP, opened
from essays import EXAMPLES, essay, save_docx, save_pdf
from pan_common.documents import Document
from pan_verify import Verifier
from pan_verify.casework.comparison import Comparison
from pan_verify.cli import main
from pan_verify.reports.comparison import Rate, error_rates, marked
from pan_verify.results import Habit, HeldOutScores, Verdict
from writers import log_file

WALKING, LETTERS, BREAD = (
    EXAMPLES / f"{name}.txt" for name in ("formal-walking", "formal-letters", "chatty-bread")
)
GERMAN = "Der Weg führt von der Kirche hinunter zum Fluss, und wir gehen ihn jeden Morgen zusammen. " * 30


@pytest.fixture
def compare(capsys):
    def run(*arguments, status=0):
        assert main(["compare", *map(str, arguments), "--model", "fast"]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) if "--json" in arguments else output.out

    return run


def write(path, *paragraphs):
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")
    return path


def test_gives_the_probability_of_the_python_api_whatever_the_format(compare, tmp_path):
    save_docx(tmp_path / "a.docx", essay("formal-walking"))
    save_pdf(tmp_path / "b.pdf", essay("chatty-bread"), firstLineIndent=20)
    answer = compare(tmp_path / "a.docx", tmp_path / "b.pdf", "--known", LETTERS, "--json")
    known = ["\n".join(essay(name)) for name in ("formal-walking", "formal-letters")]
    (verdict,) = Verifier.load("fast").predict([(known, "\n".join(essay("chatty-bread")))])
    assert answer["probability"] == pytest.approx(verdict.probability)
    assert answer["probability"] < compare(WALKING, LETTERS, "--json")["probability"]
    assert "short" in answer["limits"]


def test_a_known_text_given_twice_counts_once(compare):
    twice, once = compare(WALKING, BREAD, "--known", WALKING, "--json"), compare(WALKING, BREAD, "--json")
    assert twice.pop("record")["inputs"] == once.pop("record")["inputs"] and twice == once


@pytest.mark.parametrize(
    ("text", "limit"),
    [("Hello there.", "too_short"), (GERMAN, "different_languages")],
    ids=["short", "German"],
)
def test_cannot_tell_and_gives_no_figure(compare, tmp_path, text, limit):
    questioned = write(tmp_path / "b.txt", text)
    answer = compare(WALKING, questioned, "--json")
    assert [answer[key] for key in ("same_author", "support", "probability", "likelihood_ratio")] == [
        None
    ] * 4
    assert limit in answer["limits"]
    printed = compare(WALKING, questioned, "--report", tmp_path / "r.html")
    for shown in (printed, (tmp_path / "r.html").read_text(encoding="utf-8")):
        assert "Cannot tell" in shown and "not proof" in shown and "Likelihood ratio" not in shown


def test_two_log_files_are_no_prose(compare, tmp_path):
    answer = compare(*(write(tmp_path / f"{n}.txt", log_file(n)) for n in range(2)), "--json")
    assert (answer["same_author"], answer["likelihood_ratio"]) == (None, None)
    assert "running text" in answer["limits"]["not_prose"]


def test_where_the_tests_disagree_it_cannot_tell_and_says_what_would_help(compare, tmp_path):
    """Capitals make any two texts alike."""
    names = "formal-walking", "chatty-bread"
    answer = compare(*(write(tmp_path / f"{n}.txt", *map(str.upper, essay(n))) for n in names), "--json")
    assert (answer["same_author"], answer["likelihood_ratio"]) == (None, 1)
    assert "--reference" in answer["limits"]["alike_but_distant"] and "inconclusive" not in answer["limits"]


def test_a_copy_is_no_evidence_of_authorship(compare):
    answer = compare(WALKING, WALKING, "--json")
    assert answer["same_author"] is None and "shared_passages" in answer["limits"]


def test_a_copied_paragraph_is_named_and_left_out(compare, tmp_path):
    copied, *rest = essay("formal-walking")
    answer = compare(WALKING, write(tmp_path / "b.txt", *essay("chatty-bread"), copied), "--json")
    assert answer["shared_passages"] == [copied]
    assert answer["probability"] == compare(write(tmp_path / "a.txt", *rest), BREAD, "--json")["probability"]


@pytest.mark.parametrize(
    ("probability", "value", "headline", "ratio"),
    [
        (0.5, 0.5, "Cannot tell", "1, favouring neither"),
        (0.6, 0.6, "Cannot tell", "1.5 to 1 for one author"),
        (0.7, 0.5, "Cannot tell", "2.3 to 1 for one author"),
        (0.8, 0.8, "Weak support for one author", "4 to 1 for one author"),
        (0.05, 0.05, "Moderate support for different authors", "19 to 1 for different authors"),
        (0.995, 0.995, "Moderately strong support for one author", "200 to 1 for one author"),
        (1e-7, 1e-7, "Strong support for different authors", "at least 1,000 to 1 for different authors"),
    ],
)
def test_verbal_scale(probability, value, headline, ratio):
    comparison = Comparison([], Document("b", []), [], Verdict(probability, value, 9000), None)
    assert (comparison.headline, comparison.ratio_in_words) == (headline, ratio)
    assert (comparison.same_author is None) == (headline == "Cannot tell")


def test_error_rates_count_the_held_out_pairs():
    scores = HeldOutScores(4000, same=(0.2, 0.6, 0.7, 0.9), different=(0.1, 0.5, 0.6, 0.6, 0.8))
    assert list(error_rates(scores, 0.7).values()) == [Rate(1, 5), Rate(3, 5), Rate(3, 4), Rate(1, 4)]


def test_marks_keep_the_authors_own_typography():
    habit = Habit("words", "the", 1, (1, 1))
    assert list(marked("It’s the other.", [habit])) == [("It’s ", None), ("the", habit), (" other.", None)]


def test_a_report_never_replaces_a_document(compare, tmp_path):
    mine = write(tmp_path / "mine.txt", "My only copy.")
    assert ".html" in compare(WALKING, LETTERS, "--report", mine, status=2)
    assert mine.read_text() == "My only copy."


def test_report_in_a_browser(compare, tmp_path):
    questioned = write(
        tmp_path / "<b>&amp;.txt", *essay("formal-letters"), f"{MARKUP} {'w' * 200} is what I typed."
    )
    headline = compare(WALKING, questioned, "--report", tmp_path / "r.html").splitlines()[0]
    with opened(tmp_path / "r.html") as page:
        text = page.inner_text("main")
        assert page.inner_text("h1") + "." == headline
        assert MARKUP in text and "<b>&amp;.txt" in text and "not proof" in text
        assert "Measured error rates" in text and page.locator("svg >> text=this pair").is_visible()
        styles = page.eval_on_selector_all(
            ".text mark", "marks => marks.map(m => getComputedStyle(m).textDecorationStyle)"
        )
        assert set(styles) == {"solid", "dotted"}  # both directions, and not by colour alone
