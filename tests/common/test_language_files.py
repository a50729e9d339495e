"""An embedding is stored, read and trained a language at a time."""

import pickle
import random
import shutil

import numpy as np
import pytest

from pan_common.artifacts.language_files import located, shared_folder
from pan_common.artifacts.model_folder import ModelFolder, save_model
from pan_common.embedding.authors import Author, Corpus, count_habits
from pan_common.embedding.config import EmbeddingSettings
from pan_common.embedding.folds import Fold, embedding_of, plan_folds
from pan_common.embedding.subjects import set_subjects
from pan_common.embedding.training import Languages
from pan_common.io.errors import PanError
from pan_common.text.ngrams import tokens_of
from pan_verify import Verifier
from tools.models import share_languages
from writers import by, new_pairs

SETTINGS = EmbeddingSettings(400, 4, 4, 2, 4, 2e-5, 40.0, other_habits=300)


def corpus(number, language, authors):
    chance = random.Random(number)
    works = [[by(author, chance, 200, language) for _ in "ab"] for author in range(authors)]
    return Corpus(number, language, [Author(str(name), "", own) for name, own in enumerate(works)])


def files_of(name):
    model = ModelFolder.open("pan_verify", name)
    return {located(model.path, *entry) for entry in model.checksums.items() if "/" in entry[0]}


def test_the_shipped_models_share_all_but_english_and_stay_small():
    best, fast = files_of("best"), files_of("fast")
    assert best | fast == set(shared_folder().iterdir())
    assert [file.name[:3] for file in best ^ fast] == ["en-"] * 2 and len(best & fast) == 30
    assert np.median([file.stat().st_size for file in best]) < 500_000
    assert sum(file.stat().st_size for file in shared_folder().parent.rglob("*")) < 80e6


def test_a_saved_model_holds_its_languages_and_reads_only_those_it_meets(tmp_path):
    shipped = ModelFolder.open("pan_verify", "fast")
    save_model(tmp_path, "pan_verify", shipped.recipe, shipped.weights, {}, [])
    pickled, german = pickle.dumps(Verifier.load(tmp_path)), tmp_path / "embedding/de.safetensors"
    expected = {code: Verifier.load("fast").predict(new_pairs(1, code)[0]) for code in ("en", "de")}
    german.write_bytes(german.read_bytes()[:-8] + b"damaged!")
    verifier = Verifier.load(tmp_path)
    assert verifier.predict(new_pairs(1)[0]) == expected["en"]
    with pytest.raises(PanError, match=r"damaged: embedding/de\.safetensors has changed"):
        verifier.predict(new_pairs(1, "de")[0])
    german.write_bytes(b"cut")
    with pytest.raises(PanError, match="damaged"):
        Verifier.load(tmp_path)
    shutil.rmtree(tmp_path / "embedding")
    assert pickle.loads(pickled).predict(new_pairs(1, "de")[0]) == expected["de"]


def test_sharing_keeps_equal_languages_once_and_drops_the_unused(tmp_path):
    for name, english in (("a", 1), ("b", 2)):
        weights = {"embedding/en/x": np.array([english]), "embedding/de/x": np.array([0])}
        save_model(tmp_path / "verify" / name, "pan_verify", {}, weights, {}, [])
    share_languages(tmp_path)
    assert sorted(file.name[:2] for file in (tmp_path / "embedding").iterdir()) == ["de", "en", "en"]
    assert not list(tmp_path.glob("verify/*/embedding"))
    shutil.rmtree(tmp_path / "verify/b")
    share_languages(tmp_path)
    assert sorted(file.name[:2] for file in (tmp_path / "embedding").iterdir()) == ["de", "en"]


def test_training_resumes_after_its_last_finished_language(tmp_path):
    corpora = [corpus(0, "en", 10), corpus(1, "de", 9), corpus(2, "el", 8)]
    whole = embedding_of(Languages(corpora, SETTINGS, 0), None, tmp_path)
    (tmp_path / "embedding-el.weights").unlink()
    # Other texts for the finished languages show that they are not trained again.
    others = [corpus(3, "en", 10), corpus(4, "de", 9), corpora[2]]
    resumed = embedding_of(Languages(others, SETTINGS, 0), None, tmp_path)
    assert whole.keys() == resumed.keys() and all(np.array_equal(whole[n], resumed[n]) for n in whole)


def test_a_fold_keeps_every_language_and_hides_a_new_writer_in_every_corpus():
    people = [Author(name, "", ["a", "b"], person=name) for name in ("ann lee", "bo day", "cy roe", "di fox")]
    corpora = [Corpus(0, "de", people), Corpus(1, "de", people[:1] + people[:0:-1]), Corpus(2, "tr", people)]
    assert [set(fold.left_out) for fold in plan_folds(corpora, 2)] == [{0}, {1}]
    fold = Fold(1, 4, frozenset())
    assert [{a.name for a in own.authors} for own in fold.learnt(corpora[:2])] == [{"ann lee", "cy roe"}] * 2


@pytest.mark.parametrize("are_set", [True, False])
def test_subjects_are_set_aside_only_where_writers_do_not_choose_them(are_set):
    chance = random.Random(0)

    def work(author, subject):
        return " ".join([by(author, chance, 60), *(f"s{subject}w{chance.randrange(20)}" for _ in range(40))])

    subjects = [chance.sample(range(6), 3) if are_set else [author // 2] * 3 for author in range(30)]
    authors = [Author(str(a), "", [work(a, subject) for subject in own]) for a, own in enumerate(subjects)]
    _, (counted,) = count_habits([Corpus(0, "en", authors)], 200)
    subject_of = {
        id(w): s
        for a, own in zip(counted.authors, subjects, strict=True)
        for w, s in zip(a.counted, own, strict=True)
    }
    found = [{subject_of[id(mate)] for mate in mates} for mates in set_subjects(counted)]
    assert found == ([{subject} for own in subjects for subject in own] if are_set else [])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("我们用R画图。", "我 们 用 R 画 图 。"),
        ("私はパンを食べました。", "私 は パン を 食 べました 。"),
        ("किसान खेत में रहा।", "किसान खेत में रहा ।"),
        ("Zoë didn't, naïve as she was", "Zoë didn't , naïve as she was"),
    ],
)
def test_words_suit_the_script(text, tokens):
    assert tokens_of(text) == tokens.split()
