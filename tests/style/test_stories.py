import json
import random
import re

import numpy as np
import pytest

from pan_style import Detector
from pan_style.commands.train import train
from pan_style.data.stories import assemble_story, cut_excerpts
from pan_style.data.training_corpus import read_corpus
from pan_style.networks.document.examples import choose_examples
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
        assert list(story.changes) == [a != b for a, b in zip(writers, writers[1:], strict=False)]  # noqa: RUF007
        assert len(set(story.units)) == len(story.units) == 32
    rates = np.array([np.mean(story.changes) for story in stories])
    assert np.mean(rates == 0) > 0.15 and np.mean(rates > 0.35) > 0.08


def test_in_some_stories_strangers_write_of_one_cast(stories):
    shared = [len({unit.split()[1] for unit in s.units}) == 1 for s in stories if any(s.changes)]
    assert 0.25 < np.mean(shared) < 0.55


def test_the_first_network_does_not_learn_from_a_file_that_is_the_seconds_alone(tmp_path):
    texts = [(f"a{n}", numbered_story(n % 6) * 3) for n in range(12)]
    files = [write_texts(tmp_path / f"{name}-train.jsonl", texts) for name in ("blogs", "fanfic")]
    recipe = edited_recipe("pan_style", "fast", tmp_path, assembled_documents=20, documents="{ fanfic = 30 }")
    examples = choose_examples(load_recipe("pan_style", recipe), read_corpus(files))
    assert {document.subset for document in examples.general} == {"blogs-train"}
    assert {document.subset for document in examples.narrative} == {"fanfic-train by sentence"}


def tale(chance, author, sentences):
    """Even authors tell it in the past, and odd ones in the present and the first person."""
    subject, verbs = ("I", ["run", "look", "wait"]) if author % 2 else ("She", ["ran", "looked", "waited"])
    places = ["the gate", "the river", "a tower", "her door"]
    return [f"{subject} {chance.choice(verbs)} by {chance.choice(places)}." for _ in range(sentences)]


def test_a_model_keeps_a_network_for_stories_and_answers_each_document_with_its_own(tmp_path):
    chance = random.Random(0)
    fanfic = write_texts(tmp_path / "fanfic.jsonl", [(n, " ".join(tale(chance, n, 90))) for n in range(24)])
    forum = tmp_path / "pan" / "easy" / "train"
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

    story = tale(chance, 0, 7) + tale(chance, 1, 7)
    found = Detector.load(tmp_path / "model").predict([posts(), story, posts()], None, task="easy")
    assert [analysis.changes for analysis in found] == [
        (1, 1, 1, 1, 0),
        (0,) * 6 + (1,) + (0,) * 6,
        (1, 1, 1, 1, 0),
    ]
    assert re.search(
        r"Narrative: Other documents taken: `0 of", (tmp_path / "model" / "README.md").read_text()
    )
