"""Check locally all that TIRA would reject, then hand over to its client.

The client keeps the token from `tira-cli login` to itself: nothing here reads or passes it.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from tira.local_execution_integration import LocalExecutionIntegration
from tira.rest_api_client import Client

from pan_common.io.errors import PanError
from tools import images, tira_output, tira_rules
from tools.images import ROOT, Build, Refusal


def client_arguments(build: Build, options: argparse.Namespace) -> list[str]:
    flags = {
        "path": build.root,
        "file": build.dockerfile,
        "command": options.command,
        "task": options.task,
        "dataset": options.dataset,
        "tira-vm-id": options.team,
        "build-args": " ".join(build.arguments),
    }
    # Joined by =, or the client would take build arguments for options of its own.
    return ["code-submission", *(f"--{name}={value}" for name, value in flags.items() if value)]


def as_tira_runs(command: str) -> str:
    """The command with TIRA's variables replaced, by the client itself."""
    plan = LocalExecutionIntegration().run(
        image="image", command=command, input_dir="in", output_dir="out", dry_run=True
    )
    return plan["docker"].partition(" --entrypoint sh image -c ")[2][1:-1]


def run_as_tira(image: str, command: str, problems: Path, output: Path) -> None:
    """As TIRA's smallest class does, but without the privileged container that its runner asks for."""
    options = ["--rm", "--network=none", "--cpus=1", "--memory=10g", "--entrypoint=sh"]
    options += [f"--volume={problems.resolve()}:/tira-data/input:ro", f"--volume={output}:/tira-data/output"]
    options += [f"--env={name}=/tira-data/input" for name in ("inputDataset", "TIRA_INPUT_DATASET")]
    options += [f"--env={name}=/tira-data/output" for name in ("outputDir", "TIRA_OUTPUT_DIR")]
    run = subprocess.run(["docker", "run", *options, image, "-c", f"sleep .1; {as_tira_runs(command)}"])
    if run.returncode:
        raise Refusal(f"`{command}` ended with status {run.returncode} in {image}; its message is above.")


def docker_says(*arguments: str) -> dict[str, Any]:
    return json.loads(subprocess.check_output(["docker", *arguments, "--format={{json .}}"]))


def check_dataset(task: str, dataset: str) -> None:
    """Before the build. The client would end in a bare ValueError after it."""
    name = f"{task}/{dataset}"
    try:
        description = Client(failsave_retries=1, failsave_max_delay=1).get_dataset(name)
    except (ValueError, OSError) as error:
        raise Refusal(f"TIRA did not describe the dataset {name}: {error}") from error
    tira_rules.check_dataset(name, description)


def check(options: argparse.Namespace) -> Build:
    system, command = options.system, options.command
    problems = (options.input or ROOT / "examples" / system).expanduser()
    if not problems.is_dir():
        raise Refusal(f"TIRA mounts a folder, and INPUT={problems} is not one.")
    tira_rules.check_repository(ROOT)
    tira_rules.check_command(command)
    images.require_docker()
    build = images.plan(system, options)
    build.run("--platform", tira_rules.PLATFORM)
    tira_rules.check_image(docker_says("image", "inspect", build.image), docker_says("info"))
    # The container writes as root, so another user may be unable to remove what it left.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as output:
        run_as_tira(build.image, command, problems, Path(output))
        count = tira_output.check(system, problems, Path(output))
    print("ok: the git repository is clean, on a branch, and has a remote")
    print(f"ok: {build.image} is {tira_rules.PLATFORM}, in Docker's format")
    print(f"ok: `{command}` answered all {count} problems offline, on one core and 10 GB")
    return build


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make submit", description="Check an image and submit it to TIRA.")
    parser.add_argument("system", choices=images.SYSTEMS)
    images.add_build_options(parser)
    parser.add_argument("--input", type=Path, help="problems for the trial run (default: examples/)")
    parser.add_argument("--command", help="what TIRA runs in the image")
    parser.add_argument("--check-only", action="store_true", help="stop before anything contacts TIRA")
    parser.add_argument("--task", help="TIRA's id of the task")
    parser.add_argument("--dataset", help="TIRA's id of the dataset for the client's own trial run")
    parser.add_argument("--team", help="needed only by a member of several teams")
    options = parser.parse_args(argv)
    if not options.check_only and not options.task:
        parser.error("name the task with TASK=ID; docs/tira.md lists the known ids")
    if options.dataset:
        # The client would take a task in front of the slash for the one to submit to.
        options.dataset = options.dataset.removeprefix(f"{options.task}/")
        if "/" in options.dataset:
            parser.error(
                "name a dataset of TASK itself with DATASET=ID. Given another task's, TIRA's client "
                "would register the software under that task"
            )
    if not options.check_only and not options.dataset and options.system == "verify":
        parser.error(
            "name a public dataset of the task with DATASET=ID, from the task's page. TIRA's client tries "
            "the image on it, and fails where it finds none by itself"
        )
    options.command = options.command or f"pan-{options.system} -i $inputDataset -o $outputDir"
    return options


def main(argv: list[str] | None = None) -> int:
    options = parse(argv)
    try:
        if options.dataset and not options.check_only:
            check_dataset(options.task, options.dataset)
        build = check(options)
    except (Refusal, PanError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    if options.check_only:
        return 0
    client = Path(sysconfig.get_path("scripts"), "tira-cli")
    command = [str(client), *client_arguments(build, options)]
    print(shlex.join(command), flush=True)
    os.execv(client, command)


if __name__ == "__main__":
    sys.exit(main())
