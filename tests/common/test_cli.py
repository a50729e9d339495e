"""What both command lines do whatever the command: usage, failures, streams and signals."""

import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import termios
from importlib.metadata import version
from pathlib import Path

import pytest

import pan_style.cli
import pan_style.reproduce
import pan_verify.cli
from pan_common.cli.parser import Parser
from pan_common.io.errors import PanError, UsageError
from pan_common.io.progress import progress

HEAVY = {
    "numpy",
    "scipy",
    "sklearn",
    "keras",
    "tensorflow",
    "openvino",
    "tokenizers",
    "ray",
    "huggingface_hub",
}

# PBKDF2 stays in one native call for many minutes, as a large batch does in TensorFlow.
BUSY_IN_NATIVE_CODE = "print(flush=True); import hashlib; hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1)"


def program(body):
    """The command line of a process that runs `body` as its command."""
    source = (
        "import logging, signal, sys, time\n"
        "from pan_common.io import progress\n"
        "from pan_common.cli.parser import Parser\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "log = logging.getLogger('pan_verify.test')\n"
        f"def command(arguments):\n    {body}\n    return 0\n"
        "sys.exit(Parser('pan', '', 'pan_verify', command).main([]))"
    )
    return [sys.executable, "-c", source]


@pytest.mark.parametrize("package", ["pan_verify", "pan_style"])
def test_help_imports_no_heavy_library(package):
    source = (
        f"import sys; from {package}.cli import build_parser, main\n"
        "for command in [[], *([name] for name in build_parser().commands.choices)]:\n"
        "    assert main([*command, '--help']) == 0\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True)
    assert "--recipe NAME|FILE" in done.stdout
    assert package in done.stderr.split()
    assert not HEAVY & set(done.stderr.split())


@pytest.mark.parametrize("name", ["verify", "style"])
def test_version(name):
    done = subprocess.run([sys.executable, "-m", f"pan_{name}", "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"pan-{name} {version('pan-authorship')}\n")


@pytest.mark.parametrize(
    ("main", "argv", "message"),
    [
        (pan_verify.cli.main, ["--runtime", "torch"], "invalid choice"),
        (pan_verify.cli.main, ["-o", ""], "the path is empty"),
        (pan_verify.cli.main, ["compare", "one.txt"], "required"),
        (pan_verify.cli.main, ["--model", "fast", "compare", "a", "b"], "put the options after the command"),
        (pan_style.cli.main, ["--edition", "2020"], "invalid choice"),
        (pan_style.cli.main, ["train", "-i", "data", "-o", "model"], "--recipe"),
    ],
)
def test_wrong_usage_exits_2(main, argv, message, capsys):
    assert main(argv) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("main", "argv"),
    [
        (pan_verify.cli.main, ["--\x1b[2J"]),
        (pan_verify.cli.main, ["compare", "a", "b", "\x1b]0;title\x07"]),
        (pan_style.cli.main, ["inspect", "a", "--json=\x9b2J", "\x1b[2J"]),
        (pan_style.cli.main, ["train", "--recipe", "\x1b[2J", "-i", "a", "-o", "b"]),
        (pan_style.reproduce.main, ["\x1b[2J"]),
    ],
)
def test_escape_codes_in_an_argument_do_not_reach_the_screen(main, argv, capsys):
    assert main(argv) == 2
    shown = capsys.readouterr().err
    assert "error: " in shown and shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(("cli", "system"), [(pan_verify.cli, "verify"), (pan_style.cli, "style")])
def test_the_help_offers_what_is_shipped_and_nothing_else(cli, system, capsys):
    def offered(argv, between):
        assert cli.main([*argv, "--help"]) == 0
        return re.search(between, " ".join(capsys.readouterr().out.split()))[1].split(", ")

    checkout = Path(__file__).parents[2]
    recipes = sorted(file.stem for file in checkout.glob(f"{system}/*/recipes/*.toml"))
    assert offered(["train"], r"FILE ([\w, -]+) or a TOML file") == recipes
    models = sorted(folder.name for folder in (checkout / "models" / system).iterdir())
    assert offered([], r"NAME\|DIR ([\w, -]+) or a model folder") == models


@pytest.mark.parametrize("cli", [pan_verify.cli, pan_style.cli])
def test_defaults_and_repeated_training_inputs(cli):
    arguments = cli.build_parser().parse([])
    assert (arguments.input, arguments.output) == (Path("/in"), Path("/out"))
    arguments = cli.build_parser().parse(
        ["train", "--recipe", "toy", "-i", "a", "b", "-o", "m", "-i", "~c d"]
    )
    assert arguments.input == [Path("a"), Path("b"), Path("~c d")]


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (PanError("100% broken"), 1, "100% broken"),
        (UsageError("no problems"), 2, "no problems"),
        (PermissionError(13, "Permission denied", "essay.txt"), 1, "essay.txt: Permission denied"),
        (PanError("problem-\x1b[2J.txt"), 1, "problem-\ufffd[2J.txt"),
        (MemoryError(), 1, "out of memory"),
        (KeyError("id"), 1, "unexpected KeyError: 'id' (PYTHONDEVMODE=1 shows where)"),
    ],
)
def test_a_failure_is_one_line_and_a_status(error, status, message, capsys):
    def fail(arguments):
        raise error

    assert Parser("pan", "", "pan_verify", fail).main([]) == status
    assert capsys.readouterr() == ("", f"pan: error: {message}\n")


def test_an_ascii_terminal_gets_escapes():
    command = program(r"print('caf\xe9 \udcff'); log.warning('\u201cx')")
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout, done.stderr) == (
        0,
        b"caf\\xe9 \\udcff\n",
        b"pan: warning: \\u201cx\n",
    )


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("length", [1, 100_000])
def test_a_closed_output_pipe_ends_quietly(closed_pipe, length):
    done = subprocess.run(program(f"print('x' * {length})"), stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_closed_message_pipe_does_not_stop_the_work(closed_pipe):
    done = subprocess.run(
        program("log.info('busy'); print('done')"), stdout=subprocess.PIPE, stderr=closed_pipe
    )
    assert (done.returncode, done.stdout) == (0, b"done\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_unwinds_the_command(number):
    body = "try: print(flush=True); time.sleep(600)\n    finally: print('tidied', flush=True)"
    with subprocess.Popen(program(body), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.communicate(timeout=60) == (b"tidied\n", b"pan: stopped\n")
    assert process.returncode == -number


@pytest.mark.parametrize("as_process_1", [False, True])
def test_sigterm_ends_a_command_that_is_busy_in_native_code(as_process_1):
    namespace = ["unshare", "--pid", "--fork", "--kill-child"] if as_process_1 else []
    if namespace and (not shutil.which("unshare") or subprocess.run([*namespace, "true"]).returncode):
        pytest.skip("cannot make a process namespace here")
    process = subprocess.Popen([*namespace, *program(BUSY_IN_NATIVE_CODE)], stdout=subprocess.PIPE)
    try:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        os.kill(int(children.read_text()) if as_process_1 else process.pid, signal.SIGTERM)
        assert process.wait(60) == 143
    finally:
        process.kill()
        process.communicate()


def test_a_terminal_gets_a_bar():
    terminal, screen = pty.openpty()
    termios.tcsetwinsize(screen, (24, 100))
    subprocess.run(
        program("list(progress.progress('abc', 5, 'a\\x1b[2J', 'pairs', 2))"), stderr=screen, check=True
    )
    os.close(screen)
    with os.fdopen(terminal, "rb", buffering=0) as shown:
        bar = shown.read(4096)
    assert b"2/5 [00:00<" in bar and b"\x1b[2J" not in bar  # a label may hold a file's name


def test_a_log_gets_occasional_lines_and_the_python_api_none(capsys, monkeypatch):
    def count(arguments=None):
        return sum(progress([0, 0], 5, "answering", "pairs", done=3))

    Parser("pan", "", "pan_verify", count).main([])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("pan_common.io.progress.SECONDS_BETWEEN_LINES", 0)
    Parser("pan", "", "pan_verify", count).main([])
    assert capsys.readouterr().err.splitlines()[-1] == "pan: answering: 5 of 5 pairs, about 0:00:00 left"
    count()
    assert capsys.readouterr().err == ""
