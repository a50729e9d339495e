import json
import random
import re
from itertools import compress, pairwise

import numpy as np
import pytest

from pan_common.artifacts.model_folder import ModelFolder
from pan_style import Detector
from pan_style.commands.train import train
from pan_style.data.layouts import LEVELS
from pan_style.data.stories import assemble_story, cut_excerpts
from pan_style.data.story_levels import assemble_at_level
from pan_style.data.training_corpus import Document, read_corpus
from pan_style.networks.decoding.decision_rule import DecisionRule
from pan_style.networks.document.examples import choose_examples
from pan_style.networks.document.tuning import tune
from recipes import edited_recipe, load_recipe

NAMES = ["Anna", "Boris", "Clara", "Dmitri", "Edith", "Felix"]


def numbered_story(author):
    return " ".join(f"Then {NAMES[author]} took step {step} of writer {author}." for step in range(80))


def write_texts(file, texts):
    file.write_text("\n".join(json.dumps({"author": author, "text": text}) for author, text in texts))
    return file


@pytest.fixture(scope="module")
def stories():
    chance = np.random.default_rng(0)
    authors = list(cut_excerpts([(str(n), numbered_story(n)) for n in range(6)], 9000, chance).values())
    return [assemble_story(authors, 32, "", False, chance) for _ in range(300)]


def test_a_storys_labels_follow_its_writers_and_no_sentence_comes_twice(stories):
    for story in stories:
        writers = [unit.split()[-1] for unit in story.units]
        assert list(story.changes) == [a != b for a, b in pairwise(writers)]
        assert len(set(story.units)) == len(story.units) == 32
    rates = np.array([np.mean(story.changes) for story in stories])
    assert np.mean(rates == 0) > 0.15 and np.mean(rates > 0.35) > 0.08


def test_in_some_stories_strangers_write_of_one_cast(stories):
    shared = [len({unit.split()[1] for unit in s.units}) == 1 for s in stories if any(s.changes)]
    assert 0.25 < np.mean(shared) < 0.55


def at_level(level, count):
    """A writer's sentences are long and short by turns, and each long one is on one of eight subjects."""
    chance, subjects = np.random.default_rng(0), [letter * 5 for letter in "abcdefgh"]
    authors = [
        [
            [
                f"So, {name} saw {subjects[step // 2 % 8]}{' and so on' * 10 * (step % 2)} {step} {writer}."
                for step in range(100)
            ]
        ]
        for writer, name in enumerate(NAMES)
    ]
    return [assemble_at_level(level, authors, 32, False, chance) for _ in range(count)]


@pytest.mark.parametrize(
    ("level", "rates", "most_writers"),
    [("easy", (0.3, 0.6), 4), ("medium", (0.005, 0.015), 2), ("hard", (0.25, 0.4), 4)],
)
def test_a_level_has_its_rate_of_change_with_one_cast_and_no_short_sentence(level, rates, most_writers):
    stories = at_level(level, 150)
    for story in stories:
        writers = [unit.split()[-1] for unit in story.units]
        assert list(story.changes) == [a != b for a, b in pairwise(writers)]
        assert len(set(story.units)) == len(story.units) == 32 and story.task == level
        assert len({unit.split()[1] for unit in story.units}) == 1 and min(map(len, story.units)) >= 100
    assert rates[0] < np.mean([story.changes for story in stories]) < rates[1]
    assert max(len(set(story.authors)) for story in stories) == most_writers


def test_only_at_the_hard_level_does_a_new_writer_keep_to_the_subject():
    def kept(level):
        pairs = (pair for s in at_level(level, 30) for pair in compress(pairwise(s.units), s.changes))
        return np.mean([before.split()[3] == after.split()[3] for before, after in pairs])

    assert kept("easy") < 0.3 and kept("hard") > 0.6


def test_the_first_network_does_not_learn_from_a_file_that_is_the_seconds_alone(tmp_path):
    texts = [(f"a{n}", numbered_story(n % 6) * 3) for n in range(12)]
    files = [write_texts(tmp_path / f"{name}-train.jsonl", texts) for name in ("blogs", "fanfic")]
    recipe = edited_recipe("pan_style", "fast", tmp_path, assembled_documents=20, documents="{ fanfic = 30 }")
    examples = choose_examples(load_recipe("pan_style", recipe), read_corpus(files))
    assert {document.subset for document in examples.general} == {"blogs-train"}
    assert {document.subset for document in examples.narrative} == {
        *(f"{level} stories" for level in LEVELS),
        "stories of no level",
    }
    assert all(story.subset == f"{story.task} stories" for story in examples.narrative if story.task)
    assert not examples.only_stories


def tale(chance, author, sentences):
    """Even authors tell it in the past, and odd ones in the present and the first person."""
    subject, verbs = ("I", ["run", "look", "wait"]) if author % 2 else ("She", ["ran", "looked", "waited"])
    places = ["the gate", "the river", "a tower", "her door"]
    return [f"{subject} {chance.choice(verbs)} by {chance.choice(places)}." for _ in range(sentences)]


def test_a_model_keeps_a_network_for_stories_and_answers_each_document_with_its_own(tmp_path):
    chance = random.Random(0)
    fanfic = write_texts(tmp_path / "fanfic.jsonl", [(n, " ".join(tale(chance, n, 90))) for n in range(24)])
    forum = tmp_path / "pan" / "medium" / "train"
    forum.mkdir(parents=True)

    def posts():
        return [f"Why is port {chance.randrange(9999)} closed?? Any help (please)" for _ in range(6)]

    for number in range(80):
        (forum / f"problem-{number}.txt").write_text("\n".join(posts()))
        (forum / f"truth-problem-{number}.json").write_text(json.dumps({"changes": [1, 1, 1, 1, 0]}))
    settings = {"batch_units": 200, "rounds": 0, "held_out": 0.15, "documents": "{ fanfic = 250 }"}
    train(
        edited_recipe("pan_style", "fast", tmp_path, **settings),
        [tmp_path / "pan", fanfic],
        tmp_path / "model",
    )

    story = tale(chance, 0, 7) + tale(chance, 1, 7)  # two writers meet once, as at that level
    found = Detector.load(tmp_path / "model").predict([posts(), story, posts()], None, task="medium")
    assert [analysis.changes for analysis in found] == [
        (1, 1, 1, 1, 0),
        (0,) * 6 + (1,) + (0,) * 6,
        (1, 1, 1, 1, 0),
    ]
    assert re.search(
        r"Narrative: Other documents taken: `0 of", (tmp_path / "model" / "README.md").read_text()
    )


def test_carrying_on_with_stories_alone_changes_only_their_network(tmp_path):
    chance = random.Random(0)
    fanfic = write_texts(tmp_path / "fanfic.jsonl", [(n, " ".join(tale(chance, n, 23))) for n in range(12)])
    sizes = {"epochs": 2.0, "batch_units": 32, "held_out": 0.2, "documents": "{ fanfic = 12 }"}
    recipe = edited_recipe("pan_style", "fast", tmp_path, **sizes, assembled_documents=12)
    train(recipe, [fanfic], tmp_path / "model", start="fast")
    before, after = (ModelFolder.open("pan_style", model).weights for model in ("fast", tmp_path / "model"))
    changed = {name for name in before if before[name].tobytes() != after[name].tobytes()}
    assert set(after) == set(before) and "narrative/cells/0" in changed and "narrative/gate" not in changed
    assert all(name.startswith("narrative/") for name in changed)


def test_a_levels_easy_lone_writers_do_not_hide_the_false_alarms_on_other_stories():
    def scored(changes, task, log_odds):
        story = Document("", ["One.", "Two."], changes, None, True, assembled=True, task=task)
        return story, np.full((2, 2), log_odds)

    doubtful = [scored([0], None, 1.0), *[scored([1], None, 1.0)] * 9]
    rule, _ = tune(DecisionRule(), doubtful + [scored([0], "medium", -5.0)] * 40, told=False)
    assert not rule.changes(doubtful[0][1]).any()
