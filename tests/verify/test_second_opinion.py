"""The fine-tuned encoder beside the style embedding, with the recipe that the manual gives."""

import random

import numpy as np
import pytest

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.embedding.authors import Author, Corpus
from pan_common.encoder.source import EncoderSource
from pan_common.io.errors import UsageError
from pan_common.training.run import TrainingRun
from pan_verify import Verifier
from pan_verify.commands.train import train
from pan_verify.data.training_corpus import read_corpus
from pan_verify.evaluation.measures import auc
from pan_verify.networks.contrastive import choose_examples
from pan_verify.networks.contrastive.second_opinion import PROJECTION, STACK, FragmentReader
from recipes import edited_recipe, load_recipe, with_the_manuals_tables
from writers import new_pairs, strangers, write_texts

SIZES = {
    **{"habits": 100, "whitened_rank": 2, "tuned_rank": 2, "author_axes": 2, "authors_per_step": 8},
    **{"steps": 4, "folds": 2, "per_corpus": 2, "pools": 1, "rank": 4, "width": 16},
}


def small_recipe(folder, **settings):
    whole = with_the_manuals_tables("pan_verify", "fast", "second_opinion", folder)
    return edited_recipe("pan_verify", whole, folder, **SIZES | settings)


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("second-opinion")
    data = [write_texts(folder / "essays.jsonl", 24), write_texts(folder / "Briefe.jsonl", 12, "de")]
    train(small_recipe(folder, epochs=0.0, doubt=99.0), data, folder / "model", tiny_encoder)
    return folder / "model"


@pytest.fixture(scope="module")
def verifiers(model):
    """With the second opinion, and without."""
    folder = ModelFolder.open("pan_verify", model)
    del folder.weights[STACK]
    return Verifier.load(model), Verifier(folder, "auto")


def probabilities(verifier, pairs, reference=None):
    return np.array([verdict.probability for verdict in verifier.predict(pairs, reference)])


def cosines(reader, pairs):
    return reader.read_doubtful(pairs, np.zeros(len(pairs)))[1][:, 1]


def work_by(author, chance):
    """A writer keeps to three of the marks, and a work to one letter, which is far more frequent."""
    marks = random.Random(author).sample("!#$%&()*+/:;<=>@", 3)
    return " ".join(chance.choices(marks + [chance.choice("bcdfg")] * 6, k=140))


def test_the_encoder_learns_to_hear_new_authors_over_their_topics(tmp_path, tiny_encoder):
    from pan_verify.networks.contrastive.encoder_tuning import tune_encoder

    chance, same, areas = random.Random(0), np.arange(200) % 2 == 0, []
    corpus = Corpus(0, "en", [Author(str(n), "", [work_by(n, chance) for _ in "abc"]) for n in range(150)])
    pairs = [
        (work_by(1000 + n, chance), work_by(n + (1000 if s else 2000), chance))
        for n, s in enumerate(same.tolist())
    ]
    recipe = load_recipe("pan_verify", small_recipe(tmp_path, steps=120, learning_rate=0.03))
    untuned, tuned = (
        TrainingRun(recipe, tmp_path, EncoderSource.of(recipe.encoder, tiny_encoder), True) for _ in "ab"
    )
    for run, projection in ((untuned, np.eye(16)), (tuned, tune_encoder(tuned, [corpus]))):
        areas.append(
            auc(same, cosines(FragmentReader(run.encoder, projection, recipe.second_opinion), pairs))
        )
    assert areas[1] > max(areas[0] + 0.05, 0.85)


def test_the_answer_follows_the_opinion_that_the_stack_believes(model):
    folder, (pairs, _) = ModelFolder.open("pan_verify", model), new_pairs(8)
    folder.weights[STACK] = np.array([0, 0.1, 0, 0, 0])
    verifier = Verifier(folder, "auto")
    assert np.array_equal(
        probabilities(verifier, pairs).argsort(), cosines(verifier._model._reader(), pairs).argsort()
    )


def test_neither_the_order_of_the_texts_nor_the_other_pairs_matter(verifiers):
    pairs, _ = new_pairs(6)
    alone = [probabilities(verifiers[0], [pair[::-1]])[0] for pair in pairs]
    assert probabilities(verifiers[0], pairs) == pytest.approx(alone, abs=0.01)


@pytest.mark.parametrize(("language", "reference"), [("de", None), ("en", strangers(10))], ids=["de", "ref"])
def test_it_is_not_asked_in_another_language_or_with_a_reference(verifiers, language, reference):
    pairs, _ = new_pairs(6, language)
    assert np.array_equal(*(probabilities(verifier, pairs, reference) for verifier in verifiers))


def test_it_reads_only_doubtful_pairs(verifiers):
    pairs, _ = new_pairs(4)
    rows, opinions = verifiers[0]._model._reader().read_doubtful(pairs, np.array([-100, 1, 100, -2]))
    assert rows.tolist() == [1, 3] and opinions[:, 0].tolist() == [1, -2]


def test_a_run_carries_on_from_its_weights(model, tmp_path):
    from pan_verify.networks.contrastive.encoder_tuning import tune_encoder

    first, recipe = (
        ModelFolder.open("pan_verify", model),
        load_recipe("pan_verify", small_recipe(tmp_path, steps=1, learning_rate=1e-9)),
    )
    run = TrainingRun(recipe, tmp_path, EncoderSource.of_model(recipe.encoder, first), True, first.weights)
    examples = choose_examples(recipe, read_corpus([write_texts(tmp_path / "more.jsonl", 20)]))
    assert tune_encoder(run, examples.corpora) == pytest.approx(first.weights[PROJECTION], abs=1e-4)


def test_frozen_layers_are_refused(tmp_path):
    with pytest.raises(UsageError, match="no frozen layers"):
        load_recipe("pan_verify", small_recipe(tmp_path, frozen_layers=1))
