"""The project as someone without a checkout installs and runs it."""

import json
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from functools import partial

import pytest
from packaging.specifiers import SpecifierSet

import essays
from app_client import running_app
from pan_common.encoder.tokenizer import Tokenizer
from pinned_answers import PINNED
from tools import tira_output
from tools.images import ROOT, SYSTEMS

pytestmark = pytest.mark.install

EXAMPLES = ROOT / "examples"
FORMAL = [essays.EXAMPLES / f"formal-{name}.txt" for name in ("walking", "letters")]


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def uv(*arguments):
    """Without this project's own settings, which a user lacks."""
    return output(sys.executable, "-m", "uv", "--quiet", "--no-config", *arguments)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def new_environment(folder):
    uv("venv", "--python", sys.executable, folder)
    return folder / "bin"


def install_locked(scripts, *arguments):
    """But for tokenizers, which is for transformers to choose."""
    lines, locked = (ROOT / "requirements.lock").read_text().splitlines(), scripts.with_name("locked.txt")
    locked.write_text("\n".join(line for line in lines if "tokenizers" not in line))
    uv("pip", "install", "--python", scripts / "python", "-c", locked.as_uri(), *arguments)


def versions(scripts):
    listed = json.loads(uv("pip", "list", "--python", scripts / "python", "--format=json"))
    return {package["name"]: package["version"] for package in listed}


def test_the_wheel_holds_the_packages_with_their_data_and_models_and_nothing_else(wheel):
    places = {f"{name}/pan_{name}": f"pan_{name}" for name in ("common", "app", *SYSTEMS)}
    places |= {f"models/{system}": f"pan_{system}/models" for system in SYSTEMS}
    places["models/embedding"] = "pan_common/models"
    places |= {f"examples/{name}": f"pan_app/examples/{name}" for name in ("attribution", "documents")}
    expected = {
        f"{place}/{file.relative_to(ROOT / folder)}"
        for folder, place in places.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and file.suffix != ".pyc"
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("platform", ["x86_64-manylinux_2_28", "aarch64-manylinux_2_35"])
def test_the_lock_needs_no_compiler_on_the_oldest_and_the_newest_python(platform):
    accepted = SpecifierSet(
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    )
    oldest, *_, newest = accepted.filter(f"3.{minor}" for minor in range(30))
    for python in (oldest, newest):
        target = f"--python-version={python}", f"--python-platform={platform}", "--only-binary=:all:"
        assert "h5py==" in uv("pip", "compile", ROOT / "requirements-dev.lock", *target)


@pytest.fixture(scope="module")
def plain(wheel, tmp_path_factory):
    """With no extra, and compiled as pip does it."""
    scripts = new_environment(tmp_path_factory.mktemp("plain"))
    install_locked(scripts, "--compile-bytecode", wheel)
    return scripts


def test_a_plain_install_takes_at_most_600_mb_and_has_no_keras(plain):
    assert not {"keras", "tensorflow", "openvino"} & set(versions(plain))
    assert sum(512 * file.lstat().st_blocks for file in plain.parent.rglob("*")) <= 600_000_000


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_plain_install_answers_and_scores_pans_folders(system, plain, tmp_path):
    program, problems = plain / f"pan-{system}", EXAMPLES / system
    output(program, "-i", problems, "-o", "out")
    assert tira_output.check(system, problems, tmp_path / "out") > 0
    truth, answers = {"verify": ("-i", "-a"), "style": ("-t", "-p")}[system]
    assert output(program, "evaluate", truth, problems, answers, "out")


def test_a_plain_install_runs_the_commands_on_documents(plain, tmp_path):
    def answer(*arguments):
        return json.loads(output(plain / "pan-verify", *arguments, "--json", f"--report={arguments[0]}.html"))

    known, questioned = (EXAMPLES / "attribution" / name for name in ("candidates", "questioned/camping.txt"))
    assert answer("compare", *FORMAL)["same_author"]
    assert answer("attribute", questioned, "--candidates", known)["texts"][0]["author"] == "chatty"
    assert len(answer("group", known, "--authors=3")["groups"]) == 3
    assert answer("validate", known)["attribution"]["texts"] == 6
    (tmp_path / "submitted").mkdir()
    shutil.copy(questioned, tmp_path / "submitted/chatty.txt")
    assert answer("screen", "submitted", "--known", known)["texts"][0]["author"] == "chatty"
    inspected = output(plain / "pan-style", "inspect", essays.EXAMPLES / "three-voices.md", "--report=i.html")
    assert inspected.startswith("3 authors suggested")
    assert len(list(tmp_path.glob("*.html"))) == 6


@pytest.mark.parametrize("install", ["plain", "lowest"])
def test_the_app_serves_its_page_and_answers_on_an_example_of_its_own(install, request, tmp_path):
    with running_app(tmp_path, request.getfixturevalue(install) / "pan-app") as app:
        assert b"What do you want to know?" in app.get("/") and app.get("/static/page.js")
        drop = app.drop({"voices.md": app.get("/examples/documents/three-voices.md")})
        assert b"3 authors suggested" in app.get(f"{app.answer('inspect', documents=drop)}/report.html")


def test_a_plain_install_calibrates(plain, verify_corpus, tmp_path):
    output(plain / "pan-verify", "calibrate", "--model=fast", "-i", verify_corpus, "-o", "mine")
    assert (tmp_path / "mine/config.json").is_file()


ANSWER = """
import json, sys
sys.path.append(sys.argv[1])
from pinned_answers import ANSWERS
print(json.dumps(ANSWERS[sys.argv[2]](sys.argv[3], "auto")))
"""


@pytest.mark.parametrize("name", ["verify/best", "style/best", "style/fast", "style/inspector"])
def test_a_plain_install_gives_the_answers_of_keras(name, plain):
    pinned = json.loads((PINNED / "shipped.json").read_text())[name]
    found = json.loads(output(plain / "python", "-c", ANSWER, ROOT / "tests", *name.split("/")))
    assert found["probabilities"] == pytest.approx(pinned["probabilities"], abs=2e-4)
    assert found["decisions"] == pinned["decisions"]


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("pan-verify --model=peng21", "keras"),
        ("pan-style --model=bbcg", "keras"),
        (f"pan-verify --model={shlex.quote(str(PINNED / 'format-1/verify/profile'))}", "keras"),
        ("pan-verify --runtime=keras", "keras"),
        ("pan-style train --recipe=fast", "keras"),
        ("pan-style --runtime=openvino", "openvino"),
    ],
    ids=["peng21", "bbcg", "profile", "runtime keras", "train", "runtime openvino"],
)
def test_what_needs_an_extra_prints_the_command_before_any_download(command, extra, plain, monkeypatch):
    monkeypatch.setenv("HF_HOME", "empty")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    program, *flags = shlex.split(command)
    problems = EXAMPLES / program.removeprefix("pan-")
    done = subprocess.run(
        [plain / program, *flags, "-i", problems, "-o", "out"], capture_output=True, text=True
    )
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2 and message.endswith(f"pip install 'pan-authorship[{extra}]'")


TOKENIZE = """
import json, pathlib, sys
from pan_common.encoder.tokenizer import Tokenizer
print(json.dumps(Tokenizer(pathlib.Path(sys.argv[1])).pack(sys.argv[2:])))
"""


def test_a_git_install_works_beside_transformers_and_the_printed_command_adds_keras(tiny_encoder, tmp_path):
    scripts = new_environment(tmp_path / "venv")
    for package in ("transformers", f"git+{ROOT.as_uri()}"):
        install_locked(scripts, package)
    assert not {"keras", "tensorflow"} & set(versions(scripts))
    compared = json.loads(output(scripts / "pan-verify", "compare", *FORMAL, "--json"))
    assert (compared["model"], compared["same_author"]) == ("best", True)
    output(scripts / "pan-style", "-i", EXAMPLES / "style", "-o", "out")
    assert tira_output.check("style", EXAMPLES / "style", tmp_path / "out") > 0

    texts = ["A typed [SEP] stays text.", "Too long. " * 200]
    packed = json.loads(output(scripts / "python", "-c", TOKENIZE, tiny_encoder, *texts))
    assert packed == [list(own) for own in Tokenizer(tiny_encoder).pack(texts)]
    assert versions(scripts)["tokenizers"].startswith("0."), (
        "transformers now takes tokenizers 1: require that, and delete the older API from `_batch_encoder`"
    )

    install_locked(scripts, "pan-authorship[keras]")
    uv("pip", "check", "--python", scripts / "python")
    assert {"keras", "keras-nlp", "tensorflow", "openvino"} <= set(versions(scripts))


@pytest.fixture(scope="module")
def lowest(wheel, tmp_path_factory):
    """Every dependency at its lower bound. `make test-lowest` runs all the tests on such an environment."""
    scripts = new_environment(tmp_path_factory.mktemp("lowest"))
    wanted = "--resolution=lowest-direct", "-r", ROOT / "pyproject.toml", "--extra=keras", wheel
    uv("pip", "install", "--python", scripts / "python", *wanted)
    assert (versions(scripts)["scikit-learn"], versions(scripts)["keras"]) == ("1.6.0", "3.15.1")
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
    arguments = tiny_encoder, EXAMPLES, verify_corpus, style_corpus
    output(lowest / "python", "-c", TRAIN_AND_PREDICT, *arguments)
    for system in SYSTEMS:
        assert tira_output.check(system, EXAMPLES / system, tmp_path / system) > 0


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
