"""Verifier.group, with the shipped model, and the clustering behind it."""

import random

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, is_monotonic, is_valid_linkage
from scipy.special import expit

from benchmarks.collection_accuracy import bcubed
from pan_common.embedding import cosine_table
from pan_common.embedding.embedding import languages_of
from pan_common.embedding.vectors import Embedded
from pan_verify import LimitError, UsageError
from pan_verify.casework.clustering import prior_log_odds
from writers import by, log_file, strangers


def folder(writers, each=3, language="en"):
    chance = random.Random(0)
    return {f"{w}-{n}": by(w, chance, language=language) for w in range(writers) for n in range(each)}


def as_sets(groups):
    return set(map(frozenset, groups))


@pytest.mark.parametrize("language", ["en", "el"])
def test_writers_are_found_told_or_not(verifier, language):
    texts = folder(8, language=language)
    authors = [name.partition("-")[0] for name in texts]
    untold, told = verifier.group(texts), verifier.group(texts, authors=8)
    assert bcubed(untold.groups, authors)[0] > 0.8
    assert len(told.groups) == 8 and bcubed(told.groups, authors)[0] > 0.9
    assert all(authors[link.first] == authors[link.second] for link in untold.links[:10])
    assert ("own_ngrams" in untold.limits) == (language == "el")
    assert "276 pairs" in untold.limits["chance"]


def test_strangers_stay_single(verifier):
    assert sum(len(group) == 1 for group in verifier.group(strangers(40)).groups) >= 36


@pytest.mark.parametrize("seed", range(4))
def test_any_collection_gives_one_consistent_answer_whatever_its_order(verifier, seed):
    chance = random.Random(seed)
    pool = [
        *folder(4).values(),
        *folder(2, language="de").values(),
        "Too short.",
        "",
        by(1, chance, language="el"),
    ]
    texts = {f"text {n}": text for n, text in enumerate(chance.sample(pool, chance.randint(2, len(pool))))}
    found = verifier.group(texts)
    assert sorted(place for group in found.groups for place in group) == list(range(len(texts)))
    assert np.array_equal(found.log_likelihood_ratios, found.log_likelihood_ratios.T)
    assert is_valid_linkage(found.tree) and is_monotonic(found.tree)
    labels = fcluster(found.tree, found.cut, "distance")
    assert as_sets(np.flatnonzero(labels == label).tolist() for label in labels) == as_sets(found.groups)
    assert as_sets(verifier.group(dict(reversed(texts.items()))).named_groups) == as_sets(found.named_groups)


def test_a_copy_stands_beside_its_original_and_moves_nothing(verifier):
    texts = folder(5)
    plain, found = verifier.group(texts), verifier.group(texts | {"copy": texts["2-1"][:-30]})
    assert np.array_equal(found.log_likelihood_ratios[:-1, :-1], plain.log_likelihood_ratios)
    assert any({"copy", "2-1"} <= set(group) for group in found.named_groups)
    assert "copy (of 2-1)" in found.limits["copy"] and found.links == plain.links


def test_a_shared_footer_joins_no_strangers(verifier):
    texts, footer = strangers(12), by(99, random.Random(0), 400)
    found = verifier.group([f"{text} {footer}" for text in texts[:3]] + texts[3:])
    assert all(len({0, 1, 2}.intersection(group)) < 2 for group in found.groups)
    assert "shared_passages" in found.limits
    # The longest keeps the footer, and the other two are judged as if they had never had it.
    keeper = max(range(3), key=lambda number: len(texts[number]))
    texts[keeper] += f" {footer}"
    assert found.groups == verifier.group(texts).groups


def test_log_files_stand_alone(verifier):
    found = verifier.group(folder(3) | {"a.log": log_file(1), "b.log": log_file(2)})
    assert ["a.log"] in found.named_groups and "a.log, b.log" in found.limits["not_prose"]


def test_two_texts_get_the_ratio_of_compare(verifier):
    pair = list(folder(1, each=2).values())
    expected = np.log(verifier.predict([pair])[0].likelihood_ratio)
    assert verifier.group(pair).log_likelihood_ratios[0, 1] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("count", [0, 1])
def test_no_pair_is_no_error(verifier, count):
    found = verifier.group(strangers(count))
    assert (len(found.groups), found.links, found.tree.shape) == (count, (), (0, 4))


@pytest.mark.parametrize(
    ("texts", "authors", "error", "cause"),
    [
        (strangers(3), 4, UsageError, "3 can be compared"),
        (strangers(2) + strangers(2, "de"), 1, UsageError, "2 languages"),
        (strangers(3), 0, UsageError, "1 or more"),
        (strangers(3), 1.5, TypeError, "whole number"),
        ("one text", None, TypeError, "a list or a dict"),
        (iter(lambda: "endless", None), None, LimitError, "limit of 10,000"),
    ],
    ids=range(6),
)
def test_wrong_arguments_are_refused(verifier, texts, authors, error, cause):
    with pytest.raises(error, match=cause):
        verifier.group(texts, authors)


@pytest.mark.parametrize("share", [0, 0.002, 0.05, 0.4])
def test_the_share_of_one_writers_pairs_is_recovered_from_true_ratios(share):
    chance = np.random.default_rng(0)
    ratios = chance.normal(np.where(chance.random((400, 400)) < share, 8, -8), 4)
    assert expit(prior_log_odds(ratios)) == pytest.approx(share, rel=0.2, abs=1e-4)


def test_tables_made_in_tiles_hold_the_plain_cosines(verifier, monkeypatch):
    monkeypatch.setattr(cosine_table, "_ROWS_AT_ONCE", 5)
    space, texts = languages_of(verifier._saved.weights)["en"].space, strangers(11)
    texts.append(" ".join(texts * 2))  # of several passages
    embedded = Embedded.of(list(map(space.vocabulary.tally, texts)), space)
    table, measures = cosine_table.cosine_table(texts, space)
    assert table == pytest.approx(embedded.cosines(embedded), abs=1e-3)
    assert measures == pytest.approx(embedded.measures, abs=1e-5)
