"""Rebuild one model of models/catalogue.toml from a folder of corpora, and write its card."""

import argparse
import json
import shutil
import sys
import textwrap
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import msgspec
from filelock import FileLock

from pan_common.artifacts.card import fact_list, facts_on, provenance_section
from pan_common.artifacts.language_files import EMBEDDING, shared_name
from pan_common.artifacts.model_folder import (
    CARD,
    CONFIG,
    RECIPE,
    ModelFolder,
    check_model_folder,
    holds_model,
    save_model,
)
from pan_common.artifacts.provenance import data_record
from pan_common.artifacts.weights import prefixed, under
from pan_common.io.errors import PanError, UsageError
from pan_common.io.files import file_checksum
from pan_common.io.inputs import some_of
from pan_common.training.recipes import read_recipe_file
from tools.images import ROOT

CATALOGUE = ROOT / "models" / "catalogue.toml"
WORK = ".work"
_EMBEDDING_SETTINGS = "seed", "data", "embedding", "languages"


class Corpus(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    credit: str
    source: str
    terms: str
    commercial: bool
    split_as_pan24: bool = False
    in_project: bool = False

    def under(self, root: Path) -> Path:
        return ((ROOT if self.in_project else root) / self.path).absolute()


class Model(msgspec.Struct, forbid_unknown_fields=True):
    recipe: str
    corpora: list[str]
    about: str
    notes: str = ""
    shipped: bool = True
    embedding_of: str = ""


class Catalogue(msgspec.Struct, forbid_unknown_fields=True):
    groups: dict[str, list[str]]
    models: dict[str, Model]
    corpora: dict[str, Corpus]

    def corpora_of(self, name: str) -> dict[str, Corpus]:
        keys = (key for entry in self.models[name].corpora for key in self.groups.get(entry, [entry]))
        return {key: self.corpora[key] for key in keys}


def read_catalogue(file: Path = CATALOGUE) -> Catalogue:
    return msgspec.toml.decode(file.read_bytes(), type=Catalogue)


def folders_of(name: str, model: Model, output: Path | None) -> tuple[Path, Path]:
    """The finished model's, and that of the work, which stays out of what the wheel and the images take."""
    shipped, unshipped = ROOT / "models", ROOT / "build" / "models"
    if output and output.resolve() != shipped:
        return output / name, output / WORK / name
    return (shipped if model.shipped else unshipped) / name, unshipped / WORK / name


def build(catalogue: Catalogue, name: str, root: Path, output: Path | None) -> int:
    """The old model stays until the new one is whole. Gives the exit status."""
    model, corpora = catalogue.models[name], catalogue.corpora_of(name)
    if missing := [corpus.path for corpus in corpora.values() if not corpus.under(root).exists()]:
        raise UsageError(f"{root} lacks {some_of(missing)}. {CATALOGUE.name} gives each corpus's source.")
    package = f"pan_{name.partition('/')[0]}"
    target, work = folders_of(name, model, output)
    trained = work / target.name
    data = [_prepared(corpus, root, work) for corpus in corpora.values()]
    wanted = read_recipe_file(package, model.recipe)[1], data_record(data)
    if _made_from(package, target) == wanted:
        print(f"{target} is up to date.")
    else:
        if _made_from(package, trained) != wanted:
            if not holds_model(target):
                check_model_folder(target)
            if holds_model(trained):
                shutil.rmtree(trained)
            command = ["train", "--recipe", model.recipe, "-o", str(trained), "-i", *map(str, data)]
            if status := import_module(f"{package}.cli").main(command):
                return int(status)
        if model.embedding_of:
            twin = folders_of(model.embedding_of, catalogue.models[model.embedding_of], output)[0]
            trained = _with_embedding_of(twin, package, trained)
        _install(package, trained, target)
        print(f"{target} is built.")
    if target.parent.parent == ROOT / "models":
        with FileLock(work.parents[2] / ".lock"):  # another target may be doing the same
            share_languages(ROOT / "models")
    draft = target / f".{CARD}"  # the card is the only copy of training's facts
    draft.write_bytes(_card(catalogue, name, ModelFolder.open(package, target)).encode())
    draft.replace(target / CARD)
    shutil.rmtree(work, ignore_errors=True)
    for folder in work.parents[:2]:
        with suppress(OSError):  # another model's work may lie there
            folder.rmdir()
    return 0


def _prepared(corpus: Corpus, root: Path, work: Path) -> Path:
    if not corpus.split_as_pan24:
        return corpus.under(root)
    from benchmarks.prepare_sets import split_pan24

    folder = work / corpus.path
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    split_pan24(root / corpus.path, folder)
    return folder.absolute()


def _made_from(package: str, folder: Path) -> tuple[dict[str, object], object] | None:
    """The recipe's tables and the data's hashes, if the folder holds a sound model that records them."""
    with suppress(PanError, OSError, KeyError, ValueError):
        data = ModelFolder.open(package, folder).provenance["data"]
        if (folder / CARD).is_file():
            return tomllib.loads((folder / RECIPE).read_text(encoding="utf-8")), data
    return None


def _with_embedding_of(twin: Path, package: str, trained: Path) -> Path:
    """Two runs of one embedding's settings on one data differ by rounding alone, yet would be stored twice.
    If the other model is such a run, this gives a copy of the trained one with that one's files."""
    if not holds_model(twin):
        return trained
    ours, theirs = ModelFolder.open(package, trained), ModelFolder.open(f"pan_{twin.parent.name}", twin)
    data = theirs.provenance.get("data", [])
    alike = all(ours.recipe.get(key) == theirs.recipe.get(key) for key in _EMBEDDING_SETTINGS)
    if not (alike and data and ours.provenance["data"][: len(data)] == data):
        return trained
    weights = {name: own for name, own in ours.weights.items() if not name.startswith(f"{EMBEDDING}/")}
    weights |= prefixed(f"{EMBEDDING}/", under(f"{EMBEDDING}/", theirs.weights))
    texts = {name: (trained / name).read_text(encoding="utf-8") for name in (RECIPE, CARD)}
    shutil.rmtree(copy := trained.with_name("shared"), ignore_errors=True)
    save_model(copy, package, ours.recipe, weights, texts, [], ours.provenance)
    return copy


def _install(package: str, trained: Path, target: Path) -> None:
    """config.json comes last, so that a copy which was cut short is made again."""
    with suppress(PanError):
        for name in ModelFolder.open(package, target).checksums.keys() - {"recipe"}:
            (target / name).unlink(missing_ok=True)
    shutil.copytree(
        trained,
        target,
        ignore=lambda folder, names: [n for n in names if n[0] == "." or Path(folder, n) == trained / CONFIG],
        dirs_exist_ok=True,
    )
    shutil.copyfile(trained / CONFIG, target / CONFIG)


def share_languages(models: Path) -> None:
    """Moves the models' languages to one folder, where equal ones are one file and no unused one stays."""
    shared, used = models / EMBEDDING, set()
    shared.mkdir(exist_ok=True)
    for config in models.glob(f"*/*/{CONFIG}"):
        for name, checksum in json.loads(config.read_bytes())["sha256"].items():
            if name.startswith(f"{EMBEDDING}/"):
                used.add(file := shared / shared_name(name, checksum))
                if (own := config.parent / name).exists() and file_checksum(own) == checksum:
                    own.replace(file)
        with suppress(OSError):
            (config.parent / EMBEDDING).rmdir()
    for file in set(shared.glob("*.safetensors")) - used:
        file.unlink()


def _card(catalogue: Catalogue, name: str, folder: ModelFolder) -> str:
    facts = facts_on((folder.path / CARD).read_text(encoding="utf-8"))
    facts.pop("Data", None)  # the tables name it
    return card_text(catalogue, name, fact_list(facts), provenance_section(folder.provenance))


def card_text(catalogue: Catalogue, name: str, training: str, provenance: str) -> str:
    model, corpora = catalogue.models[name], catalogue.corpora_of(name)
    system, _, short_name = name.partition("/")
    split = [corpus.path for corpus in corpora.values() if corpus.split_as_pan24]
    paths = " ".join(
        "split/" * c.split_as_pan24 + "CHECKOUT/" * c.in_project + c.path for c in corpora.values()
    )
    lines = textwrap.wrap(paths, 110, break_long_words=False, break_on_hyphens=False)
    commands = [f"python CHECKOUT/benchmarks/prepare_sets.py pan24 {path} split/{path}" for path in split]
    commands.append(
        " \\\n  ".join([f"pan-{system} train --recipe {model.recipe} -o {short_name} -i", *lines])
    )
    if all(corpus.commercial for corpus in corpora.values()):
        use = "The stated terms of every corpus allow commercial use. Their other conditions still hold."
    else:
        use = "**For non-commercial research only.** Not every corpus has stated terms that allow more."
    rows = [f"| `{key}` | {c.credit} | {c.source} | {c.terms} |" for key, c in corpora.items()]
    parts = [
        f"# {'Verification' if system == 'verify' else 'Style change'} model `{short_name}`",
        model.about,
        f"```sh\nmake models CORPORA=corpora MODEL={name}\n```",
        "In the folder of corpora, that comes to:",
        "\n".join(["```sh", *commands, "```"]),
        "## Training",
        training,
        f"`{RECIPE}` has every setting, and the project's `docs/results.md` the validation figures.",
        "## Data and terms",
        f"{use}\nThe model holds no text.",
        "\n".join(["| Corpus | Credit | Source | Terms |", "| --- | --- | --- | --- |", *rows]),
        model.notes,
        provenance,
    ]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.models", description=__doc__)
    parser.add_argument("model", help="as in verify/best")
    parser.add_argument(
        "--corpora", type=Path, required=True, help="the folder that the catalogue's paths start from"
    )
    parser.add_argument("--output", type=Path, help="a folder to take the place of models/")
    parser.add_argument("--catalogue", type=Path, default=CATALOGUE, help="another catalogue")
    options = parser.parse_args(argv)
    try:
        catalogue = read_catalogue(options.catalogue)
        if options.model not in catalogue.models:
            raise UsageError(f"The catalogue has only {', '.join(catalogue.models)}.")
        return build(catalogue, options.model, options.corpora, options.output)
    except (PanError, OSError, msgspec.DecodeError) as error:
        print(f"{options.model}: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


if __name__ == "__main__":
    sys.exit(main())
