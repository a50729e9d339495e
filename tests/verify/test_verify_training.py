import json
import re
import resource
from collections import Counter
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
from pan_verify.networks.peng21.examples import crossed_groups, draw_pairs, training_fragments
from pinned_answers import PINNED
from recipes import edited_recipe, load_recipe
from run_inputs import contents, write_pairs
from writers import new_pairs, strangers, write_author_folders, write_texts


def write_labelled(folder, pairs, same):
    write_pairs(folder, [{"id": number, "pair": pair} for number, pair in enumerate(pairs)])
    truth = [json.dumps({"id": number, "same": label}) for number, label in enumerate(same)]
    (folder / "truth.jsonl").write_text("\n".join(truth))
    return folder


def probabilities(model, pairs, runtime="auto"):
    return [verdict.probability for verdict in Verifier.load(model, runtime).predict(pairs)]


def test_drawn_pairs_are_balanced_and_span_two_works(tmp_path):
    texts = read_corpus([write_texts(tmp_path / "texts.jsonl", 5)]).texts
    pairs = draw_pairs(texts, 200, np.random.default_rng(0))
    assert sum(pair.same for pair in pairs) == 100
    assert all(pair.first.work != pair.second.work for pair in pairs if pair.same)


@pytest.mark.parametrize("fragments", [1, 3, 40])
def test_in_a_crossed_group_each_fragment_is_met_under_both_labels(fragments, tmp_path):
    texts = read_corpus([write_texts(tmp_path / "texts.jsonl", 5)]).texts
    pairs = draw_pairs(texts, 40, np.random.default_rng(0))
    inputs, groups = training_fragments(pairs, fragments, 30), crossed_groups(pairs, fragments, 32)
    assert sorted(groups.ravel()) == list(range(len(inputs)))
    for group in groups:
        met = {True: Counter(), False: Counter()}
        for example in group:
            met[pairs[example // fragments].same].update(enumerate(inputs[example]))
        assert met[True] == met[False]


def test_given_pairs_are_not_tied_to_each_other(tmp_path):
    pairs = read_corpus([write_labelled(tmp_path / "pairs", *new_pairs(8))]).pairs
    assert crossed_groups(pairs, 3, 32).tolist() == [[example] for example in range(3 * len(pairs))]


def test_one_author_with_two_texts_is_enough_for_both_labels(tmp_path):
    texts = read_corpus([write_texts(tmp_path / "texts.jsonl", 2)]).texts
    texts = [text for text in texts if text.author == texts[0].author] + [texts[-1]]
    pairs = draw_pairs(texts, 20, np.random.default_rng(0))
    assert sum(pair.same for pair in pairs) == 10
    assert all(pair.first is not pair.second for pair in pairs)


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


def test_our_recipe_learns_new_authors_in_the_languages_of_its_data(tmp_path):
    """From pairs as PAN has them, author-labelled lines, and folders of documents."""
    small = {"habits": 600, "other_habits": 300, "whitened_rank": 8, "tuned_rank": 4, "authors_per_step": 8}
    recipe = edited_recipe("pan_verify", "best", tmp_path, steps=12, folds=2, per_corpus=3, **small)
    recipe.write_text(recipe.read_text().replace("[trials]", '[trials]\nunseen = ["en-drama"]'))
    pairs, same = new_pairs(100)
    data = [
        write_labelled(tmp_path / "pairs", pairs[40:], same[40:]),
        write_texts(tmp_path / "en-drama-train.jsonl", 10),  # which the recipe keeps from the embedding
        write_texts(tmp_path / "essays-train.jsonl", 20),
        write_author_folders(tmp_path / "Briefe", 16, language="de", encoding="cp1252"),
    ]
    argv = ["train", "--recipe", recipe, "-i", *data, "-o", tmp_path / "model", "--encoding", "cp1252"]
    assert main(argv) == 0
    assert not (tmp_path / "model" / ".training").exists()
    verifier = Verifier.load(tmp_path / "model")
    assert verifier.languages == ("de", "en")
    assert json.loads((tmp_path / "model/config.json").read_text())["format_version"] == 3
    for language, kinds in (("en", {"pairs", "essays"}), ("de", {"Briefe"})):
        for reference in (None, strangers(10, language)):
            verdicts = verifier.predict(new_pairs(40, language)[0], reference)
            assert auc(same[:40], [verdict.probability for verdict in verdicts]) > 0.85
            assert {verdict.kind for verdict in verdicts} - {None} <= kinds
    assert verifier.predict(new_pairs(1, "el")[0])[0].limits == ("not_english",)
    assert "German only from Briefe, by 16 writers" in verifier.narrowly_learnt("de")
    assert not verifier.narrowly_learnt("en")
    known, questioned = zip(*pairs[:16:2], strict=True)
    found = verifier.attribute(questioned, dict(zip("abcdefgh", known, strict=True)), closed=True)
    assert np.mean([a.candidates[0].author == name for a, name in zip(found, "abcdefgh", strict=True)]) > 0.7
    likeliest = verifier.group([*known, *questioned]).links[:4]
    assert [link.second - link.first for link in likeliest] == [8] * 4


def test_a_recipe_of_the_first_release_trains_and_its_model_answers_in_its_language(tmp_path, tiny_encoder):
    data = write_texts(tmp_path / "texts.jsonl", 40, "de")
    train(PINNED / "format-1/verify/profile/recipe.toml", [data], tmp_path / "model", tiny_encoder)
    assert Verifier.load(tmp_path / "model").takes_reference
    pairs, same = new_pairs(40, "de")
    *german, english = Verifier.load(tmp_path / "model").predict(pairs + new_pairs(1)[0])
    assert auc(same, [verdict.probability for verdict in german]) > 0.85
    assert all(verdict.judged and not verdict.english for verdict in german)
    assert english.limits == ("unknown_language",)


def test_calibrate_takes_a_folder_for_each_author_and_lifts_the_hold_on_their_kind(tmp_path):
    data = write_author_folders(tmp_path / "class/2026", 12, works=3).parent
    assert main(["calibrate", "-i", data, "-o", tmp_path / "mine", "--model", "fast"]) == 0
    (pairs, same), mine, shipped = new_pairs(20), Verifier.load(tmp_path / "mine"), Verifier.load("fast")
    verdicts = mine.predict(pairs)
    assert not any(verdict.limits for verdict in verdicts)
    assert cllr(same, [v.probability for v in verdicts]) < cllr(same, probabilities("fast", pairs)) - 0.1
    scores = mine.held_out_scores(verdicts[0].length, verdicts[0])
    assert (len(scores.same), len(scores.different), scores.kind) == (36, 36, None)
    assert scores.alike
    ours, theirs = ([v.probability for v in own.predict(pairs, strangers(10))] for own in (mine, shipped))
    assert ours != pytest.approx(theirs, abs=0.01) and cllr(same, ours) < 0.5


def test_calibrate_says_when_it_cannot_draw_a_reference(tmp_path, capsys):
    data = write_author_folders(tmp_path / "few", 4, works=4)
    assert main(["calibrate", "-i", data, "-o", tmp_path / "mine", "--model", "fast"]) == 0
    assert "too few writers to draw a reference from" in capsys.readouterr().err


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
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, limits[1]))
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
    from pan_verify.networks.peng21.training import fine_tune_on_fragments

    recipe = two_layers_of(load_recipe("pan_verify", "paper"))
    recipe = replace(recipe, fragments=1, fine_tuning=replace(recipe.fine_tuning, batch_size=2, epochs=5.0))
    run = TrainingRun(recipe, tmp_path, EncoderSource.of(recipe.encoder), False)
    pairs = peng21.choose_examples(recipe, read_corpus([verify_corpus])).training
    one_of_each = [next(pair for pair in pairs if pair.same == same) for same in (True, False)]
    published = run.source
    classifier, losses = fine_tune_on_fragments(run, one_of_each)
    assert_learned(published, classifier, losses)
