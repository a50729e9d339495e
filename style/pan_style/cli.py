"""The pan-style command line. Each command imports its module when it runs, to keep --help quick."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from pan_common.cli.flags import (
    add_figures_flag,
    add_json_flag,
    add_reading_flags,
    add_reference_flag,
    add_report_flag,
    add_show_text_flag,
    count,
    path,
    reading_options,
)
from pan_common.cli.parser import Parser


def _predict(arguments: Namespace) -> int:
    from pan_style.commands.predict import run

    return run(
        arguments.input,
        arguments.output,
        arguments.model,
        arguments.runtime,
        arguments.ray,
        arguments.edition,
    )


def _train(arguments: Namespace) -> int:
    from pan_style.commands.train import train

    train(arguments.recipe, arguments.input, arguments.output, arguments.encoder, arguments.start)
    return 0


def _evaluate(arguments: Namespace) -> int:
    from pan_style.commands.evaluate import run

    return run(
        arguments.truth,
        arguments.predictions,
        arguments.output,
        arguments.edition,
        arguments.report,
        arguments.figures,
    )


def _inspect(arguments: Namespace) -> int:
    from pan_common.documents.corpora.search import is_corpus

    files, arguments.reading = arguments.files, reading_options(arguments)
    several = len(files) > 1 or is_corpus(files[0], arguments.reading)
    if arguments.show_text:
        from pan_common.cli.documents import show_text, show_texts_found

        return (show_texts_found if several else show_text)(files, arguments.reading, arguments.json)
    from pan_style.commands.inspect import Options, run, run_on_several

    options = Options(**{name: getattr(arguments, name) for name in Options._fields})
    return run_on_several(files, options) if several else run(files[0], options)


def _add_edition_flag(command: ArgumentParser) -> None:
    command.add_argument(
        "--edition",
        type=int,
        choices=range(2021, 2027),
        metavar="YEAR",
        help="PAN edition, 2021 to 2026 (default: told from the folders)",
    )


def build_parser() -> Parser:
    parser = Parser(
        "pan-style",
        "Where does a document's author change? With no command, answers PAN's style change problems.",
        "pan_style",
        _predict,
    )
    _add_edition_flag(parser.top)
    parser.add_train(_train)

    evaluate = parser.add_command("evaluate", "score solutions with PAN's measures", _evaluate)
    add = evaluate.add_argument
    add("-t", "--truth", type=path, required=True, metavar="TRUTH_DIR", help="the truth")
    add("-p", "--predictions", type=path, required=True, metavar="SOLUTIONS_DIR", help="the solutions")
    add("-o", "--output", type=path, metavar="DIR", help="also write the official evaluator's file here")
    _add_edition_flag(evaluate)
    add_report_flag(evaluate)
    add_figures_flag(evaluate)

    inspect = parser.add_command("inspect", "find where the author changes in your own documents", _inspect)
    add = inspect.add_argument
    add(
        "files",
        type=path,
        nargs="+",
        metavar="FILE|CORPUS",
        help="a document; several, a folder or a table get a line each, also with --json",
    )
    add(
        "--unit",
        choices=("paragraph", "sentence"),
        default="paragraph",
        help="where an author may change (default: paragraph)",
    )
    add("--authors", type=count, metavar="N", help="the number of writers, if you know it")
    add(
        "--known",
        type=path,
        metavar="CORPUS",
        help="other texts by likely writers: a subfolder or a file for each, Author_Title files, or a table",
    )
    add_reference_flag(inspect)
    add_reading_flags(inspect, "the text files")
    add_show_text_flag(inspect)
    add_json_flag(inspect)
    add_report_flag(inspect)
    add_figures_flag(inspect)
    parser.add_model_flags(inspect)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return build_parser().main(argv)
