import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pan_common.embedding.authors import Author, Corpus, Sampler, count_habits
from pan_common.embedding.embedding import languages_of, packed
from pan_common.embedding.kinds import nearest
from pan_common.embedding.kinds_fitting import fit_kinds
from pan_common.embedding.rates import LONGEST_PASSAGE, Passage, Rates, unit_length
from pan_common.embedding.space_fitting import fit_space
from pan_common.embedding.sums import Sums
from pan_common.embedding.tally import Tally
from pan_common.embedding.vectors import Embedded, directions
from pan_common.text.language import language_name, language_of
from writers import by

seeded = settings(derandomize=True, deadline=None)
KINDS = str, str.upper, lambda text: text.replace(" ", ", ")


def corpus(number, authors=range(24)):
    chance = random.Random(number)
    works = [[KINDS[number](by(author, chance)) for _ in "ab"] for author in authors]
    return Corpus(number, "en", [Author(str(name), "", own) for name, own in enumerate(works)])


@pytest.fixture(scope="module")
def fitted():
    vocabulary, corpora = count_habits([corpus(0), corpus(1)], 500)
    sampler = Sampler(np.random.default_rng(0), vocabulary.columns_of(vocabulary))
    space, descriptions = fit_space(vocabulary, corpora, sampler, (8, 4))
    return space, fit_kinds(space, corpora, sampler, 400), descriptions


def rates_of(space, source):
    texts = [author.works[0] for author in source.authors]
    return Rates.of([Passage(space.vocabulary.uses(t), len(t)) for t in texts], len(space.vocabulary))


def test_numpy_computes_what_keras_trained(fitted):
    from pan_common.embedding.network import TunedPart, build_embedding
    from pan_common.embedding.training import tuned_space

    space, _, descriptions = fitted
    part = TunedPart(space.tuned_down, space.tuned_up, space.tuned_gain, descriptions)
    chance = np.random.default_rng(0)
    for weight in part.weights:
        weight.assign_add(chance.normal(0, 4e-4, weight.shape))
    rates = rates_of(space, corpus(0, range(100, 104)))
    inputs = {"saturated": space.saturate(space.standardise(rates))}
    expected = np.asarray(build_embedding(part)(inputs))
    assert unit_length(tuned_space(space, part).project(rates))[:, 1] == pytest.approx(expected, abs=1e-5)
    assert unit_length(space.project(rates))[:, 1] != pytest.approx(expected, abs=1e-3)


def test_the_loss_does_not_take_a_repeated_author_for_a_stranger():
    from pan_common.embedding.network import info_nce

    vectors = np.eye(2, dtype=np.float32)[[0, 1, 0, 0, 1, 0]]
    assert float(info_nce(np.array([0, 1, 0] * 2), vectors, 3, 20)) < 1e-4
    assert float(info_nce(np.array([0, 1, 2] * 2), vectors, 3, 20)) > 0.4


def test_storing_in_few_bits_keeps_the_vectors(fitted):
    space, kinds, _ = fitted
    stored = languages_of(packed("en", space, kinds))["en"]
    rates = rates_of(space, corpus(0, range(100, 110)))
    assert (
        np.vecdot(unit_length(space.project(rates)), unit_length(stored.space.project(rates))).min() > 0.995
    )


def test_new_authors_of_a_kind_are_familiar_and_a_new_kind_is_not(fitted):
    space, kinds, _ = fitted
    found = [nearest(kinds.likeness(rates_of(space, corpus(n, range(100, 120))))) for n in range(3)]
    assert [set(kind) for kind, _ in found[:2]] == [{0}, {1}]
    assert max(signs[:, 0].mean() for _, signs in found[:2]) < 1.5 < 3 < found[2][1][:, 0].min()


def test_a_long_text_is_the_mean_of_its_passages(fitted):
    space = fitted[0]
    text = space.vocabulary.tally(by(1, random.Random(0), words=10_000))
    whole, parts = Embedded.of([text], space), Embedded.of(text.passages(), space)
    assert len(parts) == 3 and whole.vectors[0] == pytest.approx(parts.vectors.mean(0), abs=1e-6)
    assert whole.measures[0, :2] == pytest.approx(parts.measures[:, :2].mean(0), abs=1e-5)
    assert parts.measures[:, 2] == pytest.approx(0, abs=1e-5) and whole.measures[0, 2] < -0.01


@pytest.mark.parametrize("kind", KINDS)
def test_self_similarity_is_the_cosine_of_the_halves(fitted, kind):
    space, chance = fitted[0], random.Random(0)
    texts = space.vocabulary.tallies(kind(by(1, chance, words)) for words in range(50, 2000, 50))
    found = Embedded.of(texts, space)
    halves = [directions(text.halves(), space).reshape(2, -1) for text in texts]
    assert found.measures[:, 0] == pytest.approx([first @ second for first, second in halves], abs=1e-5)
    assert found.vectors == pytest.approx(directions(texts, space).reshape(len(texts), -1), abs=1e-6)


def test_cosines_without_whitening_are_those_of_the_vectors(fitted):
    space, chance = fitted[0], random.Random(0)
    texts = space.vocabulary.tallies(KINDS[n % 3](by(n, chance, 100 + 700 * n)) for n in range(12))
    sums, embedded = Sums.of(texts, space), Embedded.of(texts, space)
    expected, numbers = embedded.cosines(embedded), np.arange(12)
    assert sums.cosines(sums[2:]) == pytest.approx(expected[:, 2:], abs=1e-5)
    assert sums.cosines_of_pairs(numbers, numbers[::-1]) == pytest.approx(
        expected[:, ::-1].diagonal(), abs=1e-5
    )
    assert sums.measures[:, 2] == pytest.approx(np.log(expected.diagonal()) / 2, abs=1e-5)


def test_a_narrower_vocabulary_counts_the_same_through_the_wider(fitted):
    wide, text = fitted[0].vocabulary, by(1, random.Random(0))
    narrow = wide.narrowed(np.random.default_rng(0).random(len(wide)), 200)
    through = narrow.columns_of(wide)[wide.uses(text)]
    assert len(narrow) < len(wide) and through[through < len(narrow)].tolist() == narrow.uses(text).tolist()


@seeded
@given(st.lists(st.integers(20, 900), min_size=2, max_size=6), st.integers(200, 3000), st.integers(0, 99))
def test_an_authors_two_passages_share_no_work(lengths, wanted, seed):
    works = [Passage(np.full(length, number), length) for number, length in enumerate(lengths)]
    sampler = Sampler(np.random.default_rng(seed), np.arange(len(works)))
    first, second = sampler.two_passages(replace(Author("a", "", []), counted=works), wanted, wanted)
    assert not set(first.uses) & set(second.uses)
    assert all(0 < len(side.uses) == side.length <= wanted for side in (first, second))


@seeded
@given(st.integers(0, 5000), st.integers(200, LONGEST_PASSAGE))
def test_halves_divide_a_passage_evenly(uses, length):
    halves = Tally([np.arange(uses)], [], length).halves()
    first, second = (np.concatenate(half.columns) for half in halves)
    assert sorted([*first, *second]) == list(range(uses))
    assert abs(halves[0].length - halves[1].length) <= 4 and abs(len(first) - len(second)) <= 4 + uses / 50


@seeded
@given(st.integers(1, 5 * LONGEST_PASSAGE))
def test_a_long_texts_parts_are_equal_and_cover_it(length):
    parts = [part.columns[0] for part in Tally([np.arange(length)], [], length).passages()]
    sizes = [len(part) for part in parts]
    assert np.array_equal(np.concatenate(parts), np.arange(length))
    assert max(sizes) <= min(LONGEST_PASSAGE, min(sizes) + 1)


@pytest.mark.parametrize(("code", "name"), [("en", "English"), ("de", "German"), ("el", "Modern Greek")])
def test_an_epigraph_does_not_decide_the_language(code, name):
    chance = random.Random(0)
    text = f"{by(1, chance, 40, 'de' if code == 'en' else 'en')} {by(1, chance, 2000, code)}"
    assert language_name(language_of(text)) == name
