"""An output replaces only what this product wrote, keeps its mode, and is refused before any work."""

import csv
import json
import os
import random
import re
import shutil
import stat
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pan_style.cli
import pan_verify.cli
from attribution_folders import write_collection
from pan_common.artifacts.model_folder import ModelFolder, new_model_folder, save_model
from pan_common.artifacts.shipped import shipped_recipes
from pan_common.batch.workspace import WORK_FOLDER, open_workspace
from pan_common.io.errors import PanError, UsageError
from pan_common.io.files import write_atomically
from pan_common.io.own_output import ATTRIBUTION_COLUMNS, MATRIX_CORNER, is_answers, is_table
from pan_common.io.spreadsheet import LINE_END, MARK, cells
from pan_common.training.work_folder import work_folder
from pan_style.commands import reproduce as reproduce_style
from pan_verify.commands import reproduce as reproduce_verify
from pan_verify.data.attribution_problems import answers_as_json
from run_inputs import CHECKOUT, contents, pairs, write_documents, write_pairs
from writers import by, write_author_folders, write_folder

PROGRAMS = {
    "verify": pan_verify.cli.main,
    "style": pan_style.cli.main,
    "reproduce-verify": reproduce_verify.main,
    "reproduce-style": reproduce_style.main,
}
ANSWER = '{"id": "a", "value": 0.5}\n'
needs_root = pytest.mark.skipif(os.getuid() != 0, reason="needs root, to act as two users")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0o022)
    yield
    os.umask(umask)


def run(command):
    program, *arguments = command.split()
    return PROGRAMS[program](arguments)


@pytest.fixture
def refusal(capsys):
    """The message. Nothing may be printed, made or changed."""

    def refuse(command):
        capsys.readouterr()
        before = contents(Path()), sorted(Path().rglob("*"))
        assert run(command) == 2
        assert (contents(Path()), sorted(Path().rglob("*"))) == before
        printed = capsys.readouterr()
        assert not printed.out
        return " ".join(printed.err.split())

    return refuse


def put(name, text="Notes of my own.\n", mode=0o644):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(mode)
    return path


def undated(content):
    """Without a report's date, and the checksum that covers it."""
    return re.sub(rb"\d{4}-\d\d-\d\dT[\d:+]+|SHA-256 of the above: \w+", b"", content)


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def essays():
    write_author_folders(Path("known"), 3)
    write_folder(Path("asked"), [by(7000 + author, random.Random(author)) for author in range(2)])


def pan_pairs():
    write_pairs(Path("in"), pairs(2))
    put("in/truth.jsonl", '{"id": "p0", "same": true}\n{"id": "p1", "same": false}\n')
    put("given/answers.jsonl", '{"id": "p0", "value": 0.9}\n{"id": "p1", "value": 0.2}\n')


def pan_folder(name):
    for file, text in zip(("known01.txt", "unknown.txt"), pairs(1)[0]["pair"], strict=True):
        put(f"in/{name}/{file}", text)


def pan_documents(folder="in", **more_truth):
    write_documents(Path(folder), [1], units=3)
    truth = json.dumps({"changes": [0, 1], **more_truth})
    put(f"{folder}/truth-problem-1.json", truth)
    put(f"{folder.replace('in', 'given')}/solution-problem-1.json", truth)


def pan21_documents():
    pan_documents(**{"multi-author": 1, "paragraph-authors": [1, 1, 2]})


OUTPUTS = [
    (essays, "verify compare asked/00.txt asked/01.txt --model fast --report r.html", "r.html"),
    (essays, "verify attribute asked --candidates known --model fast --csv t.csv", "t.csv"),
    (essays, "verify group known --model fast --csv t.csv", "t.csv"),
    (pan_pairs, "verify -i in -o in --model fast", "in/answers.jsonl"),
    (lambda: pan_folder("EN001"), "verify -i in -o out --model fast", "out/answers.txt"),
    (lambda: pan_folder("EN01"), "verify -i in -o out --model fast", "out/answers.txt"),
    (
        lambda: write_collection(Path("in"), ["UTF-8"]),
        "verify attribute -i in -o out --model fast",
        "out/answers-problem00001.json",
    ),
    (pan_documents, "style -i in -o in --model fast --edition 2021", "in/solution-problem-1.json"),
    (pan_pairs, "verify evaluate -i in -a given -o out", "out/out.json"),
    (pan_pairs, "verify evaluate -i in -a given -o out", "out/evaluation.prototext"),
    (pan_pairs, "verify evaluate -i in -a given -o out --report r.html", "r.html"),
    (pan_documents, "style evaluate -t in -p given -o out", "out/evaluation.prototext"),
    (lambda: pan_documents("in/easy"), "style evaluate -t in -p given -o out", "out/evaluation.prototext"),
    (pan21_documents, "style evaluate -t in -p given -o out", "out/evaluation.txt"),
    (pan_documents, "style evaluate -t in -p given -o out --report r.html", "r.html"),
]


@pytest.mark.parametrize(("prepare", "command", "name"), OUTPUTS)
def test_every_output_follows_the_rule(prepare, command, name, refusal):
    prepare()
    without_a_model = command.replace("fast", "no-such-model")
    output = put(name)
    assert f"cannot write {name}: that would replace" in refusal(without_a_model)

    put(name, "", 0o600)  # as mktemp leaves it
    assert run(command) == 0
    written = output.read_bytes()
    assert written and mode_of(output) == 0o600

    output.chmod(0o444)
    assert "read-only" in refusal(without_a_model)

    output.chmod(0o640)
    os.utime(output, (0, 0))
    assert run(command) == 0
    assert undated(output.read_bytes()) == undated(written)
    assert mode_of(output) == 0o640 and output.stat().st_mtime > 0

    output.write_bytes(written + b"Checked on Monday.\n")
    assert "was edited since" in refusal(without_a_model)


@pytest.mark.parametrize(
    "command",
    [
        "verify compare asked/00.txt asked/01.txt --reference web --report web/a.html",
        "verify group --report web/a.html web/b.html web/c.html",
        "verify attribute asked --candidates known --report web/a.html",
        "style inspect asked/00.txt --report web/a.html",
        "style inspect --report web/a.html web/b.html web/c.html",
    ],
)
def test_a_report_never_replaces_a_document(command, refusal):
    essays()
    for name in "abc":
        put(f"web/{name}.html", f'<!DOCTYPE html>\n<html lang="en">\n<p>{by(1, random.Random(name))}</html>')
    assert "web/a.html: that would replace" in refusal(f"{command} --model no-such-model")


REPORTING = "verify evaluate -i in -a given --report r.html"


def test_a_report_of_the_last_release_is_replaced_but_not_an_edited_one(refusal):
    pan_pairs()
    assert run(REPORTING) == 0
    page = Path("r.html").read_text(encoding="utf-8")
    put("r.html", page.rpartition("\n<!--")[0])
    assert Path("r.html").read_bytes().endswith(b"</html>")
    assert run(REPORTING) == 0 and Path("r.html").read_text(encoding="utf-8") == page
    put("r.html", page.replace("<main>", "<main><p>Seen by the examiner."))
    assert "was edited since" in refusal(REPORTING)


def test_a_link_stands_for_its_target(refusal):
    pan_pairs()
    Path("r.html").symlink_to("kept/page.html")
    assert "link into a missing folder" in refusal(REPORTING)
    target = put("kept/page.html")
    assert "would replace" in refusal(REPORTING)
    put(target, "", 0o600)
    assert run(REPORTING) == 0
    assert Path("r.html").is_symlink() and target.stat().st_size and mode_of(target) == 0o600
    Path("r.html").unlink()
    Path("r.html").symlink_to("r.html")
    assert "cannot be read" in refusal(REPORTING)


def test_another_name_of_a_hard_link_keeps_the_earlier_output():
    os.link(put("answers.jsonl", ANSWER), "backup.jsonl")
    write_atomically(Path("answers.jsonl"), "new", is_answers)
    assert contents(Path()) == {"answers.jsonl": b"new", "backup.jsonl": ANSWER.encode()}


def test_a_draft_is_private_and_takes_no_name_of_the_users():
    put(".part.answers.jsonl")
    before = {*Path().iterdir(), put("answers.jsonl", ANSWER, 0o600)}
    drafts = []

    def pieces():
        drafts.extend((path, mode_of(path)) for path in set(Path().iterdir()) - before)
        yield ANSWER

    write_atomically(Path("answers.jsonl"), pieces(), is_answers)
    [(draft, mode)] = drafts
    assert mode == 0o600
    draft.symlink_to(".part.answers.jsonl")  # what lies under a draft's name is not written through
    write_atomically(Path("answers.jsonl"), ANSWER, is_answers)
    assert set(Path().iterdir()) == before and Path(".part.answers.jsonl").read_text() == "Notes of my own.\n"


def test_a_new_file_has_the_usual_mode_and_may_have_the_longest_name():
    write_atomically(path := Path("a" * 250 + ".csv"), "text")
    assert mode_of(path) == 0o644


@pytest.mark.parametrize("command", ["group known", "attribute asked --candidates known"])
def test_a_table_that_was_saved_again_is_the_users(command, refusal):
    essays()
    assert run(f"verify {command} --csv t.csv --model fast") == 0
    with Path("t.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    with_grades = [[*header, "grade"], *([*row, 7] for row in rows)]
    for table, options in [
        ([header, *rows], {}),
        ([header, *rows], {"delimiter": ";"}),
        (with_grades, {"quoting": csv.QUOTE_NONNUMERIC}),
        ([header, *rows, ["mean", 0.5]], {"quoting": csv.QUOTE_NONNUMERIC}),
    ]:
        with Path("t.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, **options).writerows(table)
        assert "was edited since" in refusal(f"verify {command} --csv t.csv --model no-such-model")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text('",\\\r\n =é1}'), min_size=1, max_size=4), st.floats(0, 1))
def test_outputs_are_known_again_whatever_the_names_in_them(names, share):
    def table(*rows):
        return (MARK + "".join(cells(row) + LINE_END for row in rows)).encode()

    assert is_table(table([MATRIX_CORNER, *names], *([name, *[-1.5] * len(names)] for name in names)))
    shares = [share] * (len(names) + 1)
    assert is_table(table([*ATTRIBUTION_COLUMNS, *names, "limits"], *([n, n, *shares, n] for n in names)))
    assert is_answers("".join(json.dumps({"id": name, "value": share}) + "\n" for name in names).encode())
    answers = answers_as_json(dict(zip(names, names, strict=True)))
    assert is_answers(answers.encode()) and is_answers(answers.replace("\n", "\r\n").encode())


@pytest.mark.parametrize(
    "text",
    [
        '{"id": "a", "same": true}\n',
        '{"id": "a", "value": 1}\n',
        '{"id": "a", "pair": ["One.", "Two."]}\n',
        ANSWER + '{"id": "b", "value": 0.5, "note": "ask her"}\n',
        "EN001 Y\nEN002 N\n",
        '{"authors": 2, "changes": [0, 1]}\n',
        '{"ground_truth": [{"unknown-text": "a.txt", "true-author": "b"}]}\n',
    ],
)
def test_truth_and_problems_never_pass_for_answers(text):
    assert not is_answers(text.encode())


def answer_into(output, meanwhile=lambda: None):
    with open_workspace(Path(output), [Path("answers.jsonl")], 0) as workspace:
        workspace.journal.record("digest", [])
        (workspace.staging / "answers.jsonl").write_text(ANSWER)
        meanwhile()


def test_answers_wait_out_of_sight_for_a_private_file_and_follow_a_link():
    target = put("kept/mine.jsonl", "", 0o600)
    put(f"out/{WORK_FOLDER}/notes.txt")
    Path("out/answers.jsonl").symlink_to(target.absolute())
    modes = []
    answer_into("out", lambda: modes.append(mode_of(f"out/{WORK_FOLDER}")))
    assert modes == [0o700] and (target.read_text(), mode_of(target)) == (ANSWER, 0o600)
    assert set(contents(Path("out"))) == {"answers.jsonl", f"{WORK_FOLDER}/notes.txt"}


def test_a_file_that_comes_during_a_run_stays_and_so_does_the_work():
    with pytest.raises(UsageError, match="would replace"):
        answer_into("out", lambda: put("out/answers.jsonl", "Mine."))
    assert Path("out/answers.jsonl").read_text() == "Mine." and Path("out", WORK_FOLDER, "journal").exists()


@needs_root
def test_root_leaves_a_users_answers_theirs():
    os.chown(answers := put("out/answers.jsonl", ANSWER, 0o600), 1000, 1001)
    answer_into("out")
    assert (answers.stat().st_uid, answers.stat().st_gid, mode_of(answers)) == (1000, 1001, 0o600)


@needs_root
@pytest.mark.parametrize("mode", [0o644, 0o664])
def test_a_user_replaces_the_answers_that_root_left_in_their_folder(mode):
    with tempfile.TemporaryDirectory() as output:  # only root can enter pytest's
        os.chown(answers := put(f"{output}/answers.jsonl", ANSWER * 2, mode), 0, 4242)
        os.chown(output, 1000, -1)
        os.setresuid(1000, 1000, 0)
        try:
            answer_into(output)
        finally:
            os.setresuid(0, 0, 0)
        assert (answers.read_text(), mode_of(answers)) == (ANSWER, 0o644)


SAVING = [
    "verify calibrate -i absent -o mine",
    "verify train --recipe fast -i absent -o mine",
    "style train --recipe fast -i absent -o mine",
]


@pytest.mark.parametrize("command", SAVING)
@pytest.mark.parametrize(
    "name", ["README.md", "recipe.toml", "weights.safetensors", "config.json", "encoder/tokenizer.json"]
)
def test_a_model_is_not_saved_over_the_users_files(command, name, refusal):
    put(f"mine/{name}", '{"model_type": "bert"}')
    message = refusal(command)
    assert f"mine/{name}: that would replace" in message and "delete" not in message


@pytest.mark.parametrize("command", SAVING)
def test_a_model_is_not_saved_over_a_model(command, refusal):
    put("mine/recipe.toml", "seed = 2  # edited")
    shutil.copy(CHECKOUT / "models/verify/fast/config.json", "mine")
    assert "already holds a model" in refusal(command)


def test_a_recipe_may_be_trained_into_the_folder_where_it_lies(refusal):
    put("mine/recipe.toml", shipped_recipes("pan_verify")["fast"].read_text(encoding="utf-8") + "# Mine.\n")
    assert "cannot read absent" in refusal("verify train --recipe mine/recipe.toml -i absent -o mine")
    assert "would replace" in refusal("verify train --recipe fast -i absent -o mine")


def save(folder):
    with new_model_folder(folder, "seed = 1"), work_folder(folder, "setup", []) as work:
        yield work
        save_model(folder, "pan_verify", {}, {}, {"recipe.toml": "seed = 1", "README.md": "Card."}, [])


def test_a_model_is_saved_beside_the_users_files_and_keeps_the_modes_it_finds():
    own = {
        name: put(f"mine/{name}").read_bytes() for name in ("log.txt", ".training/plan/a", ".part.README.md")
    }
    placed = put("mine/weights.safetensors", "", 0o600), put("mine/recipe.toml", "seed = 1", 0o640)
    list(save(Path("mine")))
    assert ModelFolder.open("pan_verify", Path("mine")).weights == {}
    assert own.items() <= contents(Path("mine")).items() and list(map(mode_of, placed)) == [0o600, 0o640]


def test_a_file_that_comes_during_training_stays_and_so_does_the_work():
    training = save(Path("mine"))
    put(next(training) / "checkpoint", "An hour's work.")
    put("mine/README.md", "Mine.")
    with pytest.raises(PanError, match=r"README\.md: that would replace.*same command again"):
        next(training)
    assert sorted(contents(Path("mine")).values()) == [b"An hour's work.", b"Mine."]


@pytest.mark.parametrize(
    ("system", "name", "text"),
    [
        ("verify", "record.json", '{"steps": {}}'),
        ("verify", "results.md", "# My results\n"),
        ("verify", "data/train/pairs.jsonl", '{"id": "a", "pair": ["One.", "Two."]}\n'),
        ("verify", "data/validation/truth.jsonl", '{"id": "a", "same": true, "authors": null}\n'),
        ("verify", "answers/answers.jsonl", ANSWER),
        ("verify", "model/config.json", '{"model_type": "bert"}'),
        ("style", "model/README.md", "# My model\n"),
        ("style", "solutions/dataset1/solution-problem-1.json", '{"changes": [1]}\n'),
    ],
)
def test_a_reproduction_is_refused_before_it_reads_the_corpus(system, name, text, refusal):
    Path("empty").mkdir()
    put(f"out/{name}", text)
    assert f"out/{name}: that would replace" in refusal(f"reproduce-{system} --data empty --output out")


def test_a_reproduction_resumes_over_its_own_half_written_split(verify_corpus, monkeypatch):
    def interrupted(*arguments):
        write_split(*arguments)
        raise UsageError("stopped")

    write_split = reproduce_verify.write_split
    monkeypatch.setattr(reproduce_verify, "write_split", interrupted)
    argv = ["--data", verify_corpus, "--recipe", "toy", "--output", "out"]
    assert reproduce_verify.main(argv) == 2
    os.utime(truth := Path("out/data/validation/truth.jsonl"), (0, 0))
    assert reproduce_verify.main(argv) == 2 and truth.stat().st_mtime > 0
