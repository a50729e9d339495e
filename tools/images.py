"""Build the Docker images, with a shipped model or the user's own as the default.

Uses the standard library alone, so that building an image needs no installation.
"""

import argparse
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYSTEMS = ("verify", "style")
# Inside the build context but ignored by git, because TIRA refuses a dirty tree.
OWN_MODEL = "build/own-model"


class Refusal(Exception):
    """A fault that the user can mend; the message says how."""


@dataclass(frozen=True)
class Build:
    system: str
    arguments: tuple[str, ...]
    root: Path = ROOT

    @property
    def image(self) -> str:
        return f"pan-{self.system}"

    @property
    def dockerfile(self) -> Path:
        return self.root / f"Dockerfile.{self.system}"

    def run(self, *more: str) -> None:
        command = ["docker", "build", "-f", str(self.dockerfile), "-t", self.image, *more, *self.arguments]
        if subprocess.run([*command, str(self.root)]).returncode:
            raise Refusal(f"Docker could not build {self.image}; its message is above.")


def add_build_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="the image's default model: a shipped name or a folder")
    parser.add_argument("--base-image", help="the image to build on")
    parser.add_argument("--gpu", choices=("0", "1"), default="0", help="1 adds CUDA, for NVIDIA GPUs")
    parser.add_argument("--build-args", default="", help="further options for docker build")


def require_docker() -> None:
    if not shutil.which("docker"):
        raise Refusal("Docker is not installed: there is no docker command on the PATH.")


def systems_of(model: str | None, root: Path = ROOT) -> list[str]:
    """The systems that can run this model: `fast` names one in each, a folder belongs to one."""
    shipped = {system: sorted(p.name for p in root.glob(f"models/{system}/*/")) for system in SYSTEMS}
    if named := [system for system in SYSTEMS if model is None or model in shipped[system]]:
        return named
    config = Path(model or "", "config.json").expanduser()
    if not config.is_file():
        names = ", ".join(sorted({name for names in shipped.values() for name in names}))
        raise Refusal(f"MODEL={model} is neither a shipped model ({names}) nor a folder with a config.json.")
    try:
        return [{f"pan_{system}": system for system in SYSTEMS}[json.loads(config.read_bytes())["system"]]]
    except (ValueError, KeyError, TypeError):
        raise Refusal(f"{config} is damaged, or not that of a pan-verify or pan-style model.") from None


def place_model(system: str, model: str, root: Path = ROOT) -> str:
    """The model's path in the build context, after copying a folder of the user's there."""
    if system not in systems_of(model, root):
        raise Refusal(f"MODEL={model} is not a model for pan-{system}.")
    if model in (path.name for path in root.glob(f"models/{system}/*/")):
        return f"models/{system}/{model}"
    source, target = Path(model).expanduser().resolve(), (root / OWN_MODEL).resolve()
    if source != target:
        if source in target.parents or target in source.parents:
            raise Refusal(f"MODEL={model} overlaps {OWN_MODEL}, to which it is copied. Move it elsewhere.")
        if target.exists():
            shutil.rmtree(target)
        shutil.copytree(source, target)
    return OWN_MODEL


def plan(system: str, options: argparse.Namespace, root: Path = ROOT) -> Build:
    arguments = options.build_args.split()
    if options.base_image:
        arguments += ["--build-arg", f"BASE_IMAGE={options.base_image}"]
    if options.gpu == "1":
        arguments += ["--build-arg", "LOCK=requirements-gpu.lock"]
    if options.model:
        arguments += ["--build-arg", f"MODEL_PATH={place_model(system, options.model, root)}"]
    return Build(system, tuple(arguments), root)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="make images", description="Build the Docker images.")
    parser.add_argument("--system", choices=SYSTEMS, help="default: every system that has the model")
    add_build_options(parser)
    options = parser.parse_args(argv)
    try:
        require_docker()
        for system in [options.system] if options.system else systems_of(options.model):
            plan(system, options).run()
    except (Refusal, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
