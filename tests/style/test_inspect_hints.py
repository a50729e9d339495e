"""inspect with --authors, --known and --reference, on long documents, and in other languages."""

import csv
import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import german_voices
from browser import MARKUP, opened
from essays import EXAMPLES, essay
from pan_style import Detector
from pan_style.cli import main
from pinned_answers import PINNED
from writers import by, strangers, write_folder

VOICES = EXAMPLES.parent / "attribution" / "candidates"
MIXED = essay("formal-walking") + essay("chatty-bread")


@pytest.fixture
def inspect(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(paragraphs, *arguments, status=0):
        Path("a.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
        assert main(["inspect", "a.txt", "--json", *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


@pytest.fixture
def known(tmp_path):
    """None of these texts is in MIXED."""
    for voice, name in (("formal", "letters"), ("chatty", "bicycle"), ("technical", "pump")):
        (tmp_path / "known" / voice).mkdir(parents=True)
        shutil.copy(VOICES / voice / f"{name}.txt", tmp_path / "known" / voice)
    return tmp_path / "known"


def chapters(writers, language="en", paragraphs=12):
    chance = random.Random(0)
    return [f"{by(writer, chance, 150, language)}." for writer in writers for _ in range(paragraphs)]


def starts(answer):
    return [(stretch["author"], stretch["first"]) for stretch in answer["stretches"]]


def test_a_change_of_voice_is_found_in_german(inspect):
    assert starts(inspect(german_voices.OFFICIAL + german_voices.CHATTY)) == [(1, 1), (2, 5)]
    assert inspect(german_voices.OFFICIAL)["authors"] == 1


def test_a_long_document_by_one_writer_stays_whole(inspect):
    assert inspect(chapters([3], paragraphs=150))["authors"] == 1


@pytest.mark.parametrize("model", ["inspector", "fast"])
def test_a_writer_who_hands_over_and_returns_is_not_one_author(model):
    formal = essay("formal-walking") + essay("formal-letters")
    document = [*formal * 2, *essay("chatty-bread"), *formal * 2]
    (analysis,) = Detector.load(model).predict([document])
    assert analysis.authors == (1,) * 2 * len(formal) + (2,) * 7 + (1,) * 2 * len(formal)


def test_an_inserted_passage_is_found_and_nobody_is_said_to_have_made_it(inspect):
    formal = essay("formal-walking") + essay("formal-letters")
    answer = inspect([*formal[:4], *essay("chatty-bread")[2:4], *formal[4:]], "--report", "r.html")
    assert starts(answer) == [(1, 1), (2, 5), (1, 7)]
    assert "machine" not in json.dumps(answer["limits"]) + Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(5))
def test_probabilities_and_the_map_agree_with_the_stretches(seed):
    chance, detector = random.Random(seed), Detector.load("inspector")
    units = [by(w, chance, chance.randint(10, 150)) for w in chance.choices(range(3), k=5) for _ in range(6)]
    (analysis,) = detector.predict([units], None)
    assert tuple(int(probability > 0.5) for probability in analysis.probabilities) == analysis.changes
    authors = detector.predict([units], 30)[0].authors
    assert np.array_equal(detector.similarity(units) > 0.5, np.equal.outer(authors, authors))


@pytest.mark.parametrize("count", [1, 2, 3, 13])
def test_told_a_number_it_divides_among_just_so_many(inspect, count):
    answer = inspect(MIXED, "--authors", count)
    assert answer["authors"] == len({author for author, _ in starts(answer)}) == count
    assert "authors_given" in answer["limits"] and (count == 1 or 7 in dict(map(reversed, starts(answer))))


def test_every_part_can_be_an_author_also_within_an_inserted_passage(inspect):
    formal = essay("formal-walking")
    assert inspect([*formal[:3], *essay("chatty-bread")[2:5], *formal[3:]], "--authors", 9)["authors"] == 9


def test_more_authors_than_parts_are_refused(inspect):
    assert "14 authors cannot be told apart in 13 parts" in inspect(MIXED, "--authors", 14, status=2)


def test_stretches_are_named_after_known_writers_or_none(inspect, known):
    assert [stretch["name"] for stretch in inspect(MIXED, "--known", known)["stretches"]] == [
        "formal",
        "chatty",
    ]
    shutil.rmtree(known / "chatty")
    first, second = inspect(MIXED, "--known", known)["stretches"]
    assert (first["name"], second["name"]) == ("formal", None) and second["none"] > 0.5
    assert sum(second["known"].values()) + second["none"] == pytest.approx(1)


def test_known_writers_who_take_turns_are_followed_and_a_stranger_is_none_of_them(inspect, tmp_path):
    chance = random.Random(1)
    write_folder(tmp_path / "known", [f"{by(writer, chance, 3000)}." for writer in range(3)])
    answer = inspect(chapters([0, 1, 0, 9, 2, 1]), "--known", tmp_path / "known")
    assert starts(answer) == [(1, 1), (2, 13), (1, 25), (3, 37), (4, 49), (2, 61)]
    assert [stretch["name"] for stretch in answer["stretches"]] == ["00", "01", "00", None, "02", "01"]


def test_known_texts_that_are_passages_of_the_document_name_the_rest_of_it(inspect, tmp_path):
    document = chapters([0, 1], paragraphs=40)
    write_folder(tmp_path / "known", ["\n\n".join(document[:8]), "\n\n".join(document[60:68])])
    answer = inspect(document, "--known", tmp_path / "known")
    assert [(own["name"], own["first"]) for own in answer["stretches"]] == [("00", 1), ("01", 41)]
    unjudged = [number for number, aside in enumerate(answer["asides"]) if aside == "known text"]
    assert unjudged == [*range(8), *range(60, 68)] and "known_excerpt" in answer["limits"]


def test_two_writers_are_found_however_long_they_write(inspect):
    answer = inspect(chapters([1, 2], paragraphs=200))
    assert starts(answer) == [(1, 1), (2, 201)] and answer["stretches"][1]["probability"] > 0.75


def test_known_texts_that_cannot_serve_are_named(inspect, known):
    (known / "self.txt").write_text("\n\n".join(MIXED), encoding="utf-8")
    (known / "far.txt").write_text(f"{strangers(1, 'de')[0]}.", encoding="utf-8")
    (known / "formal" / "broken.pdf").write_bytes(b"%PDF")
    answer = inspect(MIXED, "--known", known)
    assert set(answer["stretches"][0]["known"]) == {"formal", "chatty", "technical"}
    limits = answer["limits"]
    assert "self" in limits["known_copy"] and "far" in limits["known_without_text"]
    assert "broken.pdf" in limits["known_unreadable"]


def test_the_report_draws_a_line_for_each_writer_and_says_what_is_missed(inspect, known, tmp_path):
    name = MARKUP[:20].replace("/", "")
    (known / "chatty").rename(known / name)
    inspect(MIXED, "--known", known, "--report", "r.html")
    with opened(tmp_path / "r.html") as page:
        plot = page.locator("figure", has=page.get_by_role("img", name="Support for each known writer"))
        drawn = {text.strip() for text in plot.locator(".legend span").all_inner_texts()}
        assert drawn == {name, "formal", "technical", "someone else"}
        assert page.locator(".stretch h3").last.inner_text().startswith(f"Author 2: {name} (")
        assert "1,000" in page.inner_text(".misses") and "%" in page.inner_text(".misses")


def test_the_figures_hold_the_rolling_plot_and_the_answer_names_every_input(inspect, known):
    answer = inspect(MIXED, "--known", known, "--figures", "drawn")
    assert {file.name for file in Path("drawn").iterdir()} == {
        f"{name}.{kind}" for name in ("changes", "similarity", "rolling") for kind in ("svg", "csv")
    }
    _, *rows = csv.reader(Path("drawn/rolling.csv").read_text(encoding="utf-8-sig").splitlines())
    ratios = {(name, float(unit)): float(ratio) for _, name, unit, ratio in rows}
    assert ratios["formal", 2] > ratios["chatty", 2] and ratios["formal", 12] < ratios["chatty", 12]
    inputs = {Path(source["file"]).name for source in answer["record"]["inputs"]}
    assert inputs == {"a.txt", "letters.txt", "bicycle.txt", "pump.txt"}


def test_several_files_get_one_figure_and_a_record_that_does_not_grow_with_their_square(tmp_path, capsys):
    folder = write_folder(tmp_path / "class", ["\n\n".join(own) for own in (MIXED[:6], MIXED, MIXED[6:])])
    assert main(["inspect", str(folder), "--json", "--figures", str(tmp_path / "drawn")]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    inputs = [[source["file"] for source in line["record"]["inputs"]] for line in lines]
    assert len(inputs[0]) == 3 and inputs[1:] == [[line["file"]] for line in lines[1:]]
    _, *rows = csv.reader((tmp_path / "drawn/authors.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(float(row[2]), float(row[-1])) for row in rows] == [(1, 2), (1, 1), (1, 1)]


def test_a_report_never_replaces_a_known_text(inspect, known):
    (known / "page.html").write_text(f"<p>{MIXED[0]}</p>", encoding="utf-8")
    assert "would replace" in inspect(MIXED, "--known", known, "--report", known / "page.html", status=2)


def test_a_language_that_was_never_learnt_needs_a_reference(inspect, tmp_path):
    document = chapters([1, 2], "el")
    alone = inspect(document)
    assert alone["authors"] == 1 and "Greek" in alone["limits"]["not_english"]
    assert "no_clearance" not in alone["limits"]
    folder = write_folder(tmp_path / "others", [f"{text}." for text in strangers(12, "el")])
    answer = inspect(document, "--reference", folder, "--authors", 2)
    assert starts(answer) == [(1, 1), (2, 13)] and "reference_ngrams" in answer["limits"]


def test_a_reference_is_used_without_its_copies_and_not_in_another_language(inspect, tmp_path):
    folder = write_folder(tmp_path / "others", [*(f"{text}." for text in strangers(10)), " ".join(MIXED)])
    answer = inspect(MIXED, "--reference", folder)
    assert "10.txt" in answer["limits"]["reference_copy"]
    assert answer["probabilities"] != inspect(MIXED)["probabilities"]
    assert "reference_too_small" in inspect(chapters([1], "de"), "--reference", folder)["limits"]


def test_an_abstract_in_another_language_is_no_author(inspect):
    answer = inspect([*german_voices.OFFICIAL[:2], *essay("formal-walking"), *essay("formal-letters")])
    assert answer["authors"] == 1 and answer["asides"][:3] == ["other language", "other language", None]


def test_a_model_of_another_network_answers_but_takes_no_hints(inspect, tmp_path):
    own = shutil.copytree(PINNED.parents[1] / "models/style/fast", tmp_path / "own")
    (analysis,) = Detector.load(own).predict([MIXED])
    assert inspect(MIXED, "--model", own)["probabilities"] == pytest.approx(analysis.probabilities)
    assert "cannot use --authors" in inspect(MIXED, "--model", own, "--authors", 2, status=2)
