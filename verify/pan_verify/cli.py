"""The pan-verify command line. Each command imports its module when it runs, to keep --help quick."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from pan_common.cli.flags import (
    DEFAULT_INPUT,
    DEFAULT_OUTPUT,
    add_csv_flag,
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
from pan_common.io.errors import UsageError
from pan_verify.casework.sizes import MOST_GROUPED
from pan_verify.commands.choices import ModelChoice, Outputs

_IN_A_CORPUS = "a corpus's text files"
_BY_WRITER = "a folder with a subfolder or a file for each writer, or of Author_Title files; or a table"


def _predict(arguments: Namespace) -> int:
    from pan_verify.commands.predict import run

    return run(
        arguments.input,
        arguments.output,
        arguments.model,
        arguments.runtime,
        arguments.ray,
        arguments.reference,
        reading_options(arguments),
    )


def _train(arguments: Namespace) -> int:
    from pan_verify.commands.train import train

    train(
        arguments.recipe,
        arguments.input,
        arguments.output,
        arguments.encoder,
        reading_options(arguments),
        arguments.start,
    )
    return 0


def _evaluate(arguments: Namespace) -> int:
    from pan_verify.commands.evaluate import run

    return run(arguments.input, arguments.answers, arguments.output, arguments.report, arguments.figures)


def _calibrate(arguments: Namespace) -> int:
    from pan_verify.commands.calibrate import calibrate

    calibrate(
        arguments.model, arguments.input, arguments.output, arguments.runtime, reading_options(arguments)
    )
    return 0


def _compare(arguments: Namespace) -> int:
    paths = [arguments.first, *arguments.known, arguments.second]
    if arguments.show_text:
        from pan_common.cli.documents import show_text

        return show_text(paths, reading_options(arguments), arguments.json)
    from pan_verify.commands.compare import run

    return run(paths, reading_options(arguments), _model(arguments), _outputs(arguments), arguments.reference)


def _attribute(arguments: Namespace) -> int:
    if not (arguments.files or arguments.candidates):
        return _attribute_problems(arguments)
    if arguments.input or arguments.output:
        raise UsageError("-i and -o are for PAN's folders, and do not go with FILE|CORPUS and --candidates")
    if not arguments.candidates:
        raise UsageError(
            "name the candidates' folder or table with --candidates, or PAN's attribution folders with -i"
        )
    if not arguments.files:
        raise UsageError("name the questioned files or folders: attribute FILE|CORPUS... --candidates CORPUS")
    from pan_verify.commands.attribute import run

    return run(
        arguments.files,
        arguments.candidates,
        closed=arguments.closed,
        reference_folder=arguments.reference,
        reading=reading_options(arguments),
        model=_model(arguments),
        outputs=_outputs(arguments),
    )


def _attribute_problems(arguments: Namespace) -> int:
    if any(_outputs(arguments)):
        raise UsageError(
            "--json, --csv, --report and --figures need your own files: "
            "attribute FILE|CORPUS... --candidates CORPUS"
        )
    if not arguments.input and not DEFAULT_INPUT.exists():
        raise UsageError(
            "name what to attribute: FILE|CORPUS... --candidates CORPUS, or PAN's folders with -i and -o"
        )
    from pan_verify.commands.attribute_problems import run

    return run(
        arguments.input or DEFAULT_INPUT,
        arguments.output or DEFAULT_OUTPUT,
        closed=arguments.closed,
        reference_folder=arguments.reference,
        reading=reading_options(arguments),
        model=_model(arguments),
    )


def _group(arguments: Namespace) -> int:
    from pan_verify.commands.group import run

    return run(
        arguments.files,
        authors=arguments.authors,
        reading=reading_options(arguments),
        model=_model(arguments),
        outputs=_outputs(arguments),
    )


def _validate(arguments: Namespace) -> int:
    from pan_verify.commands.validate import run

    inputs = arguments.corpus, arguments.length, arguments.reference
    return run(*inputs, reading_options(arguments), _model(arguments), _outputs(arguments))


def _screen(arguments: Namespace) -> int:
    from pan_verify.commands.screen import run

    inputs = arguments.corpus, arguments.known
    return run(*inputs, reading_options(arguments), _model(arguments), _outputs(arguments))


def _model(arguments: Namespace) -> ModelChoice:
    return ModelChoice(arguments.model, arguments.runtime, arguments.words_only)


def _outputs(arguments: Namespace) -> Outputs:
    return Outputs(arguments.json, vars(arguments).get("csv"), arguments.report, arguments.figures)


def _add_model_and_outputs(parser: Parser, command: ArgumentParser, in_table: str | None) -> None:
    """Those that `_model` and `_outputs` gather."""
    add_json_flag(command)
    if in_table:
        add_csv_flag(command, in_table)
    add_report_flag(command)
    add_figures_flag(command)
    command.add_argument(
        "--words-only", action="store_true", help="set punctuation and case aside, as they may be an editor's"
    )
    parser.add_model_flags(command)


def _add_attribute(parser: Parser) -> None:
    command = parser.add_command("attribute", "say who among several candidates wrote each text", _attribute)
    add = command.add_argument
    add(
        "files",
        type=path,
        nargs="*",
        metavar="FILE|CORPUS",
        help="the questioned documents, or folders or tables of them",
    )
    add(
        "--candidates",
        type=path,
        metavar="CORPUS",
        help="a folder with a subfolder or a file for each writer, or of Author_Title files; "
        "a table; or a chat or a mailbox",
    )
    add("--closed", action="store_true", help="the writer is certainly among the candidates")
    add_reference_flag(command)
    add_reading_flags(command, "the text files")
    _add_model_and_outputs(parser, command, "the probabilities")
    add = command.add_argument_group("for PAN 2018's and 2019's folders, in place of your files").add_argument
    add("-i", "--input", type=path, metavar="DIR", help="the problems: a folder or zip (default: /in)")
    add("-o", "--output", type=path, metavar="DIR", help="folder for the answers (default: /out)")


def _add_group(parser: Parser) -> None:
    command = parser.add_command("group", "sort documents by writer", _group)
    add = command.add_argument
    add("files", type=path, nargs="+", metavar="FILE|CORPUS", help=f"the documents, {MOST_GROUPED:,} at most")
    add("--authors", type=count, metavar="N", help="the number of writers, if you know it")
    add_reading_flags(command, "the text files", with_writers=False)
    _add_model_and_outputs(parser, command, "every pair's log likelihood ratio")


def _add_validate(parser: Parser) -> None:
    command = parser.add_command("validate", "measure the errors on texts whose writers you know", _validate)
    add = command.add_argument
    add("corpus", type=path, metavar="CORPUS", help=f"two works or more by each writer: {_BY_WRITER}")
    add("--length", type=count, metavar="N", help="cut each questioned text to N characters, as in your case")
    add_reference_flag(command)
    add_reading_flags(command, "the text files")
    _add_model_and_outputs(parser, command, "every trial")


def _add_screen(parser: Parser) -> None:
    command = parser.add_command("screen", "check a class's submissions against its earlier work", _screen)
    add = command.add_argument
    add("corpus", type=path, metavar="CORPUS", help=f"the submissions: {_BY_WRITER}")
    add("--known", type=path, required=True, metavar="CORPUS", help="the earlier work, under the same names")
    add_reading_flags(command, "the text files")
    _add_model_and_outputs(parser, command, "the answers")


def build_parser() -> Parser:
    parser = Parser(
        "pan-verify",
        "Did one author write both texts? With no command, answers PAN's verification problems.",
        "pan_verify",
        _predict,
    )
    add_reference_flag(parser.top)
    add_reading_flags(parser.top, "the reference's text files", with_writers=False)
    add_reading_flags(parser.add_train(_train), _IN_A_CORPUS)

    evaluate = parser.add_command("evaluate", "score answers with PAN's measures", _evaluate)
    add = evaluate.add_argument
    add("-i", "--input", type=path, required=True, metavar="TRUTH_DIR", help="the truth")
    add("-a", "--answers", type=path, required=True, metavar="ANSWERS_DIR", help="the answers")
    add("-o", "--output", type=path, metavar="DIR", help="also write the official evaluator's files here")
    add_report_flag(evaluate)
    add_figures_flag(evaluate)

    calibrate = parser.add_command("calibrate", "refit a model's probabilities to your own pairs", _calibrate)
    add = calibrate.add_argument
    add(
        "-i",
        "--input",
        type=path,
        required=True,
        metavar="LABELLED_DIR",
        help="pairs with their truth, or a corpus: a folder or table of texts with their authors",
    )
    add("-o", "--output", type=path, required=True, metavar="MODEL_DIR", help="folder for the new model")
    add_reading_flags(calibrate, _IN_A_CORPUS)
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
        metavar="FILE|CORPUS",
        help="more by the known author: files, or a folder or table of one writer",
    )
    add_reference_flag(compare)
    add_reading_flags(compare, "the text files")
    add_show_text_flag(compare)
    _add_model_and_outputs(parser, compare, None)

    _add_attribute(parser)
    _add_group(parser)
    _add_validate(parser)
    _add_screen(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    return build_parser().main(argv)
