"""pan-verify from files to files, with the shipped fast model."""

import json
import re
import resource
import shutil
import signal
import zipfile

import pytest

from pan_verify import Verifier
from pan_verify.cli import main
from run_inputs import CHECKOUT, contents, flags, kill_at_message, pairs, start, write_pairs
from writers import new_pairs


def answers(output):
    lines = map(json.loads, (output / "answers.jsonl").read_text().splitlines())
    return {line["id"]: line["value"] for line in lines}


def test_the_command_writes_what_the_api_returns_and_nothing_else(tmp_path, capsys):
    records = pairs(20)
    assert main(flags(write_pairs(tmp_path / "in", records), tmp_path / "new" / "out")) == 0
    assert [path.name for path in (tmp_path / "new" / "out").iterdir()] == ["answers.jsonl"]
    assert capsys.readouterr().out == ""
    verdicts = Verifier.load("fast").predict(record["pair"] for record in records)
    written = answers(tmp_path / "new" / "out")
    assert list(written) == [record["id"] for record in records]
    assert list(written.values()) == pytest.approx([verdict.value for verdict in verdicts], abs=1e-4)
    assert len(set(written.values())) > 2


def test_an_answer_depends_on_neither_id_nor_fandoms_nor_the_other_pairs(tmp_path):
    records = pairs(8)
    renamed = [{"id": n, "fandoms": ["a", f"{n % 2}"], "pair": r["pair"]} for n, r in enumerate(records)]
    assert main(flags(write_pairs(tmp_path / "a", records), tmp_path / "a-out")) == 0
    assert (
        main(flags(write_pairs(tmp_path / "b", pairs(13, seed=1) + renamed[::-1]), tmp_path / "b-out")) == 0
    )
    among_others = answers(tmp_path / "b-out")
    alone = list(answers(tmp_path / "a-out").values())
    assert [among_others[number] for number in range(8)] == pytest.approx(alone, abs=0.01)


def test_a_zip_gives_the_same_answers(tmp_path):
    source = write_pairs(tmp_path / "in", pairs(2))
    with zipfile.ZipFile(tmp_path / "données 1.zip", "w") as archive:
        archive.write(source / "pairs.jsonl", "corpus/pairs.jsonl")
    assert main(flags(source, tmp_path / "plain")) == main(flags(archive.filename, tmp_path / "zipped")) == 0
    assert contents(tmp_path / "zipped") == contents(tmp_path / "plain")


def test_problem_folders_get_answers_txt(tmp_path):
    folder = tmp_path / "in" / "EN001"
    folder.mkdir(parents=True)
    for name, text in zip(("known01.txt", "unknown.txt"), pairs(1)[0]["pair"], strict=True):
        (folder / name).write_text(text, encoding="utf-8")
    assert main(flags(tmp_path / "in", tmp_path / "out")) == 0
    [(name, text)] = contents(tmp_path / "out").items()
    assert (name, text[:6]) == ("answers.txt", b"EN001 ")


def test_bad_lines_are_named_and_cost_nothing_else(tmp_path, capsys):
    good = pairs(3)
    empty = {"id": "empty", "pair": ["", "Some words."]}
    assert main(flags(write_pairs(tmp_path / "clean", [*good, empty]), tmp_path / "expected")) == 0
    bad = ['{"id": "cut", "pa', {"id": "null", "pair": [None, "text"]}, {**good[1], "id": "p0"}]
    assert main(flags(write_pairs(tmp_path / "in", [good[0], *bad, *good[1:], empty]), tmp_path / "out")) == 1
    assert answers(tmp_path / "out") == pytest.approx(
        {**answers(tmp_path / "expected"), "null": 0.5}, abs=1e-4
    )
    assert answers(tmp_path / "out")["empty"] == 0.5
    messages = capsys.readouterr().err
    assert [line for line in range(1, 8) if f"pairs.jsonl, line {line}:" in messages] == [2, 3, 4]


def test_warnings_about_language_are_few_and_no_error(tmp_path, capsys):
    greek = [{"id": number, "pair": pair} for number, pair in enumerate(new_pairs(12, "el")[0])]
    assert main(flags(write_pairs(tmp_path / "in", pairs(2) + greek), tmp_path / "out")) == 0
    warnings = [line for line in capsys.readouterr().err.splitlines() if re.search("not.english", line, re.I)]
    assert len(warnings) == 6
    assert "problem 0:" in warnings[0]
    assert "12 pairs in all" in warnings[-1]


def test_input_and_output_are_checked_before_the_model(tmp_path, capsys, monkeypatch):
    source = tmp_path / "in"
    monkeypatch.setattr("pan_common.cli.flags.DEFAULT_INPUT", source)
    argv = flags(source, tmp_path / "out", "no-such-model")
    assert main(argv) == 2
    assert "Name your problems with -i" in capsys.readouterr().err
    source.mkdir()
    assert main(argv) == 2
    assert "volume name where a host path was meant" in capsys.readouterr().err
    write_pairs(source, pairs(1))
    (tmp_path / "out").touch()
    assert main(argv) == 1
    assert "cannot write" in capsys.readouterr().err
    (tmp_path / "out").unlink()
    assert main(argv) == 2
    assert "no-such-model" in capsys.readouterr().err
    assert list((tmp_path / "out").iterdir()) == []


def test_a_lack_of_room_is_found_before_the_model_is_loaded(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    argv = flags(write_pairs(tmp_path / "in", pairs(50)), tmp_path / "out", "no-such-model")
    with start("pan_verify", argv, preexec_fn=limit_files) as process:
        assert b"Make room" in process.communicate()[1]
    assert process.returncode == 1
    assert list((tmp_path / "out").iterdir()) == []


def cut_weights(folder):
    weights = folder / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])


def cut_config(folder):
    (folder / "config.json").write_text('{"format')


def from_the_future(folder):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps({**config, "format_version": 99}))


@pytest.mark.parametrize(
    ("harm", "message"), [(cut_weights, "damaged"), (cut_config, "damaged"), (from_the_future, "newer")]
)
def test_an_unusable_model_folder_says_so(tmp_path, capsys, harm, message):
    harm(shutil.copytree(CHECKOUT / "models" / "verify" / "fast", tmp_path / "model"))
    assert main(flags(write_pairs(tmp_path / "in", pairs(1)), tmp_path / "out", tmp_path / "model")) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, capsys, number):
    records = pairs(52)
    # The broken lines' messages fill the pipe, so the run is still going when the signal comes.
    source = write_pairs(tmp_path / "in", [*records[:32], *["broken"] * 200, *records[32:]])
    assert main(flags(source, tmp_path / "plain")) == 1
    argv = flags(source, tmp_path / "out")
    assert kill_at_message("pan_verify", argv, "line 33", number) == -number
    assert [path.name for path in (tmp_path / "out").iterdir()] == [".pan-work"]
    assert main(argv) == 1
    assert "resuming after" in capsys.readouterr().err
    assert contents(tmp_path / "out") == contents(tmp_path / "plain")
