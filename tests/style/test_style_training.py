import json
import random
from dataclasses import replace

import numpy as np
import pytest

from pan_common.encoder.source import EncoderSource
from pan_common.training.run import TrainingRun
from pan_style import Detector
from pan_style.cli import main
from pan_style.commands.train import train
from pan_style.data.training_corpus import UNKNOWN, Document, pair_labels, read_corpus
from pan_style.networks.document.examples import choose_examples
from recipes import edited_recipe, load_recipe
from run_inputs import flags, prose

DOCUMENT = [prose(random.Random(seed), 2) for seed in range(5)]


def assert_runtimes_agree(model):
    (ours,), (reference,) = (Detector.load(model, name).predict([DOCUMENT]) for name in ("auto", "keras"))
    assert ours.probabilities == pytest.approx(reference.probabilities, abs=0.02)


def test_a_bbcg_trained_whole_holds_its_encoder_and_both_runtimes_agree(toy_detector):
    assert (toy_detector / "encoder" / "fine-tuned.safetensors").is_file()
    assert_runtimes_agree(toy_detector)


def test_the_shipped_bbcg_recipe_trains(tmp_path, tiny_encoder, style_corpus):
    recipe = edited_recipe("pan_style", "bbcg", tmp_path, most_steps=2, batch_size=8)
    train(recipe, [style_corpus], tmp_path / "model", tiny_encoder)
    assert_runtimes_agree(tmp_path / "model")


def shouting_document(chance):
    """Of two authors, one writes in capitals."""
    loud = [chance.random() < 0.5 for _ in range(5)]
    units = [prose(chance, 1) for _ in loud]
    return [u.upper() if up else u for u, up in zip(units, loud, strict=True)], (np.diff(loud) * 1).tolist()


def write_labelled(folder, documents):
    folder.mkdir(parents=True)
    for number, (units, changes) in enumerate(documents):
        (folder / f"problem-{number}.txt").write_text("\n".join(units), encoding="utf-8")
        (folder / f"truth-problem-{number}.json").write_text(json.dumps({"changes": changes}))


def test_the_best_recipe_learns_from_a_folder_that_labels_only_changes(tmp_path, tiny_encoder):
    chance = random.Random(0)
    write_labelled(tmp_path / "pan25" / "easy" / "train", [shouting_document(chance) for _ in range(120)])
    recipe = edited_recipe("pan_style", "best", tmp_path, batch_units=60, rounds=1, held_out=0.2, members=2)
    train(recipe, [tmp_path / "pan25"], tmp_path / "model", tiny_encoder)
    documents, truth = zip(*(shouting_document(chance) for _ in range(20)), strict=True)
    found = [analysis.changes for analysis in Detector.load(tmp_path / "model").predict(documents)]
    assert np.mean(np.equal(found, truth)) > 0.9


def test_a_model_learns_each_tasks_habits_and_ignores_a_task_that_it_never_met(tmp_path):
    chance, answers = random.Random(0), {"easy": [1, 1, 1, 1], "hard": [0, 0, 0, 0]}
    for task, changes in answers.items():
        documents = [(shouting_document(chance)[0], changes) for _ in range(60)]
        write_labelled(tmp_path / "pan" / task / "train", documents)
    recipe = edited_recipe("pan_style", "fast", tmp_path, batch_units=60, rounds=1, held_out=0.2)
    train(recipe, [tmp_path / "pan"], tmp_path / "model")
    for task in answers:
        write_labelled(tmp_path / "in" / task, [(DOCUMENT, None)])
    assert main(flags(tmp_path / "in", tmp_path / "out", tmp_path / "model")) == 0
    for task, changes in answers.items():
        solution = tmp_path / "out" / task / "solution-problem-0.json"
        assert json.loads(solution.read_text()) == {"changes": changes}
    detector = Detector.load(tmp_path / "model")
    assert detector.predict([DOCUMENT], task="medium") == detector.predict([DOCUMENT])


def test_assembled_documents_keep_held_out_authors_apart_and_leave_out_bad_lines(tmp_path):
    lines = [{"author": n, "text": f"By{n} " + f"{'word ' * 20}by{n}. " * 200} for n in range(30)]
    nobodys = [{"author": None, "text": f"{'word ' * 20}nobody. " * 200}] * 5
    (tmp_path / "texts.jsonl").write_text("\n".join(["{broken", *map(json.dumps, lines + nobodys)]))
    recipe = load_recipe("pan_style", "fast")
    recipe = replace(recipe, data=replace(recipe.data, assembled_documents=200))
    names = {False: set(), True: set()}
    documents = choose_examples(recipe, read_corpus([tmp_path / "texts.jsonl"])).general
    for document in documents:
        signed = [unit.split()[-1] for unit in document.units]
        assert list(document.changes) == [a != b for a, b in zip(signed, signed[1:], strict=False)]  # noqa: RUF007
        names[document.held_out].update(signed)
    assert "nobody." not in names[True] | names[False]
    assert names[True] and names[False] and not names[True] & names[False]
    assert 0.2 < np.mean([not any(document.changes) for document in documents]) < 0.55


def test_after_two_changes_an_author_may_be_back():
    labels = pair_labels(Document("", "abcd", [0, 1, 1], None, False))
    assert labels[0].tolist() == [0, 0, 1, UNKNOWN]


@pytest.mark.slow
def test_the_paper_recipe_moves_the_real_bert_and_lowers_the_loss(tmp_path, style_corpus):
    from fine_tuning import assert_learned, two_layers_of
    from pan_style.networks import bbcg
    from pan_style.networks.bbcg.training import fine_tune_on_pairs

    recipe = two_layers_of(load_recipe("pan_style", "paper"))
    recipe = replace(recipe, training=replace(recipe.training, batch_size=2, epochs=5.0))
    source = EncoderSource.of(recipe.encoder)
    pairs = bbcg.choose_examples(recipe, read_corpus([style_corpus]))
    one_of_each = pairs.training[np.unique(pairs.training[:, 2], return_index=True)[1]]
    model, losses = fine_tune_on_pairs(
        TrainingRun(recipe, tmp_path, source, False), replace(pairs, training=one_of_each)
    )
    assert_learned(source, model, losses)
