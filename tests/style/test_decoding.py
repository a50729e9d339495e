import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_style.networks.bbcg.numbering import searched_authors
from pan_style.networks.decoding.greedy import greedy_authors
from pan_style.networks.decoding.partitions import best_partition, likely_partitions
from pan_style.networks.decoding.single_cut import cut_scores, one_hot_cut

seeded = settings(derandomize=True, deadline=None)


def renumbered(labels):
    numbers = {}
    return tuple(numbers.setdefault(label, len(numbers) + 1) for label in labels)


def noise(seed, count):
    values = np.random.default_rng(seed).normal(size=(count, count))
    return values + values.T


@seeded
@given(st.lists(st.integers(1, 5), min_size=2, max_size=20).map(renumbered))
def test_clear_evidence_gives_the_true_authors(authors):
    apart = np.not_equal.outer(authors, authors)
    partitions = likely_partitions(8.0 * apart - 4, np.diagonal(apart, 1), 5)
    assert best_partition(*partitions, sharpness=8.0, late_bonus=0.0) == authors
    assert best_partition(*likely_partitions(8.0 * apart - 4, None, 5), 8.0, 0.0) == authors
    assert greedy_authors([row[:index] for index, row in enumerate(apart * 1.0)], 5) == authors


@seeded
@given(st.integers(0, 999), st.lists(st.booleans(), min_size=1, max_size=20), st.integers(2, 5))
def test_any_evidence_gives_allowed_numbers_that_change_where_decided(seed, changes, most):
    evidence = noise(seed, len(changes) + 1)
    authors = best_partition(*likely_partitions(evidence, np.array(changes), most), 2.0, 0.5)
    assert (np.diff(authors) != 0).tolist() == changes
    greedy = greedy_authors([row[:index] for index, row in enumerate(np.abs(evidence) % 1)], most)
    for found in (authors, greedy):
        assert found == renumbered(found)
        assert max(found) <= most


@seeded
@given(st.integers(3, 9), st.integers(3, 9))
def test_the_whole_document_outvotes_one_misleading_boundary(first, second):
    authors = [1] * first + [2] * second
    apart = 2.0 * np.not_equal.outer(authors, authors) - 1
    apart[0, 1] = apart[1, 0] = 3
    assert one_hot_cut(cut_scores(apart)) == tuple(np.diff(authors))
    apart[0, 1] = apart[1, 0] = 0.5
    assert best_partition(*likely_partitions(4 * apart, None, 5), 8.0, 0.0) == tuple(authors)


def within_reach(probabilities, lookback):
    return [row[max(index - lookback, 0) : index] for index, row in enumerate(probabilities)]


@seeded
@given(st.lists(st.integers(1, 5), min_size=1, max_size=11).map(renumbered), st.sampled_from([1, 30]))
def test_bbcgs_search_gives_the_true_authors_from_clear_verdicts_at_any_length(authors, repeats):
    authors += authors[-1:] * (10 * repeats - 10)
    assert searched_authors(within_reach(np.not_equal.outer(authors, authors) * 1.0, 10), 5) == authors


def test_bbcgs_search_takes_back_an_early_mistake_that_greedy_numbering_keeps():
    authors = (1, 1, 1, 1, 1, 2, 2)
    probabilities = np.where(np.not_equal.outer(authors, authors), 0.9, 0.1)
    probabilities[1, 0] = 0.6
    assert greedy_authors(within_reach(probabilities, 10), 5) != authors
    assert searched_authors(within_reach(probabilities, 10), 5) == authors
