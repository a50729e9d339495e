"""The built images, run as PAN and TIRA run them."""

import json
import subprocess

import pytest

from tools import tira_output
from tools.images import ROOT, SYSTEMS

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
    expected = ["LICENSE", "common", "models", "pyproject.toml", "requirements.lock", system, system]
    assert listed.stdout.split() == expected


@pytest.fixture
def image_restored(system):
    """Baking in another model moves the tag."""
    original = docker("image", "inspect", "--format={{.Id}}", f"pan-{system}").stdout.strip()
    yield
    docker("tag", original, f"pan-{system}")


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_model_from_make_reproduce_becomes_the_default(system, tmp_path, request, image_restored):
    def make(*arguments):
        subprocess.run(["make", "-C", ROOT, *arguments], check=True)

    corpus, result = request.getfixturevalue(f"{system}_corpus"), tmp_path / "my result"
    make("reproduce", f"SYSTEM={system}", f"DATA={corpus}", "RECIPE=toy", f"OUTPUT={result}")
    make("images", f"MODEL={result / 'model'}")
    assert predict(system, tmp_path / "default", options=STRANGER) != predict(
        system, tmp_path / "best", "--model=best"
    )
    script = 'cat "$PAN_MODEL/config.json"'
    baked = docker("run", *SANDBOX, "--entrypoint=sh", f"pan-{system}", "-c", script).stdout
    assert json.loads(baked) == json.loads((result / "model/config.json").read_bytes())
