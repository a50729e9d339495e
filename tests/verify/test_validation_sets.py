"""The shipped models on real texts, where the corpora are at hand. docs/results.md has all the figures."""

import json
import random
import tarfile
from collections import defaultdict

import numpy as np
import pytest

from benchmarks import solved_cases
from benchmarks.verify_accuracy import FORMS, reference_of
from pan_common.io.author_texts import read_author_texts
from pan_verify import Verifier
from pan_verify.cli import main
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.measures import score

SETS = {
    "genres": ("lists-validation", "lists-reference", "questions-validation"),
    "verify-corpora": ("fiction-validation",),
    "languages": ("pl-validation",),
    "world": ("en-essays-validation", "de-parliament-validation"),
    "cases": ("federalist", "british"),
}


@pytest.fixture(scope="module")
def corpora(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for archive, names in SETS.items():
        with tarfile.open(shared / "data" / f"{archive}.tar.xz", "r|xz") as members:
            for member in members:
                if member.name.partition("/")[2].startswith(tuple(f"{name}/" for name in names)):
                    members.extract(member, folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def best():
    return Verifier.load("best")


def pairs_of(folder, same):
    return [("\n".join(p.known), p.questioned) for p in labelled_pairs(folder) if p.same == same]


def ratios(verifier, pairs):
    return np.array([verdict.likelihood_ratio for verdict in verifier.predict(pairs)])


@pytest.mark.parametrize(
    ("model", "name", "reference", "kind", "floor"),
    [
        ("best", "genres/lists", 0, "e-mail to mailing lists", 0.85),
        ("fast", "genres/lists", 10, "e-mail to mailing lists", 0.85),
        ("best", "languages/pl", 0, "Polish novels", 0.78),  # the least that any one set may score
    ],
)
def test_strangers_are_seldom_accused(corpora, model, name, reference, kind, floor):
    folder = corpora / f"{name}-validation"
    pairs = list(labelled_pairs(folder))[:120]
    same = np.array([pair.same for pair in pairs])
    verdicts = Verifier.load(model).predict(
        [(p.known, p.questioned) for p in pairs], reference_of(folder, reference)
    )
    values = np.array([verdict.value for verdict in verdicts])
    assert score(same, values)["overall"] > floor
    assert np.mean(values[~same] >= 10 / 11) < 0.05
    assert np.mean([verdict.kind == kind for verdict in verdicts]) > 0.9


@pytest.mark.parametrize("form", ["capitals", "lower-case", "tokenised", "long-s"])
def test_a_shared_form_does_not_make_strangers_one_author(corpora, best, form):
    pairs = pairs_of(corpora / "verify/fiction-validation", same=False)[:60]
    assert np.mean(ratios(best, [tuple(map(FORMS[form], pair)) for pair in pairs]) >= 10) <= 0.05


def test_nor_does_a_narrow_kind_of_text(corpora, best):
    assert (
        np.mean(ratios(best, pairs_of(corpora / "world/de-parliament-validation", same=False)) >= 10) <= 0.03
    )


def test_students_are_seldom_denied_their_essays_on_other_subjects(corpora, best):
    found = ratios(best, pairs_of(corpora / "world/en-essays-validation", same=True))
    assert np.mean(found <= 1 / 2) < 0.25 and np.mean(found <= 1 / 10) <= 0.03


@pytest.mark.parametrize("hamiltons", [5, 20, 51])
def test_madison_wrote_the_disputed_papers_however_many_hamilton_has(corpora, best, hamiltons):
    texts, first, _, misnamed, _ = solved_cases.figures(best, corpora / "cases/federalist", hamiltons)
    assert (texts, misnamed) == (12, 0) and first >= 11


def test_an_outsider_on_one_of_three_candidates_subjects_is_seldom_named(corpora, best):
    sites = defaultdict(lambda: defaultdict(list))
    for text in read_author_texts(corpora / "genres/questions-validation/texts.jsonl"):
        sites[text.venue][text.author].append(text.text)
    chance, named = random.Random(0), []
    for _ in range(6):
        chosen = chance.sample([own for own in sites.values() if len(own) >= 4], 3)
        writers = [chance.sample(list(own.values()), 4) for own in chosen]
        known = {str(site): own[0][: len(own[0]) // 2] for site, own in enumerate(writers)}
        asked = [" ".join(texts)[:3000] for own in writers for texts in own[1:]]
        named += [text.author is not None for text in best.attribute(asked, known)]
    assert np.mean(named) < 0.1


@pytest.fixture(scope="module")
def british(corpora, best):
    return solved_cases.figures(best, corpora / "cases/british")


def test_the_british_novels_go_to_their_authors(british):
    texts, first, *_ = british
    assert texts == first == 9


@pytest.mark.xfail(
    strict=True, reason="five are; Eliot's and Trollope's stop at 0.74 and 0.73, short of 0.75"
)
def test_six_of_the_british_novels_are_named(british):
    assert british[2] >= 6


def test_a_report_on_a_familiar_kind_quotes_that_kinds_error_rates(corpora, best, tmp_path, capsys):
    pairs = pairs_of(corpora / "genres/lists-validation", same=True)[:10]
    pair = next(pair for pair, verdict in zip(pairs, best.predict(pairs), strict=True) if not verdict.limits)
    for name, text in zip("ab", pair, strict=True):
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    assert (
        main(["compare", tmp_path / "a.txt", tmp_path / "b.txt", "--json", "--report", tmp_path / "r.html"])
        == 0
    )
    kind = json.loads(capsys.readouterr().out)["kind"]
    assert f"Measured error rates, on {kind}" in (tmp_path / "r.html").read_text(encoding="utf-8")
