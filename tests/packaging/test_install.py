"""The project as someone without a checkout installs and runs it."""

import json
import subprocess
import sys
import zipfile
from functools import partial

import pytest

import essays
from tools import tira_output
from tools.images import ROOT, SYSTEMS

pytestmark = pytest.mark.install


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def new_environment(folder):
    uv("venv", "--python", sys.executable, folder)
    return folder / "bin"


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_the_wheel_holds_the_packages_with_their_data_and_models_and_nothing_else(wheel):
    places = {f"{name}/pan_{name}": f"pan_{name}" for name in ("common", *SYSTEMS)}
    places |= {f"models/{system}": f"pan_{system}/models" for system in SYSTEMS}
    expected = {
        f"{place}/{file.relative_to(ROOT / folder)}"
        for folder, place in places.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and file.suffix != ".pyc"
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_beside_transformers_and_works_outside_the_checkout(source, wheel, tmp_path):
    scripts = new_environment(tmp_path / "venv")
    # The locked versions, but for tokenizers, which is for transformers to choose.
    locked = [
        line for line in (ROOT / "requirements.lock").read_text().splitlines() if "tokenizers" not in line
    ]
    (tmp_path / "locked.txt").write_text("\n".join(locked))
    for package in ("transformers", wheel if source == "wheel" else f"git+{ROOT.as_uri()}"):
        uv(
            "pip",
            "install",
            "--python",
            scripts / "python",
            "-c",
            (tmp_path / "locked.txt").as_uri(),
            package,
        )
    uv("pip", "check", "--python", scripts / "python")

    documents = [essays.EXAMPLES / f"formal-{name}.txt" for name in ("walking", "letters")]
    compared = json.loads(output(scripts / "pan-verify", "compare", *documents, "--json", cwd=tmp_path))
    assert (compared["model"], compared["same_author"]) == ("best", True)
    inspected = output(scripts / "pan-style", "inspect", essays.EXAMPLES / "three-voices.md", cwd=tmp_path)
    assert inspected.startswith("3 authors suggested")


@pytest.fixture(scope="module")
def lowest(wheel, tmp_path_factory):
    """Every dependency at its lower bound. `make test-lowest` runs all the tests on such an environment."""
    scripts = new_environment(tmp_path_factory.mktemp("lowest"))
    pyproject = ROOT / "pyproject.toml"
    uv("pip", "install", "--python", scripts / "python", "--resolution=lowest-direct", "-r", pyproject, wheel)
    assert "scikit-learn==1.6.0" in output(
        sys.executable, "-m", "uv", "pip", "freeze", "--python", scripts / "python"
    )
    return scripts


TRAIN_AND_PREDICT = """
import sys, pan_style.cli, pan_verify.cli, pan_verify.estimator
encoder, examples, *corpora = sys.argv[1:]
for system, cli, corpus in zip(("verify", "style"), (pan_verify.cli, pan_style.cli), corpora):
    assert not cli.main(["train", "--recipe=toy", "--encoder", encoder, "-i", corpus, "-o", f"toy-{system}"])
    assert not cli.main(["--model", f"toy-{system}", "-i", f"{examples}/{system}", "-o", system])
pairs = [("One text.", "Another."), ("A third.", "And a last one.")]
assert pan_verify.estimator.VerifierClassifier("toy-verify").fit(pairs, [0, 1]).predict(pairs).shape == (2,)
"""


def test_the_lowest_versions_train_and_predict(lowest, tiny_encoder, verify_corpus, style_corpus, tmp_path):
    arguments = tiny_encoder, ROOT / "examples", verify_corpus, style_corpus
    output(lowest / "python", "-c", TRAIN_AND_PREDICT, *arguments, cwd=tmp_path)
    for system in SYSTEMS:
        assert tira_output.check(system, ROOT / "examples" / system, tmp_path / system) > 0


def test_the_lowest_versions_read_every_format(lowest, tmp_path):
    essay = essays.essay("formal-walking")
    savers = {"md": essays.save_markdown, "pdf": partial(essays.save_pdf, firstLineIndent=24)}
    savers |= {
        name: getattr(essays, f"save_{name}") for name in ("docx", "odt", "rtf", "html", "epub", "eml")
    }
    for suffix, save in savers.items():
        save(tmp_path / f"a.{suffix}", essay)
    essays.save_text(tmp_path / "a.txt", [text.replace("lane", "lаne") for text in essay])
    first, second, *more = tmp_path.iterdir()
    read = json.loads(
        output(lowest / "pan-verify", "compare", first, second, "--known", *more, "--show-text", "--json")
    )
    assert [document["paragraphs"] for document in read["documents"]] == [essay] * 9
