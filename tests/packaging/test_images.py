"""The built images, run as PAN and TIRA run them."""

import json
import subprocess
from importlib import import_module

import pytest

from attribution_folders import write_collection
from essays import save_docx
from run_inputs import flags
from tools import tira_output
from tools.images import ROOT, SYSTEMS
from writers import write_author_folders

pytestmark = pytest.mark.docker

SANDBOX = ["--rm", "--network=none", "--cpus=1", "--memory=10g"]
STRANGER = ["--user=54321:54321"]  # has neither a name nor a home


def docker(*arguments):
    return subprocess.run(["docker", *map(str, arguments)], capture_output=True, text=True, timeout=600)


def predict(system, output, *arguments, options=()):
    output.mkdir()
    output.chmod(0o777)
    volumes = ["-v", f"{ROOT / 'examples' / system}:/in:ro", "-v", f"{output}:/out"]
    run = docker("run", *SANDBOX, *volumes, *options, f"pan-{system}", *arguments)
    assert run.returncode == 0, run.stderr
    assert "export" not in run.stderr.lower()  # the image holds them all
    assert tira_output.check(system, ROOT / "examples" / system, output) > 0
    return {file.relative_to(output): file.read_bytes() for file in output.rglob("*.json*")}


@pytest.mark.parametrize("system", SYSTEMS)
def test_root_and_a_user_without_a_home_get_the_default_models_answers(system, tmp_path):
    as_root = predict(system, tmp_path / "root")
    assert predict(system, tmp_path / "user", "--model=best", options=STRANGER) == as_root


@pytest.mark.parametrize(
    ("system", "model", "runtime"),
    [
        ("verify", "peng21", "auto"),
        ("verify", "fast", "keras"),
        ("style", "bbcg", "auto"),
        ("style", "fast", "auto"),
    ],
)
def test_the_other_models_and_keras_work_offline(system, model, runtime, tmp_path):
    assert predict(system, tmp_path / "out", f"--model={model}", f"--runtime={runtime}", options=STRANGER)


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_empty_input_mentions_the_usual_cause(system):
    run = docker("run", *SANDBOX, "-v", "/in", f"pan-{system}")
    assert run.returncode == 2
    assert "volume" in run.stderr


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_image_holds_its_own_system_and_nothing_else_of_the_checkout(system):
    listed = docker(
        "run", *SANDBOX, "--entrypoint=sh", f"pan-{system}", "-c", "ls -A /app; ls -A /app/models"
    )
    expected = ["LICENSE", "common", "models", "pyproject.toml", "requirements.lock", system]
    assert listed.stdout.split() == [*expected, "embedding", system]
    installed = "ls /opt/venv/bin /opt/venv/lib/*/site-packages"
    names = set(docker("run", *SANDBOX, "--entrypoint=sh", f"pan-{system}", "-c", installed).stdout.split())
    assert {name for name in names if name.startswith("pan-")} == {f"pan-{system}"}
    assert "numpy" in names and not {"flask", "werkzeug"} & names


@pytest.fixture
def on_my_files(tmp_path):
    """Runs pan-verify on `tmp_path / "in"`, as a user without a home."""
    (tmp_path / "out").mkdir()
    (tmp_path / "out").chmod(0o777)
    volumes = ["-v", f"{tmp_path / 'in'}:/in:ro", "-v", f"{tmp_path / 'out'}:/out", "--workdir=/in"]

    def run(*arguments):
        done = docker("run", *SANDBOX, *STRANGER, *volumes, "pan-verify", *arguments, "--model=fast")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_attribute_and_group_answer_on_documents(on_my_files, tmp_path):
    known = write_author_folders(tmp_path / "in/known", 4, works=3)
    save_docx(tmp_path / "in/letter.docx", [(known / "Writer 2/00.txt").read_text()])
    (known / "Writer 2/00.txt").unlink()

    def written(name):
        return "--json", f"--csv=/out/{name}.csv", f"--report=/out/{name}.html"

    answer = json.loads(on_my_files("attribute", "letter.docx", "--candidates=known", *written("a")))
    assert answer["texts"][0]["candidates"][0]["author"] == "Writer 2"
    groups = json.loads(on_my_files("group", ".", "--authors=4", *written("g")))["groups"]
    assert {"letter.docx", "known/Writer 2/01.txt", "known/Writer 2/02.txt"} in map(set, groups)
    assert {file.name for file in (tmp_path / "out").iterdir()} == {"a.csv", "a.html", "g.csv", "g.html"}


def test_attribute_answers_pans_folders_from_in_to_out(on_my_files, tmp_path):
    truth = write_collection(tmp_path / "in", ["UTF-8"])
    on_my_files("attribute", "--closed")
    assert json.loads((tmp_path / "out/answers-problem00001.json").read_bytes()) == truth


@pytest.fixture
def image_restored(system):
    """Baking in another model moves the tag."""
    original = docker("image", "inspect", "--format={{.Id}}", f"pan-{system}").stdout.strip()
    yield
    docker("tag", original, f"pan-{system}")


# The Dockerfiles differ only in the system's name, so one of them is enough for every change.
@pytest.mark.parametrize("system", ["verify", pytest.param("style", marks=pytest.mark.thorough)])
def test_the_model_from_make_reproduce_becomes_the_default(
    system, tiny_encoder, tmp_path, request, image_restored
):
    def make(*arguments):
        subprocess.run(["make", "-C", ROOT, *arguments], check=True)

    corpus, result = request.getfixturevalue(f"{system}_corpus"), tmp_path / "my result"
    settings = f"SYSTEM={system}", f"DATA={corpus}", "RECIPE=toy", f"ENCODER={tiny_encoder}"
    make("reproduce", *settings, f"OUTPUT={result}")
    make("images", f"MODEL={result / 'model'}")
    in_image, here = predict(system, tmp_path / "image", options=STRANGER), tmp_path / "here"
    arguments = flags(ROOT / "examples" / system, here, result / "model")
    assert import_module(f"pan_{system}.cli").main(arguments) == 0
    for name, content in in_image.items():
        expected = [
            pytest.approx(json.loads(line), abs=1e-3) for line in (here / name).read_bytes().splitlines()
        ]
        assert list(map(json.loads, content.splitlines())) == expected
