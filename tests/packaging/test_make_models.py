"""`make models`: the catalogue, and every target with its own corpora and recipe at toy size."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from pan_common.artifacts.card import facts_on
from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.shipped import shipped_models, shipped_recipes
from pan_common.encoder import source
from pan_common.io.files import file_checksum
from recipes import edited_recipe
from run_inputs import contents
from tools import models
from tools.images import ROOT, SYSTEMS
from writers import write_texts

CATALOGUE = models.read_catalogue()
SHIPPED = [name for name, model in CATALOGUE.models.items() if model.shipped]

pytestmark = pytest.mark.filterwarnings("ignore:Even though the `tf.config")

_EMBEDDING = {
    "habits": 300,
    "whitened_rank": 8,
    "tuned_rank": 4,
    "authors_per_step": 8,
    "steps": 2,
    "folds": 2,
}
_DOCUMENTS = {"assembled_documents": 5, "documents": "{ fiction = 12, fanfic = 12 }", "held_out": 0.2}
_NETWORK = {"width": 8, "rounds": 0, "epochs": 0.01}
_QUICKER_TRACED = ("style/bbcg",)  # the others take too few steps to repay tracing
_SLOW = "verify/best", "verify/peng21", "style/best", "style/bbcg"  # other tests train these networks
TOY_SIZES = {
    **{f"verify/{name}": {**_EMBEDDING, "per_corpus": 2} for name in ("best", "fast", "open")},
    "verify/peng21": {"drawn_pairs": 32, "fragments": 1, "most_steps": 1, "epochs": 1.0},
    "style/best": {**_DOCUMENTS, **_NETWORK, "members": 1},
    "style/fast": {**_DOCUMENTS, **_NETWORK},
    "style/bbcg": {"most_steps": 1, "batch_size": 8, "lstm_units": 4, "filters": 4},
    "style/inspector": {**_EMBEDDING, "per_corpus": 2, "count": 40},
}


def make(*arguments):
    command = ["make", "--silent", "-C", ROOT, "models", "INSTALLED=", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def write_corpora(root, style_corpus):
    for key, corpus in CATALOGUE.corpora.items():
        if (file := root / corpus.path).suffix and not corpus.in_project:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_texts(file, {"fiction": 32, "fanfic": 6}.get(key, 1))
    shutil.copytree(style_corpus, root / "pan22")
    for edition, first in (("pan24", 3590), ("pan25", 0)):
        (folder := root / edition / "easy" / "train").mkdir(parents=True)
        for file in (style_corpus / "dataset2" / "train").iterdir():
            shutil.copyfile(file, folder / re.sub(r"\d+", lambda n: str(first + int(n[0])), file.name))  # noqa: B023


class Workshop:
    """The real catalogue, but for its recipes' sizes. Each model is built once."""

    def __init__(self, folder):
        self.folder, self.corpora, self.output = folder, folder / "my corpora", folder / "built"
        self.catalogue = models.read_catalogue()
        for name, model in self.catalogue.models.items():
            system = name.partition("/")[0]
            (folder / system).mkdir(exist_ok=True)
            model.recipe = str(
                edited_recipe(f"pan_{system}", model.recipe, folder / system, **TOY_SIZES[name])
            )

    def build(self, name, output=None):
        import tensorflow as tf

        tf.config.run_functions_eagerly(name not in _QUICKER_TRACED)
        try:
            assert models.build(self.catalogue, name, self.corpora, output or self.output) == 0
        finally:
            tf.config.run_functions_eagerly(False)
        return (output or self.output) / name


@pytest.fixture(scope="module")
def workshop(tmp_path_factory, style_corpus, tiny_encoder):
    made = Workshop(tmp_path_factory.mktemp("workshop"))
    write_corpora(made.corpora, style_corpus)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "_download", lambda name, revision: tiny_encoder)
        yield made


def test_the_catalogue_has_every_shipped_model_and_open_stays_out_of_models():
    assert set(SHIPPED) == {
        f"{system}/{name}" for system in SYSTEMS for name in shipped_models(f"pan_{system}")
    }
    for name, model in CATALOGUE.models.items():
        assert model.recipe in shipped_recipes(f"pan_{name.partition('/')[0]}")
        for output in (None, ROOT / "models"):
            target, work = models.folders_of(name, model, output)
            assert target == ROOT / ("models" if model.shipped else "build/models") / name
            assert work.is_relative_to(ROOT / "build")


def test_open_learns_from_just_those_corpora_of_best_that_allow_commercial_use_as_the_docs_say():
    allowed = [key for key, corpus in CATALOGUE.corpora_of("verify/best").items() if corpus.commercial]
    assert list(CATALOGUE.corpora_of("verify/open")) == allowed
    for key in allowed:
        assert not re.search("None stated|unconfirmed|NC|esearch", CATALOGUE.corpora[key].terms)
    section = (ROOT / "docs/training.md").read_text().partition("### Weights for commercial use")[2]
    rows = re.findall(r"(?m)^\|.*", section.partition("\n#")[0])
    assert sorted(re.findall("`(.+?)`", "".join(rows))) == sorted(allowed)


def test_make_has_a_target_for_each_model(tmp_path):
    (tmp_path / "python").write_text('#!/bin/sh\necho "$3|$4"\n')
    (tmp_path / "python").chmod(0o755)
    settings = f"BIN={tmp_path}", "CORPORA=it's $HOME"
    assert sorted(make(*settings).stdout.splitlines()) == sorted(f"{n}|--corpora=it's $HOME" for n in SHIPPED)
    assert make(*settings, "MODEL=verify/open").stdout.startswith("verify/open|")
    assert "MODEL takes one or more of verify/best" in make(*settings, "MODEL=best").stderr
    assert "make models CORPORA=DIR" in make(settings[0]).stderr


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.thorough] * (name in _SLOW)) for name in CATALOGUE.models]
)
def test_a_target_leaves_a_model_with_its_card_and_no_work(workshop, name):
    target = workshop.build(name)
    model = ModelFolder.open(f"pan_{name.partition('/')[0]}", target)
    card, corpora = (target / "README.md").read_text(encoding="utf-8"), CATALOGUE.corpora_of(name)
    assert [data["name"] for data in model.provenance["data"]] == [
        Path(c.path).name for c in corpora.values()
    ]
    assert all(data["sha256"] in card for data in model.provenance["data"])
    assert all(f"| {c.credit} | {c.source} | {c.terms} |" in card for c in corpora.values())
    assert ("non-commercial research only.**" in card) == (name not in ("verify/open", "verify/peng21"))
    assert facts_on(card)["Network"] == model.recipe["network"]
    written = card.replace(workshop.catalogue.models[name].recipe, "") + json.dumps(model.provenance)
    assert str(workshop.folder) not in written
    assert list(workshop.output.rglob(".*")) == []


def test_the_inspector_learns_the_embedding_of_fast_and_takes_its_files(workshop):
    ours = ModelFolder.open("pan_style", workshop.build("style/inspector"))
    twin = workshop.build("verify/fast")
    assert ours.checksums["embedding/en.safetensors"] == file_checksum(twin / "embedding/en.safetensors")
    theirs = ModelFolder.open("pan_verify", twin).weights
    # Each fitted its scoring with the embedding that it had trained itself.
    assert ours.weights["scoring/cosine"] == pytest.approx(theirs["scoring/cosine"], abs=0.01)


def test_real_make_trains_no_finished_model_again(workshop, tmp_path):
    before = contents(workshop.build("verify/open"))
    (catalogue := tmp_path / "catalogue.toml").write_text(toml_of(workshop.catalogue), encoding="utf-8")
    places = f"CORPORA={workshop.corpora}", f"OUTPUT={workshop.output}", f"ARGS=--catalogue={catalogue}"
    done = make(f"BIN={Path(sys.executable).parent}", "MODEL=verify/open", *places)
    assert (done.returncode, done.stdout) == (0, f"{workshop.output / 'verify/open'} is up to date.\n")
    assert contents(workshop.output / "verify/open") == before


def toml_of(catalogue):
    tables = msgspec.to_builtins(catalogue)
    sections = {"groups": tables.pop("groups")}
    sections |= {f'{kind}."{key}"': table for kind, named in tables.items() for key, table in named.items()}
    return "".join(
        f"[{title}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        for title, table in sections.items()
    )


def test_changed_data_or_a_changed_recipe_is_trained_and_a_failure_loses_nothing(
    workshop, tmp_path, monkeypatch
):
    name, commands = "style/fast", []
    finished = workshop.build(name)
    target = shutil.copytree(finished, tmp_path / name)
    (target / "notes.txt").write_text("Mine.")
    before = contents(target)
    corpora = shutil.copytree(workshop.corpora, tmp_path / "moved", copy_function=shutil.copyfile)
    monkeypatch.setattr("pan_style.cli.main", lambda command: commands.append(command) or 1)
    assert models.build(workshop.catalogue, name, corpora, tmp_path) == 0

    assert models.build(CATALOGUE, name, corpora, tmp_path) == 1
    write_texts(corpora / CATALOGUE.corpora["blogs"].path, 2)
    assert models.build(workshop.catalogue, name, corpora, tmp_path) == 1
    assert len(commands) == 2 and contents(target) == before
    split = Path(commands[1][commands[1].index("-i") + 2]) / "easy" / "validation"
    assert sorted(file.name for file in split.glob("problem-*")) == ["problem-3601.txt", "problem-3602.txt"]

    # A run that was stopped after its training, while it replaced the old model.
    shutil.copytree(finished, Path(commands[1][commands[1].index("-o") + 1]))
    (target / "weights.safetensors").write_bytes(b"")
    assert contents(workshop.build(name, tmp_path)) == before and len(commands) == 2


def test_missing_corpora_and_a_folder_in_the_way_are_named_before_any_work(workshop, tmp_path, capsys):
    assert models.main(["verify/peng21", f"--corpora={tmp_path}", f"--output={tmp_path}"]) == 2
    assert "lacks verify/fiction-train.jsonl" in capsys.readouterr().err
    (tmp_path / "verify/peng21").mkdir(parents=True)
    (tmp_path / "verify/peng21/README.md").write_text("Mine.")
    assert models.main(["verify/peng21", f"--corpora={workshop.corpora}", f"--output={tmp_path}"]) == 2
    assert "README.md" in capsys.readouterr().err
    assert list(contents(tmp_path).values()) == [b"Mine."]
