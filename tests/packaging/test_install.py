"""The project as someone without a checkout installs and runs it."""

import subprocess
import sys
import zipfile

import pytest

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


@pytest.fixture(scope="module", params=["wheel", "git"])
def scripts(request, tmp_path_factory):
    source = request.getfixturevalue("wheel") if request.param == "wheel" else f"git+{ROOT.as_uri()}"
    venv = tmp_path_factory.mktemp("venv")
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "--constraint", (ROOT / "requirements.lock").as_uri(), source)
    return venv / "bin"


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


@pytest.mark.parametrize("system", SYSTEMS)
def test_it_predicts_outside_the_checkout(scripts, system, tmp_path):
    problems = ROOT / "examples" / system
    subprocess.run([scripts / f"pan-{system}", "-i", problems, "-o", "out"], cwd=tmp_path, check=True)
    assert tira_output.check(system, problems, tmp_path / "out") > 0


@pytest.mark.parametrize("scripts", ["wheel"], indirect=True)
@pytest.mark.parametrize("system", SYSTEMS)
def test_it_trains_on_toy_data_and_predicts_with_the_result(scripts, system, tiny_encoder, request, tmp_path):
    corpus, problems = request.getfixturevalue(f"{system}_corpus"), ROOT / "examples" / system
    for arguments in (
        ["train", "--recipe", "toy", "--encoder", tiny_encoder, "-i", corpus, "-o", "model"],
        ["--model", "model", "-i", problems, "-o", "out"],
    ):
        subprocess.run([scripts / f"pan-{system}", *arguments], cwd=tmp_path, check=True)
    assert tira_output.check(system, problems, tmp_path / "out") > 0
