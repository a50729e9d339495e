"""A job's process: one of the commands themselves, or the reading of a drop."""

import io
import sys

from pan_common.io import progress


def main(program: str, *arguments: str) -> int:
    progress.SECONDS_BETWEEN_LINES = 0.3  # the page draws its bar from these lines
    assert isinstance(sys.stderr, io.TextIOWrapper)
    sys.stderr.reconfigure(encoding="utf-8")
    if program == "pan-verify":
        from pan_verify.cli import main as run
    elif program == "pan-style":
        from pan_style.cli import main as run
    else:
        from pan_app.reading import main as run
    return run(arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
