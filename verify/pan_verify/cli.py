"""The pan-verify command line. Each command imports its module when it runs, to keep --help quick."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from pan_common.cli.flags import add_encoding_flag, add_json_flag, add_reading_flags, add_report_flag, path
from pan_common.cli.parser import Parser

_IN_AUTHOR_FOLDERS = "the text files in authors' folders"


def _predict(arguments: Namespace) -> int:
    from pan_verify.commands.predict import run

    return run(
        arguments.input,
        arguments.output,
        arguments.model,
        arguments.runtime,
        arguments.ray,
        arguments.reference,
        arguments.encoding,
    )


def _train(arguments: Namespace) -> int:
    from pan_verify.commands.train import train

    train(arguments.recipe, arguments.input, arguments.output, arguments.encoder, arguments.encoding)
    return 0


def _evaluate(arguments: Namespace) -> int:
    from pan_verify.commands.evaluate import run

    return run(arguments.input, arguments.answers, arguments.output, arguments.report)


def _calibrate(arguments: Namespace) -> int:
    from pan_verify.commands.calibrate import calibrate

    calibrate(arguments.model, arguments.input, arguments.output, arguments.runtime, arguments.encoding)
    return 0


def _compare(arguments: Namespace) -> int:
    paths = [arguments.first, *arguments.known, arguments.second]
    if arguments.show_text:
        from pan_common.cli.documents import show_text

        return show_text(paths, arguments.encoding, arguments.json)
    from pan_verify.commands.compare import run

    return run(
        paths,
        arguments.encoding,
        arguments.model,
        arguments.runtime,
        arguments.json,
        arguments.report,
        arguments.reference,
    )


def _add_reference_flag(command: ArgumentParser) -> None:
    command.add_argument(
        "--reference",
        type=path,
        metavar="DIR",
        help="ten or more documents of the same kind by other people, to judge against",
    )


def build_parser() -> Parser:
    parser = Parser(
        "pan-verify",
        "Did one author write both texts? With no command, answers PAN's verification problems.",
        "pan_verify",
        _predict,
    )
    _add_reference_flag(parser.top)
    add_encoding_flag(parser.top, "the reference's text files")
    add_encoding_flag(parser.add_train(_train), _IN_AUTHOR_FOLDERS)

    evaluate = parser.add_command("evaluate", "score answers with PAN's measures", _evaluate)
    add = evaluate.add_argument
    add("-i", "--input", type=path, required=True, metavar="TRUTH_DIR", help="the truth")
    add("-a", "--answers", type=path, required=True, metavar="ANSWERS_DIR", help="the answers")
    add("-o", "--output", type=path, metavar="DIR", help="also write the official evaluator's files here")
    add_report_flag(evaluate)

    calibrate = parser.add_command("calibrate", "refit a model's probabilities to your own pairs", _calibrate)
    add = calibrate.add_argument
    add(
        "-i",
        "--input",
        type=path,
        required=True,
        metavar="LABELLED_DIR",
        help="pairs with their truth, or a subfolder of documents for each author",
    )
    add("-o", "--output", type=path, required=True, metavar="MODEL_DIR", help="folder for the new model")
    add_encoding_flag(calibrate, _IN_AUTHOR_FOLDERS)
    parser.add_model_flags(calibrate)

    compare = parser.add_command("compare", "compare two of your own documents", _compare)
    add = compare.add_argument
    add("first", type=path, metavar="FILE", help="a document by the known author")
    add("second", type=path, metavar="FILE", help="the questioned document")
    add(
        "--known",
        type=path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="more by the known author",
    )
    _add_reference_flag(compare)
    add_reading_flags(compare)
    add_json_flag(compare)
    add_report_flag(compare)
    parser.add_model_flags(compare)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return build_parser().main(argv)
