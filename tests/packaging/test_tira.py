"""Our side of a submission against the real client's offline parts."""

import json
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from tira.tira_cli import parse_args

from pan_style import cli as style_cli
from pan_verify import cli as verify_cli
from tools import images, submit, tira_output, tira_rules
from tools.images import ROOT, Refusal

AMD64 = {"Os": "linux", "Architecture": "amd64"}
CONTAINERD = {"DriverStatus": [["driver-type", "io.containerd.snapshotter.v1"]]}


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    shutil.copy(ROOT / ".gitignore", tmp_path)
    git(tmp_path, "init")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    git(tmp_path, "remote", "add", "origin", "git@example.org:team/project.git")
    return tmp_path


@pytest.mark.parametrize("system", images.SYSTEMS)
def test_the_client_parses_our_command_line(system, monkeypatch):
    options = submit.parse([system, "--task=a-task", "--dataset=a-set", "--team=us", "--base-image=base:1"])
    monkeypatch.setattr(
        sys, "argv", ["tira-cli", *submit.client_arguments(images.plan(system, options), options)]
    )
    parsed = parse_args()
    assert parsed.executable.__name__ == "code_submission_command"
    assert (parsed.task, parsed.dataset, parsed.tira_vm_id) == ("a-task", "a-set", "us")
    assert (parsed.path, parsed.file) == (str(ROOT), str(ROOT / f"Dockerfile.{system}"))
    assert parsed.build_args.split() == ["--build-arg", "BASE_IMAGE=base:1"]
    assert parsed.command == f"pan-{system} -i $inputDataset -o $outputDir"
    assert not parsed.allow_network
    assert not parsed.forward_environment_variable


@pytest.mark.parametrize(("system", "cli"), [("verify", verify_cli), ("style", style_cli)])
def test_we_parse_the_command_that_the_client_runs(system, cli):
    command = submit.as_tira_runs(submit.parse([system, "--check-only"]).command)
    parsed = cli.build_parser().parse(shlex.split(command)[1:])
    assert (str(parsed.input), str(parsed.output)) == ("/tira-data/input", "/tira-data/output")


@pytest.mark.parametrize(("argv", "wanted"), [(["style"], "TASK=ID"), (["verify", "--task=a"], "DATASET=ID")])
def test_submitting_without_a_task_or_dataset_stops_before_any_work(argv, wanted, capsys):
    with pytest.raises(SystemExit, match="2"):
        submit.main(argv)
    assert wanted in capsys.readouterr().err


def test_a_dataset_cannot_move_the_submission_to_another_task(capsys):
    assert submit.parse(["style", "--task=a", "--dataset=a/b"]).dataset == "b"
    with pytest.raises(SystemExit, match="2"):
        submit.main(["style", "--task=a", "--dataset=other/b"])
    assert "would register the software under that task" in capsys.readouterr().err


@pytest.mark.parametrize("description", [None, {"format": ["a"]}, {"format": [], "mirrors": {"inputs": {}}}])
def test_a_dataset_that_the_client_cannot_use_is_refused_before_the_build(description, monkeypatch, capsys):
    tira_rules.check_dataset("a/b", {"format": ["a"], "mirrors": {"inputs": {}}})
    monkeypatch.setattr(
        submit, "Client", lambda **_: SimpleNamespace(get_dataset={"a/b": description}.__getitem__)
    )
    monkeypatch.setattr(submit, "check", pytest.fail)
    assert submit.main(["verify", "--task=a", "--dataset=b"]) == 1
    assert "public mirror and a format, and a/b lacks one" in capsys.readouterr().err


def test_double_quotes_are_refused_and_single_ones_pass():
    command = "pan-style -i '${inputDataset}'"
    tira_rules.check_command(command)
    assert submit.as_tira_runs(command) == "pan-style -i '/tira-data/input'"
    with pytest.raises(Refusal, match="double quotes"):
        tira_rules.check_command('pan-style -i "$inputDataset"')


def test_a_baked_model_leaves_the_tree_clean_but_a_stray_file_does_not(repository):
    (repository / images.OWN_MODEL).mkdir(parents=True)
    (repository / images.OWN_MODEL / "config.json").touch()
    tira_rules.check_repository(repository)
    (repository / "notes.txt").touch()
    with pytest.raises(Refusal, match=r"(?s)clean tree.*notes\.txt"):
        tira_rules.check_repository(repository)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("remote remove origin", "with a remote"),
        ("switch --detach", "detached"),
        ("switch --orphan empty", "with a commit"),
        ("rm .gitignore", "clean tree"),
        ("remote set-url origin https://me:made-up@example.org/project", "user name or token"),
        ("remote set-url origin https://made-up@example.org/project", "user name or token"),
    ],
)
def test_a_repository_that_tira_would_reject(repository, change, cause):
    git(repository, *change.split())
    with pytest.raises(Refusal, match=cause) as refusal:
        tira_rules.check_repository(repository)
    assert "made-up" not in str(refusal.value)


@pytest.mark.parametrize(
    ("image", "engine", "cause"),
    [
        (AMD64 | {"Architecture": "arm64"}, {}, "linux/arm64"),
        (
            AMD64 | {"Descriptor": {"mediaType": "application/vnd.oci.image.index.v1+json"}},
            CONTAINERD,
            "provenance",
        ),
        (AMD64, CONTAINERD, "containerd"),
    ],
)
def test_an_image_that_tira_would_reject(image, engine, cause):
    tira_rules.check_image(AMD64, {"DriverStatus": None})
    tira_rules.check_image(AMD64 | {"Descriptor": {"mediaType": tira_rules.DOCKER_MANIFEST}}, CONTAINERD)
    with pytest.raises(Refusal, match=cause):
        tira_rules.check_image(image, engine)


@pytest.fixture(scope="module")
def answered(tmp_path_factory):
    """Real output for the examples, and for them laid out as TIRA has mounted problems since 2024."""
    folder = tmp_path_factory.mktemp("answered")
    for level in ("easy", "medium", "hard"):
        shutil.copytree(ROOT / "examples/style/dataset3", folder / "levels-input" / level / "train")
    inputs = {name: ROOT / "examples" / name for name in images.SYSTEMS} | {"levels": folder / "levels-input"}
    for name, problems in inputs.items():
        cli = verify_cli if name == "verify" else style_cli
        assert cli.main(["-i", str(problems), "-o", str(folder / name), "--model", "fast"]) == 0
    return {name: (problems, folder / name) for name, problems in inputs.items()}


def test_our_output_passes_the_clients_checks_and_ours(answered):
    pairs = len((ROOT / "examples/verify/pairs.jsonl").read_bytes().splitlines())
    assert tira_output.check("verify", *answered["verify"]) == pairs
    assert tira_output.check("style", *answered["style"]) == 9
    assert tira_output.check("style", *answered["levels"]) == 9


@pytest.mark.parametrize("system", images.SYSTEMS)
def test_a_run_that_wrote_nothing_fails_the_clients_check(system, tmp_path):
    with pytest.raises(Refusal, match="fails TIRA's check"):
        tira_output.check(system, ROOT / "examples" / system, tmp_path)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda answers: answers[1:], "no value from 0 to 1"),
        (lambda answers: [answer | {"value": 1.5} for answer in answers], "no value from 0 to 1"),
        (lambda answers: answers + answers[:1], "lines for"),
    ],
)
def test_answers_that_only_the_evaluator_would_fault(answered, tmp_path, damage, cause):
    problems, output = answered["verify"]
    answers = [json.loads(line) for line in (output / "answers.jsonl").read_bytes().splitlines()]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, damage(answers))))
    with pytest.raises(Refusal, match=cause):
        tira_output.check("verify", problems, tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"), [('{"changes": [1]}', "has 1 values"), ("{}", "neither"), (None, "missing")]
)
def test_solutions_that_only_the_evaluator_would_fault(answered, tmp_path, text, cause):
    problems, output = answered["style"]
    solution = shutil.copytree(output, tmp_path / "output") / "dataset3/solution-problem-2.json"
    solution.write_text(text) if text else solution.unlink()
    with pytest.raises(Refusal, match=cause):
        tira_output.check("style", problems, tmp_path / "output")
