import json
import random
import re
import resource
from dataclasses import replace

import numpy as np
import pytest

from pan_common.encoder.source import EncoderSource
from pan_common.io.errors import UsageError
from pan_common.training.run import TrainingRun
from pan_verify import Verifier
from pan_verify.cli import main
from pan_verify.commands.train import train
from pan_verify.data.training_corpus import read_corpus
from pan_verify.evaluation.measures import auc, cllr
from pan_verify.networks.peng21.examples import draw_pairs
from pinned_answers import PINNED
from recipes import edited_recipe, load_recipe
from run_inputs import SENTENCES, contents, write_pairs

WORDS = sorted({word for text in SENTENCES for sentence in text for word in sentence.split()})


def by(author, chance, words=500):
    """Each author has favourite words."""
    return " ".join(chance.choices(WORDS + random.Random(author).sample(WORDS, 30) * 4, k=words))


def write_texts(file, authors):
    chance = random.Random(0)
    lines = [{"author": a, "work": w, "text": by(a, chance)} for a in range(authors) for w in "aab"]
    file.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return file


def new_pairs(count):
    chance, same = random.Random(1), [number % 2 == 0 for number in range(count)]
    return [(by(1000 + n, chance), by(n + (1000 if s else 2000), chance)) for n, s in enumerate(same)], same


def write_labelled(folder, pairs, same):
    write_pairs(folder, [{"id": number, "pair": pair} for number, pair in enumerate(pairs)])
    truth = [json.dumps({"id": number, "same": label}) for number, label in enumerate(same)]
    (folder / "truth.jsonl").write_text("\n".join(truth))
    return folder


def probabilities(model, pairs, runtime="auto"):
    return [verdict.probability for verdict in Verifier.load(model, runtime).predict(pairs)]


def test_drawn_pairs_are_balanced_and_span_two_works(tmp_path):
    _, texts = read_corpus([write_texts(tmp_path / "texts.jsonl", 5)])
    pairs = draw_pairs(texts, 200, np.random.default_rng(0))
    assert sum(pair.same for pair in pairs) == 100
    assert all(pair.first.work != pair.second.work for pair in pairs if pair.same)


def test_a_trained_peng21_holds_its_encoder_and_both_runtimes_agree(toy_verifier):
    pairs, _ = new_pairs(3)
    assert (toy_verifier / "encoder" / "fine-tuned.safetensors").is_file()
    expected = probabilities(toy_verifier, pairs, "keras")
    assert probabilities(toy_verifier, pairs) == pytest.approx(expected, abs=0.01)


@pytest.mark.slow
def test_a_model_records_its_encoders_commit_where_the_recipe_names_a_branch(tmp_path, verify_corpus):
    recipe = edited_recipe("pan_verify", "toy", tmp_path, revision='"main"', epochs=0.0, most_given_pairs=8)
    train(recipe, [verify_corpus], tmp_path / "model")
    config = json.loads((tmp_path / "model/config.json").read_text())
    assert re.fullmatch("[0-9a-f]{40}", config["recipe"]["encoder"]["revision"])
    assert 0 < probabilities(tmp_path / "model", new_pairs(1)[0])[0] < 1


def test_training_never_replaces_a_model(toy_verifier, verify_corpus):
    before = contents(toy_verifier)
    with pytest.raises(UsageError, match="already holds a model"):
        train("toy", [verify_corpus], toy_verifier)
    assert contents(toy_verifier) == before


@pytest.mark.parametrize("name", ["best", "fast"])
def test_our_recipes_learn_to_tell_new_authors(tmp_path, tiny_encoder, name):
    """best learns from author-labelled texts, and fast from pairs as PAN has them."""
    recipe = edited_recipe("pan_verify", name, tmp_path, habits=1200, pairs_per_trial=600, wccn_rank=10)
    pairs, same = new_pairs(160)
    if name == "best":
        data = write_texts(tmp_path / "texts.jsonl", 40)
    else:
        data = write_labelled(tmp_path / "pairs", pairs[40:], same[40:])
    train(recipe, [data], tmp_path / "model", tiny_encoder)
    assert auc(same[:40], probabilities(tmp_path / "model", pairs[:40])) > 0.85
    assert not (tmp_path / "model" / ".training").exists()


def test_calibrate_saves_a_model_that_fits_the_users_pairs(tmp_path):
    pairs, same = new_pairs(60)
    data = write_labelled(tmp_path / "pairs", pairs, same)
    assert main(["calibrate", "-i", str(data), "-o", str(tmp_path / "mine"), "--model", "fast"]) == 0
    before, after = probabilities("fast", pairs), probabilities(tmp_path / "mine", pairs)
    assert cllr(same, after) < cllr(same, before) - 0.1


def test_calibrate_on_a_full_disk_leaves_nothing(tmp_path, capsys):
    data = write_labelled(tmp_path / "pairs", *new_pairs(60))
    argv = ["calibrate", "-i", str(data), "-o", str(tmp_path / "new/mine"), "--model", "fast"]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, limits[1]))
    try:
        assert main(argv) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "cannot write a model to" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [data]


def test_calibrate_keeps_a_models_own_encoder(tmp_path):
    pairs, _ = new_pairs(24)
    before = probabilities(PINNED / "format-1/verify/profile", pairs)
    data = write_labelled(tmp_path / "pairs", pairs, [bool(p > np.median(before)) for p in before])
    argv = ["calibrate", "-i", data, "-o", tmp_path / "mine", "--model", PINNED / "format-1/verify/profile"]
    assert main(argv) == 0
    assert np.argsort(probabilities(tmp_path / "mine", pairs)).tolist() == np.argsort(before).tolist()


def test_calibrate_needs_both_kinds_of_pair(tmp_path, capsys):
    data = write_labelled(tmp_path / "pairs", new_pairs(12)[0], [True] * 12)
    assert main(["calibrate", "-i", str(data), "-o", str(tmp_path / "mine"), "--model", "fast"]) == 2
    assert "found 12 and 0" in capsys.readouterr().err


@pytest.mark.slow
def test_the_paper_recipe_moves_the_real_bert_and_lowers_the_loss(tmp_path, verify_corpus):
    from fine_tuning import assert_learned, two_layers_of
    from pan_verify.networks import peng21
    from pan_verify.networks.peng21.training import fine_tune

    recipe = two_layers_of(load_recipe("pan_verify", "paper"))
    recipe = replace(recipe, fragments=1, fine_tuning=replace(recipe.fine_tuning, batch_size=2, epochs=5.0))
    run = TrainingRun(recipe, tmp_path, EncoderSource.of(recipe.encoder), False)
    pairs = peng21.choose_examples(recipe, read_corpus([verify_corpus])).training
    one_of_each = [next(pair for pair in pairs if pair.same == same) for same in (True, False)]
    bert, losses = fine_tune(run, one_of_each)
    assert_learned(run.source, bert, losses)
