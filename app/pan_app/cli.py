"""The pan-app command line."""

import logging
import secrets
import threading
import webbrowser
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import closing

from werkzeug.serving import make_server

from pan_app.jobs import Jobs
from pan_app.server import create_app
from pan_common.cli.program import Program
from pan_common.io.scratch import scratch_folder

_LOOPBACK = "127.0.0.1"


def _serve(arguments: Namespace) -> int:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its line for each request would show the token
    token = secrets.token_urlsafe(32)
    with scratch_folder() as folder, closing(Jobs(folder)) as jobs:
        server = make_server(_LOOPBACK, arguments.port, create_app(jobs, token), threaded=True)
        address = f"http://{_LOOPBACK}:{server.port}/?token={token}"
        print(address, "Keep this window open while you work. Ctrl-C ends it.", sep="\n", flush=True)
        if not arguments.no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to 65535")
    return int(text)


def main(argv: Sequence[str] | None = None) -> int:
    description = "Opens a page in your browser on which to ask who wrote your texts."
    program = Program("pan-app", description, "The texts never leave this computer.", _serve)
    program.top.add_argument("--port", type=_port, default=0, metavar="N", help="default: 0, any free one")
    program.top.add_argument("--no-browser", action="store_true", help="only print the page's address")
    return program.main(argv)
