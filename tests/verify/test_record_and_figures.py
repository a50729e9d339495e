"""The record in every answer, --figures, and the support of branches."""

import hashlib
import json
import random
import shlex
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from lxml import etree

from browser import MARKUP
from essays import save_zip
from made_up_results import grouping
from pan_common.reports.figures import plot_figure, write_figures
from pan_common.reports.plots import Plot, ratio_axis, share_axis
from pan_common.text.concordance import in_context
from pan_verify import Verifier
from pan_verify.cli import main
from pan_verify.reports.grouping import figures_of
from run_inputs import table
from writers import by, strangers, write_author_folders


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lettering(path):
    return ["".join(text.itertext()) for text in etree.parse(path).iter("{*}text")]


def test_the_record_names_each_input_with_its_checksum_and_what_was_left_out(capsys):
    first, second, third = strangers(3)
    Path("a b.txt").write_text(f"{first}\n\n> {second[:300]}\n> and so on")
    Path("cut.pdf").write_text("No PDF.")
    save_zip(Path("more.zip"), {"b.txt": second, "c.txt": third})
    arguments = ["group", "a b.txt", "cut.pdf", "more.zip", "--model=fast", "--json", "--report=r.html"]
    assert main(arguments) == 1
    record = json.loads(capsys.readouterr().out)["record"]
    assert shlex.split(record["command"]) == ["pan-verify", *arguments]
    assert abs(datetime.now(UTC) - datetime.fromisoformat(record["date"])).days == 0
    assert (record["model"], record["model_sha256"]) == ("fast", Verifier.load("fast").checksum)
    inputs = {source["file"]: source for source in record["inputs"]}
    contents = {name: Path(name).read_bytes() for name in ("a b.txt", "cut.pdf", "more.zip")}
    contents |= {"more.zip/b.txt": second.encode(), "more.zip/c.txt": third.encode()}
    assert {name: own["sha256"] for name, own in inputs.items()} == {
        name: hashlib.sha256(content).hexdigest() for name, content in contents.items()
    }
    assert inputs["a b.txt"]["left_out"]["quoted_mail"] > 300 and inputs["cut.pdf"]["unread"]
    page = Path("r.html").read_text(encoding="utf-8")
    assert all(said in page for said in (record["date"], record["model_sha256"], inputs["cut.pdf"]["sha256"]))


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("attribute known/Writer\\ 0/00.txt --candidates known --model fast", {"probabilities", "confusion"}),
        ("compare known/Writer\\ 0/00.txt known/Writer\\ 0/01.txt --model fast", {"habits"}),
        ("evaluate -i . -a .", {"roc", "reliability"}),
    ],
)
def test_figures_replace_only_their_own_kind(command, names, capsys):
    write_author_folders(Path("known"), 3)
    Path("truth.jsonl").write_text('{"id": 1, "same": true}\n{"id": 2, "same": false}\n')
    Path("answers.jsonl").write_text('{"id": 1, "value": 0.9}\n{"id": 2, "value": 0.3}\n')
    arguments = [*shlex.split(command), "--figures", "drawn"]
    assert main(arguments) == main(arguments) == 0
    for name in names:
        assert lettering(f"drawn/{name}.svg") and {row[0] for row in table(f"drawn/{name}.csv")[1:]} == {name}
    edited = Path(f"drawn/{min(names)}.svg")
    edited.write_text(mine := edited.read_text(encoding="utf-8").replace("#fff", "#eee"), encoding="utf-8")
    capsys.readouterr()
    assert main(arguments) == 2 and edited.read_text(encoding="utf-8") == mine
    assert capsys.readouterr().out == ""


def test_a_plots_table_has_the_axes_own_values():
    plot = Plot("Title", ratio_axis(2), share_axis("Share"))
    plot.line([(-2, 0.25), (1, 0.5)], "first", "some")
    write_figures(Path(), {"plot": plot_figure(plot)})
    assert table("plot.csv") == [
        ["figure name", "series", "Likelihood ratio", "Share"],
        ["plot", "some", "0.01", "0.25"],
        ["plot", "some", "10.0", "0.5"],
    ]
    assert {"Title", "Likelihood ratio", "Share", "some", "1/100"} <= set(lettering("plot.svg"))


def test_the_dendrogram_keeps_its_labels_and_they_stay_text():
    write_figures(Path(), figures_of(grouping([3, 2], [MARKUP, "=1+1", "a\x1b\uffff"])))
    for name in ("dendrogram", "heat-map", "map"):
        assert {MARKUP, "=1+1", "a\ufffd\ufffd"} <= set(lettering(f"{name}.svg"))
        assert "'=1+1" in {cell for row in table(f"{name}.csv") for cell in row}


def test_a_writers_branch_is_firm_and_one_among_strangers_is_not():
    chance = random.Random(0)
    texts = [by(7000 + n // 2, chance) for n in range(4)] + strangers(8)
    found = Verifier.load("fast").group([*texts, texts[-1]], support=True)
    support = {tuple(pair): own for pair, own in zip(found.tree[:, :2].tolist(), found.support, strict=True)}
    assert min(support.pop((0, 1)), support.pop((2, 3))) > 0.75
    assert np.isnan(support.pop((11, 12))) and np.isnan(found.support[-1])  # a copy, and the root
    assert np.nanmedian(list(support.values())) < 0.5
    drawn = figures_of(found)["dendrogram"]
    assert sorted(row[-1] for row in drawn.rows if row[-1] != "") == sorted(found.support[1:-1])
    assert f">{round(100 * np.nanmax(found.support))}</text>" in drawn.svg


def test_a_passage_shows_the_whole_word():
    text = "Anything upon the shelf, or any thing."
    assert in_context("words", "any thing", text) == ("Anything upon the shelf, or ", "any thing", ".")
    assert in_context("words", "on", text) is None and in_context("words", ", or", text).match == ", or"
