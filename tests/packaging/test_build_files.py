"""The Makefile, the locks and the Dockerfiles, as far as they can be judged without building."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from argparse import Namespace

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tools import images
from tools.images import ROOT, Refusal

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ONLY_FOR_THE_APP = {"flask", "pathvalidate", "werkzeug"}


def make(folder, *arguments):
    return subprocess.run(["make", "--silent", "-C", folder, *arguments], capture_output=True, text=True)


def pins(lock):
    return [Requirement(line) for line in (ROOT / lock).read_text().splitlines() if line[0].isalnum()]


def requirements_of(extras):
    for extra in extras:
        for requirement in map(Requirement, PROJECT["optional-dependencies"][extra]):
            yield from (
                requirements_of(requirement.extras) if requirement.name == PROJECT["name"] else [requirement]
            )


def test_bare_make_lists_every_target():
    phony = re.search(r"^\.PHONY: (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split()
    assert [line.split()[1] for line in make(ROOT).stdout.splitlines()] == phony


def test_settings_reach_the_program_as_typed(tmp_path):
    (tmp_path / "python").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "python").chmod(0o755)
    data = """my "données"/it's $HOME `id` $(PWD), 100% #1.zip"""
    result = make(
        ROOT, "reproduce", f"BIN={tmp_path}", "INSTALLED=", "SYSTEM=style", f"DATA={data}", "OUTPUT=a b"
    )
    assert result.stdout.splitlines() == ["-m", "pan_style.reproduce", f"--data={data}", "--output=a b"]


@pytest.mark.parametrize("target", ["reproduce", "submit", "submit-check"])
def test_a_missing_system_is_named(target):
    result = make(ROOT, target, "INSTALLED=")
    assert result.returncode == 2
    assert "SYSTEM=verify or SYSTEM=style" in result.stderr


@pytest.mark.parametrize(
    ("lock", "extras"),
    [
        ("requirements.lock", ["keras"]),
        ("requirements-gpu.lock", ["gpu"]),
        ("requirements-dev.lock", ["dev", "ray", "tira"]),
    ],
)
def test_the_locks_are_current(lock, extras):
    for requirement in [*map(Requirement, PROJECT["dependencies"]), *requirements_of(extras)]:
        versions = [str(p.specifier)[2:] for p in pins(lock) if p.name == canonicalize_name(requirement.name)]
        if requirement.name in ONLY_FOR_THE_APP and "dev" not in extras:
            assert not versions, f"{requirement} would go into the images"
            continue
        assert versions, f"{requirement} is not in {lock}: run make lock"
        assert all(version in requirement.specifier for version in versions), f"{requirement}: run make lock"
    assert "://" not in (ROOT / lock).read_text()


def test_the_images_get_the_versions_that_the_tests_ran_with():
    tested = {(pin.name, pin.specifier) for pin in pins("requirements-dev.lock")}
    assert {(pin.name, pin.specifier) for pin in pins("requirements.lock")} <= tested


def test_every_dependency_has_a_lower_bound():
    needed = [*map(Requirement, PROJECT["dependencies"]), *requirements_of(["keras"])]
    assert [requirement for requirement in needed if ">=" not in str(requirement.specifier)] == []


def test_the_makefile_the_metadata_and_the_manual_accept_the_same_pythons(tmp_path):
    accepted = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
    stated = f"Python {accepted[0]} to {accepted[-1]}"
    assert stated in (ROOT / "docs/install.md").read_text()
    steps = make(ROOT, "--dry-run", "install", f"VENV={tmp_path}").stdout.splitlines()
    check = shlex.split(steps[0])[-1]
    for minor in range(9, 17):
        pretending = f"import sys; sys.version_info = (3, {minor}, 1); {check}"
        done = subprocess.run([sys.executable, "-c", pretending], capture_output=True, text=True)
        assert (done.returncode, stated in done.stderr) == (
            (0, False) if f"3.{minor}" in accepted else (1, True)
        )


def test_a_gpu_image_differs_only_by_cuda():
    plain, gpu = ({str(pin) for pin in pins(lock)} for lock in ("requirements.lock", "requirements-gpu.lock"))
    assert plain < gpu and all(pin.startswith("nvidia-") for pin in gpu - plain)
    assert "--build-arg LOCK=requirements-gpu.lock" in " ".join(
        images.plan("style", Namespace(gpu="1", build_args="", base_image=None, model=None)).arguments
    )
    assert "!requirements-gpu.lock" in (ROOT / ".dockerignore").read_text().split()


def test_the_dockerfiles_differ_only_in_the_system():
    swapped = {"verify": "style", "style": "verify", "Verifier": "Detector"}
    verify = (ROOT / "Dockerfile.verify").read_text()
    assert (
        re.sub("|".join(swapped), lambda m: swapped[m[0]], verify) == (ROOT / "Dockerfile.style").read_text()
    )


def test_the_images_fetch_the_encoder_that_both_systems_name():
    def encoders(system):
        recipes = [tomllib.loads(file.read_text()) for file in ROOT.glob(f"{system}/*/recipes/*.toml")]
        return {(r["encoder"]["name"], r["encoder"]["revision"]) for r in recipes if "encoder" in r}

    [(name, revision)] = encoders("verify") & encoders("style")
    assert re.search(
        rf"(?s)hf download .*{name} .*--revision {revision}", (ROOT / "Dockerfile.verify").read_text()
    )


@pytest.mark.parametrize(
    ("model", "systems"), [("peng21", ["verify"]), ("bbcg", ["style"]), ("fast", ["verify", "style"])]
)
def test_a_shipped_name_chooses_the_images(model, systems):
    assert images.systems_of(model) == systems
    assert images.place_model(systems[0], model) == f"models/{systems[0]}/{model}"


def test_a_users_model_replaces_the_last_one_in_the_build_context(tmp_path):
    model = shutil.copytree(ROOT / "models/style/fast", tmp_path / "mon modèle")
    context = tmp_path / "checkout"
    (context / images.OWN_MODEL / "left-over").mkdir(parents=True)
    placed = context / images.place_model("style", str(model), context)
    assert {f.name: f.read_bytes() for f in placed.iterdir()} == {
        f.name: f.read_bytes() for f in model.iterdir()
    }
    assert images.place_model("style", str(placed), context) == images.OWN_MODEL
    assert (placed / "config.json").exists()


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("bbcg", "not a model for pan-verify"),
        (str(ROOT / "models/style/fast"), "not a model for pan-verify"),
        ("bset", r"neither a shipped model \(bbcg, best, fast, inspector, peng21\)"),
    ],
)
def test_a_wrong_model_is_refused_before_the_build(model, cause):
    with pytest.raises(Refusal, match=cause):
        images.place_model("verify", model)
