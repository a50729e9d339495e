"""The inspector's parts, and its training."""

import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import assign
from pan_common.io.author_texts import AuthorText
from pan_common.io.errors import UsageError
from pan_style import Detector
from pan_style.cli import main
from pan_style.commands.train import train
from pan_style.data.manuscripts import Chances, Pool, assemble
from pan_style.data.writers import Writer, writers_of
from pan_style.networks.inspector.blocks import Blocks, block_starts
from pan_style.networks.inspector.calibration import gate_of
from pan_style.networks.inspector.calibration_fitting import fit_calibration
from pan_style.networks.inspector.chapters import SHORTEST_CHAPTER, chapter_starts
from pan_style.networks.inspector.heads import Heads, standardised
from pan_style.networks.inspector.lens import lens_of
from pan_style.networks.inspector.proposals import Scan
from recipes import edited_recipe
from writers import by, write_texts


@given(st.lists(st.integers(1, 600), min_size=1, max_size=30))
def test_blocks_cover_the_units_and_none_is_too_short(lengths):
    starts = block_starts(["x" * length for length in lengths])
    sizes = [sum(lengths[start:end]) for start, end in pairwise([*starts, len(lengths)])]
    assert starts[0] == 0 and sum(sizes) == sum(lengths)
    assert min(sizes[:-1], default=200) >= 200 and (sizes[-1] >= 150 or len(sizes) == 1)


def test_a_change_that_is_spread_out_is_one_proposal_and_two_sure_ones_are_two():
    def cuts(changes):
        log_odds = np.log(np.array(changes) / (1 - np.array(changes)))
        return [cut.start for cut in Scan.of(np.column_stack([log_odds, 0 * log_odds - 9])).cuts]

    assert cuts([1e-4, 1e-4, 0.2, 0.4, 0.3, 1e-4]) == [3]
    assert cuts([1e-4, 1e-4, 0.9, 0.95, 1e-4, 1e-4]) == [2, 3]


@pytest.mark.parametrize("seed", range(3))
def test_every_break_between_long_chapters_is_proposed_and_no_two_lie_close(seed):
    chance, lens = random.Random(seed), lens_of(ModelFolder.open("pan_style", "inspector").weights, "en")
    sizes = [chance.randint(14, 40) for _ in range(4)]
    units = [by(writer, chance, 150) for writer, size in enumerate(sizes) for _ in range(size)]
    blocks = Blocks.of(units, range(len(units)), lens)
    starts = chapter_starts(blocks)
    assert np.abs(np.cumsum(sizes[:-1])[:, None] - starts).min(1).max() <= 2  # paragraphs
    assert min(part.sum() for part in np.split(blocks.lengths, starts)) >= SHORTEST_CHAPTER


def test_numpy_gives_what_keras_does_also_for_documents_end_to_end():
    from pan_style.networks.inspector.network import build_judge, build_scanner

    folder, chance = ModelFolder.open("pan_style", "inspector"), np.random.default_rng(0)
    heads, sizes = Heads(folder.weights), [3, 40, 2]
    for name, build in (("scanner", build_scanner), ("judge", build_judge)):
        moments = folder.weights[f"{name}_moments"]
        features = moments[0] + moments[1] * chance.normal(size=(sum(sizes), moments.shape[1]))
        inputs = {"features": standardised(features, moments)}
        network = assign(build(moments.shape[1], folder.recipe[name]["width"]), folder.weights)
        if name == "scanner":
            inputs["document"] = np.repeat([0, 1, 2], sizes)[:, None]
            ours = np.concatenate([heads.scan(own) for own in np.split(features, np.cumsum(sizes[:-1]))])
        else:
            ours = heads.judge(features)[:, None]
        assert ours == pytest.approx(np.array(network(inputs)), abs=1e-3, rel=1e-3)


def test_the_gate_splits_the_share_that_it_is_asked_to_at_each_length():
    chance, knots = np.random.default_rng(0), np.repeat([0, 1, 2], 400)
    rows = {
        "terms": np.eye(7)[knots],
        "strongest": chance.normal(knots),
        "length": np.zeros(len(knots), int),
        "noticed": np.zeros(len(knots), bool),
    }
    split = rows["strongest"] > gate_of(rows["terms"], fit_calibration(rows, 0.05)["gate"])
    assert split.reshape(3, -1).mean(1) == pytest.approx(0.05, abs=0.01)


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
    made = [assemble([pool], np.random.default_rng(seed), Chances(0.3, 0.5)) for seed in range(100)]
    for manuscript in made:
        marks = [unit.partition(" ")[0] for unit in manuscript.units]
        pairs = {
            (mark.partition(":")[0], author) for mark, author in zip(marks, manuscript.authors, strict=True)
        }
        assert len(pairs) == len(dict(pairs)) == len(set(manuscript.authors))
        others = " ".join([*manuscript.known.values(), *manuscript.reference])
        assert not any(mark in others for mark in set(marks))
    assert 15 < sum(len(set(own.authors)) == 1 for own in made) < 45 and any(own.known for own in made)


def test_the_recipe_learns_where_made_up_writers_change_and_inspect_tells_more_than_five(tmp_path, capsys):
    small = {"habits": 1500, "steps": 5, "authors_per_step": 8, "folds": 2, "width": 12}
    documents = {
        "scanner_documents": 500,
        "judge_documents": 240,
        "chapter_pairs": 100,
        "calibration_documents": 100,
    }
    recipe = edited_recipe("pan_style", "inspector", tmp_path, **small, **documents)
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
