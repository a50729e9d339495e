"""The inspector's parts, and its training."""

import json
import random
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.embedding.embedding import languages_of
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_style import Detector
from pan_style.cli import main
from pan_style.commands.train import train
from pan_style.data.manuscripts import Pool, assemble
from pan_style.data.writers import Writer, writers_of
from pan_style.networks.inspector.blocks import Blocks, block_starts
from pan_style.networks.inspector.error_rates import ErrorRates
from pan_style.networks.inspector.naming import chances, chances_of_authors, log_ratio_apart
from pan_style.networks.inspector.passages import PASSAGE_THRESHOLD, strongest_passages, with_passages
from pan_style.networks.inspector.segments import segments_of, viterbi
from pan_style.networks.inspector.trials import fit_weighing
from pan_style.networks.inspector.weighing import REGRESSION, TERMS, THRESHOLD
from pinned_answers import PINNED
from recipes import edited_recipe, load_recipe
from writers import by, write_texts

RELEASED = PINNED / "format-2/style/inspector"


@given(st.lists(st.integers(1, 600), min_size=1, max_size=30))
def test_blocks_cover_the_units_and_none_is_too_short(lengths):
    starts = block_starts(["x" * length for length in lengths])
    sizes = [sum(lengths[start:end]) for start, end in pairwise([*starts, len(lengths)])]
    assert starts[0] == 0 and sum(sizes) == sum(lengths)
    assert min(sizes[:-1], default=200) >= 200 and (sizes[-1] >= 150 or len(sizes) == 1)


@pytest.mark.parametrize("seed", range(3))
def test_every_break_between_writers_is_a_cut_at_any_length(seed):
    chance, weights = random.Random(seed), ModelFolder.open("pan_style", "inspector").weights
    sizes = [chance.randint(14, 40), 3, chance.randint(14, 40), 8]
    units = [by(writer, chance, 150) for writer, size in enumerate(sizes) for _ in range(size)]
    segments = segments_of(Blocks.of(units, range(len(units)), languages_of(weights)["en"].space, None))
    assert set(np.cumsum(sizes[:-1])) <= set(np.flatnonzero(np.diff(segments)) + 1)
    assert segments.max() < len(units) / 3


def probed_blocks(*probed):
    count = len(probed[0])
    return Blocks(
        [], np.full(count, 500), np.ones(count), np.zeros((2, count, count)), np.array(probed, float)
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_scan_finds_a_passage_to_the_block_wherever_it_lies(seed):
    chance = np.random.default_rng(seed)
    probed, start, size = chance.normal(-4, 0.5, (2, 40)), chance.integers(37), chance.integers(1, 5)
    probed[1, start : start + size] = 4
    quiet, found = strongest_passages(probed_blocks(*probed), np.arange(40))
    assert found.blocks.tolist() == list(range(start, start + size)) and found.score > 5 > quiet.score


@pytest.mark.parametrize(
    ("probed", "authors", "most", "expected"),
    [
        ("..##....#...", "000000000000", 9, "001100001000"),  # one further author for both passages
        ("..##....#...", "000000000000", 1, "000000000000"),
        ("...###......", "000110000000", 2, "000111000000"),  # the rest of what was set apart already
        ("..##........", "000000111111", 9, "002200111111"),
        ("############", "000000000000", 9, "000000000000"),
    ],
)
def test_passages_past_the_threshold_go_to_one_author(probed, authors, most, expected):
    blocks = probed_blocks([6 if sign == "#" else -4 for sign in probed])
    found, _ = with_passages(np.array(list(map(int, authors))), np.ones(12), blocks, np.array([[5, 0]]), most)
    assert "".join(map(str, found)) == expected


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_finds_the_best_of_all_paths(seed):
    table = np.random.default_rng(seed).normal(size=(6, 3)) * 2

    def worth(path):
        return table[range(6), path].sum() - 1.5 * np.count_nonzero(np.diff(path))

    assert worth(viterbi(table, 1.5)) == pytest.approx(max(map(worth, product(range(3), repeat=6))))


def test_known_writers_part_two_texts_only_where_they_point_to_different_ones():
    first, second, neither = np.log([[20, 0.05], [0.05, 20], [1, 1]])
    assert log_ratio_apart(first, second) > 2 and log_ratio_apart(first, first) < -0.5
    assert log_ratio_apart(first, neither) == pytest.approx(0)
    assert chances(neither) == pytest.approx([1 / 3] * 3)


def test_no_writer_is_named_twice_nor_anyone_by_elimination_alone():
    assert (chances_of_authors(np.log([[50, 0.01], [5, 0.01]]))[:, 0] >= 0.75).tolist() == [True, False]
    assert 0.5 < chances_of_authors(np.log([[1000, 0.001], [0.001, 1]]))[1, 1] < 0.75


def test_the_threshold_splits_the_share_that_it_is_asked_to_at_each_length():
    chance, knots, differ = np.random.default_rng(0), np.repeat([0, 1, 2], 600), np.arange(1800) % 3 == 0
    rows = {
        "terms": np.eye(len(TERMS))[0] * chance.normal(knots + 2 * differ)[:, None],
        "differ": differ,
        "threshold_terms": np.eye(3)[knots],
        "second_author": 1000 * differ,
        **dict.fromkeys(("joins", "passages"), np.ones(1800, int)),
        "probe": np.zeros(1800, int),
        "passage_score": (scores := chance.normal(knots)),
        "length_terms": np.vander(knots, 2),
        **dict.fromkeys(("is_clear", "leaps", "familiar"), np.ones(1800, bool)),
        **dict.fromkeys(("has_known", "has_foreign", "one_work"), np.zeros(1800, bool)),
    }
    weights = fit_weighing(rows, (0.05, 0.1, 0.02))
    split = rows["terms"] @ weights[REGRESSION][0] > weights[THRESHOLD][0, knots] + 1e-5
    assert split[~differ].reshape(3, -1).mean(1) == pytest.approx(0.05, abs=0.01)
    has_passage = scores > rows["length_terms"] @ weights[PASSAGE_THRESHOLD][0] + 1e-4
    assert has_passage[~differ].reshape(3, -1).mean(1) == pytest.approx(0.02, abs=0.01)
    rates = ErrorRates.of(weights, familiar=True)
    assert rates.false_alarms == pytest.approx((split | has_passage)[~differ].mean())
    assert rates.misses == pytest.approx({1000: 1 - split[differ].mean()})
    assert ErrorRates.of(weights, familiar=False) is None


def test_a_length_is_said_to_be_found_only_if_every_longer_one_is():
    rates = ErrorRates(0.03, {500: 0.9, 1000: 0.4, 2000: 0.6, 5000: 0.3})
    assert (rates.shortest_found(0.5), rates.shortest_found(0.2)) == (5000, None)


def test_the_shipped_inspector_has_the_very_files_of_verifications_fast():
    ours, theirs = ModelFolder.open("pan_style", "inspector"), ModelFolder.open("pan_verify", "fast")
    shared = {name: checksum for name, checksum in theirs.checksums.items() if name.startswith("embedding/")}
    assert len(shared) > 30 and shared.items() <= ours.checksums.items()


def test_a_released_folder_answers_with_its_own_embedding_and_quotes_no_old_rates(tmp_path, capsys):
    chance = random.Random(0)
    (tmp_path / "two.txt").write_text("\n\n".join(f"{by(w, chance, 150)}." for w in [901] * 12 + [902] * 12))
    (tmp_path / "one.txt").write_text("\n\n".join(f"{by(901, chance, 150)}." for _ in range(24)))
    found = []
    for name in ("two.txt", "one.txt"):
        assert main(["inspect", str(tmp_path / name), "--json", "--model", str(RELEASED)]) == 0
        found.append(json.loads(capsys.readouterr().out))
    assert [[own["first"] for own in answer["stretches"]] for answer in found] == [[1, 13], [1]]
    assert "no trials" in found[1]["limits"]["no_clearance"]
    assert list(Detector.load(RELEASED)._model.languages) == ["en"]


def test_a_released_recipe_keeps_its_settings():
    recipe = load_recipe("pan_style", RELEASED / "recipe.toml")
    assert (recipe.seed, recipe.embedding.habits, recipe.embedding.shortest_crop) == (2022, 600, 350)
    assert (recipe.trials.folds, recipe.documents.count, recipe.documents.false_alarms) == (2, 40, 0.04)
    assert (recipe.documents.same_kind, recipe.generated.source) == ({"novels": "fiction"}, "machine")


def test_the_longest_copy_of_a_work_is_taken():
    short, long = (
        [AuthorText("a", "w", "One."), AuthorText("a", "x", "Else.")],
        [AuthorText("a", "w", "One.\nTwo.")],
    )
    assert (
        writers_of([short, long])
        == writers_of([long, short])
        == [Writer("a", "", [["One.", "Two."], ["Else."]])]
    )


def test_assembled_documents_are_labelled_truly_and_share_no_work_with_the_known_text():
    def work(writer, number):
        return [f"<{writer}:{number}> {'x' * 300}" for _ in range(20)]

    pool = Pool("en", [Writer(str(writer), "", [work(writer, n) for n in range(4)]) for writer in range(30)])
    made = [assemble([pool], np.random.default_rng(seed)) for seed in range(100)]
    for manuscript in made:
        marks = [unit.partition(" ")[0] for unit in manuscript.units]
        pairs = {
            (mark.partition(":")[0], author) for mark, author in zip(marks, manuscript.authors, strict=True)
        }
        assert len(pairs) == len(dict(pairs)) == len(set(manuscript.authors))
        others = " ".join([*manuscript.known.values(), *manuscript.reference])
        assert not any(mark in others for mark in set(marks))
    assert 35 < sum(len(set(own.authors)) == 1 for own in made) < 65 and any(own.known for own in made)


def test_the_recipe_learns_where_made_up_writers_change_and_inspect_tells_more_than_five(tmp_path, capsys):
    small = {"habits": 1500, "steps": 5, "authors_per_step": 8, "folds": 2, "per_corpus": 6, "count": 300}
    recipe = edited_recipe("pan_style", "inspector", tmp_path, **small)
    train(recipe, [write_texts(tmp_path / "texts.jsonl", 60)], tmp_path / "model")
    chance = random.Random(0)
    cases = [[by(900 + 2 * n + (place > 4), chance, 150) for place in range(10)] for n in range(10)]
    found = [analysis.authors for analysis in Detector.load(tmp_path / "model").predict(cases)]
    assert found.count((1,) * 5 + (2,) * 5) >= 6

    chapters = [f"{by(900 + writer, chance, 150)}." for writer in range(8) for _ in range(6)]
    (tmp_path / "book.txt").write_text("\n\n".join(chapters))
    assert main(["inspect", str(tmp_path / "book.txt"), "--json", "--model", str(tmp_path / "model")]) == 0
    assert json.loads(capsys.readouterr().out)["authors"] > 5


def test_too_few_authors_and_pans_folders_are_refused(tmp_path, style_corpus):
    with pytest.raises(UsageError, match="Too few authors"):
        train("inspector", [write_texts(tmp_path / "texts.jsonl", 12)], tmp_path / "model")
    with pytest.raises(UsageError, match="not PAN's folders"):
        train("inspector", [style_corpus], tmp_path / "model")
