"""The flags and commands that pan-verify and pan-style have in common."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version

from pan_common import DISTRIBUTION
from pan_common.artifacts.shipped import shipped_models, shipped_recipes
from pan_common.cli.flags import DEFAULT_INPUT, DEFAULT_OUTPUT, path
from pan_common.cli.program import Command, Program

EXIT_STATUSES = (
    "Exit status: 0 all done; 1 the run failed or some problems were unusable; "
    "2 wrong usage or no usable input."
)


class Parser(Program):
    """A program that predicts when it is given no command."""

    def __init__(self, program: str, description: str, package: str, predict: Command) -> None:
        super().__init__(program, description, EXIT_STATUSES, predict)
        self._package = package
        add = self.top.add_argument
        add("--version", action="version", version=f"{program} {version(DISTRIBUTION)}")
        add(
            "-i",
            "--input",
            type=path,
            default=DEFAULT_INPUT,
            metavar="DIR",
            help="problems: a folder, file or zip (default: /in)",
        )
        add(
            "-o",
            "--output",
            type=path,
            default=DEFAULT_OUTPUT,
            metavar="DIR",
            help="folder for the answers (default: /out)",
        )
        self.add_model_flags(self.top)
        add("--ray", metavar="ADDRESS", help="spread the work over a Ray cluster; 'local' starts one")
        self.commands = self.top.add_subparsers(
            title="other commands", dest="command", metavar="[COMMAND]", prog=program
        )

    def add_command(self, name: str, summary: str, run: Command) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = self.commands.add_parser(
            name, help=summary, description=description, epilog=EXIT_STATUSES, allow_abbrev=False
        )
        command.set_defaults(run=run)
        return command

    def add_model_flags(self, command: argparse.ArgumentParser) -> None:
        models = ", ".join(shipped_models(self._package))
        command.add_argument(
            "--model",
            metavar="NAME|DIR",
            help=f"{models} or a model folder (default: $PAN_MODEL, else best)",
        )
        command.add_argument(
            "--runtime",
            choices=("auto", "keras", "openvino"),
            default="auto",
            help="auto (the default) picks the fastest; keras is the float32 reference",
        )

    def add_train(self, run: Command) -> argparse.ArgumentParser:
        recipes = ", ".join(shipped_recipes(self._package))
        command = self.add_command("train", "train a model, or resume its training", run)
        add = command.add_argument
        add("--recipe", metavar="NAME|FILE", help=f"{recipes} or a TOML file")
        add(
            "--from",
            dest="start",
            metavar="NAME|DIR",
            help="a model to carry on from, by default by its recipe",
        )
        add(
            "-i",
            "--input",
            type=path,
            required=True,
            nargs="+",
            action="extend",
            metavar="DATA",
            help="labelled data; may be repeated",
        )
        add("-o", "--output", type=path, required=True, metavar="MODEL_DIR", help="folder for the new model")
        add(
            "--encoder", type=path, metavar="DIR", help="a BERT folder to use instead of the recipe's encoder"
        )
        return command

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        arguments = super().parse(argv)
        if arguments.command and argv[0] != arguments.command:  # argparse would silently drop those options
            self.top.error(f"put the options after the command: {self.top.prog} {arguments.command} ...")
        return arguments
