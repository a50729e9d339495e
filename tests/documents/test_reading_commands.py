"""What `compare` and `inspect` say of their reading."""

import json
import re
import textwrap

import pytest

import pan_style.cli
import pan_verify.cli
from browser import MARKUP, opened
from essays import EXAMPLES, essay
from pan_common.documents import read_corpus, read_document

WALKING, BREAD = essay("formal-walking"), essay("chatty-bread")
QUOTED = "\n".join(f"> {line}" for line in textwrap.wrap(" ".join(BREAD)))
COMMANDS = {
    "inspect": (pan_style.cli.main, ["inspect"]),
    "compare": (pan_verify.cli.main, ["compare", EXAMPLES / "formal-letters.txt"]),
}


@pytest.fixture(params=COMMANDS)
def command(request, capsys):
    main, argv = COMMANDS[request.param]

    def run(*arguments, status=0, model="fast"):
        assert main([*argv, *arguments, "--model", model]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def reply(tmp_path):
    path = tmp_path / f"{MARKUP[:30]}.txt"
    path.write_text(f"{WALKING[0]}\n\n{WALKING[1].replace('lane', 'lаne')}\n\n{QUOTED}", encoding="utf-8")
    return path


def test_the_answer_and_the_report_say_what_was_left_out_and_why(command, reply, tmp_path):
    quoted, own = len(QUOTED) - QUOTED.count("\n"), len(WALKING[0] + WALKING[1])
    account = f"{quoted / (quoted + own):.0%} of its text: quoted mail ({quoted:,} characters)."
    printed = command(reply, "--report", tmp_path / "r.html")
    assert account in " ".join(printed.out.split())
    assert "warning: Most of the text of" in printed.err
    with opened(tmp_path / "r.html") as page:
        assert account in page.inner_text("main") and "Look-alike letters" in page.inner_text(".notice")
    answer = json.loads(command(reply, "--json").out)
    assert {"mostly_left_out", "mixed_scripts"} <= set(answer["limits"])
    last = answer["left_out"][-1] if isinstance(answer["left_out"], list) else answer["left_out"]
    assert last == {"file": reply.name, "read": own, "characters": {"quoted_mail": quoted}, "unread": []}


def test_show_text_prints_what_was_read_and_needs_no_model(command, reply):
    printed = command(reply, "--show-text", model="no-such-model")
    assert printed.out.endswith(f"{WALKING[0]}\n\n{WALKING[1]}\n\n") and "quoted mail" in printed.err
    assert (
        json.loads(command(reply, "--show-text", "--json").out)["documents"][-1]["paragraphs"] == WALKING[:2]
    )


def test_another_encoding_is_read_when_it_is_named(command, tmp_path):
    (tmp_path / "a.txt").write_bytes("It’s a café.".encode("cp1252"))
    assert "--encoding" in command(tmp_path / "a.txt", status=2).err
    assert command(tmp_path / "a.txt", "--encoding", "Windows-1252", "--show-text").out.endswith(
        "It’s a café.\n\n"
    )
    for name in ("latin-99", "base64", ""):
        assert "is no encoding" in command(tmp_path / "a.txt", "--encoding", name, status=2).err


def test_the_reference_files(shared):
    expected = json.loads((shared / "inputs/expected.json").read_bytes())
    by_words = "thanks.txt tei-play.xml play.txt essay.tex whatsapp.txt subtitles.srt verse-numbers.txt"
    by_characters = "japanese-dialogue.txt arabic-dialogue.txt aozora.txt"
    for name, right in expected.items():
        path = shared / "inputs" / name
        if name.startswith("corpora/"):
            assert sorted({text.author for text in read_corpus(path)}) == right, name
            continue
        found = read_document(path, "cp932" if name == "aozora.txt" else "utf-8").paragraphs
        unit = r"\w+" if name in by_words.split() else r"\S" if name in by_characters.split() else ".+"
        assert re.findall(unit, "\n".join(found)) == re.findall(unit, "\n".join(right)), name
