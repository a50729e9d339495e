import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pan_style.cli
import pan_verify.cli

ROOT = Path(__file__).parents[2]
PROGRAMS = {"pan-verify": pan_verify.cli.main, "pan-style": pan_style.cli.main}


def test_the_guides_commands_run_and_print_what_it_quotes(tmp_path, monkeypatch, capsys):
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for line in "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        status = (
            PROGRAMS[program](arguments) if program in PROGRAMS else subprocess.call([program, *arguments])
        )
        assert status == 0, line
    printed = capsys.readouterr().out
    quoted = "".join(re.findall(r"```text\n(.*?)```", guide, re.DOTALL)).splitlines()
    assert len(quoted) > 3 and [line for line in quoted if line not in printed] == []
    assert all(Path(file).is_file() for file in re.findall(r"`(out/\S+\.\w+)`", guide))
