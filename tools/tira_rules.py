"""What TIRA asks of a repository, a command, a dataset and an image. Each check raises a Refusal."""

import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tools.images import Refusal

PLATFORM = "linux/amd64"
DOCKER_MANIFEST = "application/vnd.docker.distribution.manifest.v2+json"
MANIFEST_REMEDY = 'Build with BUILD_ARGS="--output type=docker --provenance=false".'


def check_repository(root: Path) -> None:
    def git(*arguments: str) -> str:
        return subprocess.run(["git", "-C", root, *arguments], capture_output=True, text=True).stdout.rstrip()

    if not git("rev-parse", "--verify", "--quiet", "HEAD"):
        raise Refusal(f"TIRA takes code from a git repository with a commit, and {root} is not in one.")
    if not git("branch", "--show-current"):
        raise Refusal("TIRA needs a checked-out branch, and HEAD is detached: git switch -c NAME")
    if not (remotes := git("remote").split()):
        raise Refusal("TIRA needs a repository with a remote: git remote add origin URL")
    for remote in remotes:
        url = urlsplit(git("config", f"remote.{remote}.url"))
        if url.password or (url.username and url.scheme.startswith("http")):
            raise Refusal(
                f"The URL of the remote {remote} holds a user name or token, and the client uploads it. "
                f"Take it out: git remote set-url {remote} URL"
            )
    if changes := git("status", "--short", "--untracked-files=normal"):
        raise Refusal(f"TIRA needs a clean tree. Commit, ignore or remove:\n{changes}")


def check_command(command: str) -> None:
    if '"' in command:
        raise Refusal(f"TIRA pastes the command between double quotes, so it cannot hold any: {command}")


def check_dataset(name: str, description: dict[str, Any] | None) -> None:
    if not (description and "inputs" in description.get("mirrors", {}) and description.get("format")):
        raise Refusal(
            f"TIRA's client can try an image only on a dataset with a public mirror and a format, and {name} "
            "lacks one. Name another with DATASET=ID, or ask the task's organisers."
        )


def check_image(image: dict[str, Any], engine: dict[str, Any]) -> None:
    """Judge the output of `docker image inspect`, given that of `docker info`."""
    platform = f"{image['Os']}/{image['Architecture']}"
    if platform != PLATFORM:
        raise Refusal(f"TIRA runs {PLATFORM} only, and the image is {platform}.")
    # Docker's classic store keeps no manifest and always pushes Docker's own; containerd's keeps one.
    manifest = (image.get("Descriptor") or {}).get("mediaType") or image.get("ManifestType")
    if manifest and manifest != DOCKER_MANIFEST:
        raise Refusal(
            f"TIRA reads Docker v2 manifests only, and the image's is {manifest}. {MANIFEST_REMEDY}"
        )
    if not manifest and "containerd.snapshotter" in str(engine.get("DriverStatus")):
        raise Refusal(
            "TIRA reads Docker v2 manifests only, and this Docker keeps images in containerd without saying "
            "in which format. Update to Docker 28, or turn off the containerd image store."
        )
