"""PAN 2023's folders are its three levels, in prediction, evaluation and training."""

import json
import shutil

import pytest

from pan_common.io.errors import UsageError
from pan_style import Detector
from pan_style.cli import main
from pan_style.commands.reproduce import survey
from pan_style.data.problems import find_problems
from pan_style.data.training_corpus import pan_documents, read_corpus
from pan_style.evaluation.scoring import figures_of, read_tasks
from run_inputs import contents, flags, write_documents

NAME = "pan23-multi-author-analysis-dataset"
LEVELS = ["easy", "medium", "hard"]
TRUTH = {"authors": 2, "changes": [0, 1, 0]}
THREE_FIGURES = ["task1_f1_score", "task2_f1_score", "task3_f1_score"]


def labelled(folder, truth=TRUTH):
    write_documents(folder, [1], units=4)
    (folder / "truth-problem-1.json").write_text(json.dumps(truth))
    return folder


def solved(folder):
    folder.mkdir(parents=True)
    (folder / "solution-problem-1.json").write_text(json.dumps({"changes": TRUTH["changes"]}))


@pytest.fixture
def corpus(tmp_path):
    for number in "123":
        for split in ("train", "validation"):
            labelled(tmp_path / f"pan23/release/{NAME}{number}/{NAME}{number}-{split}")
    return tmp_path / "pan23"


def test_the_zipped_corpus_is_answered_by_level_and_scored(corpus, tmp_path):
    archive = shutil.make_archive(str(corpus), "zip", corpus)
    assert main(flags(archive, tmp_path / "out")) == 0
    text, detector = next(corpus.rglob("problem-1.txt")).read_text(encoding="utf-8"), Detector.load("fast")
    assert {name: json.loads(solution) for name, solution in contents(tmp_path / "out").items()} == {
        f"dataset{number}/solution-problem-1.json": {
            "changes": list(detector.predict([text], None, task=level)[0].changes)
        }
        for number, level in enumerate(LEVELS, 1)
    }
    assert [(p.task, p.path.parent.name[-10:]) for p in find_problems(corpus)] == [
        (level, "validation") for level in LEVELS
    ]
    figures = figures_of(read_tasks(corpus, tmp_path / "out"))
    assert list(figures) == THREE_FIGURES and None not in figures.values()


@pytest.mark.parametrize(
    ("folder", "named", "output"),
    [
        (f"{NAME}2", f"{NAME}2", "."),
        (f"{NAME}2-test", ".", "."),
        (f"{NAME}2/{NAME}2-train", ".", "."),
        (f"{NAME}2/{NAME}2-validation", f"{NAME}2", "."),
        (f"{NAME}2/{NAME}2-validation", f"{NAME}2/{NAME}2-validation/problem-1.txt", "."),
        (f"{NAME}2/validation", f"{NAME}2/validation", "."),
        (f"{NAME.upper()}2.zip", f"{NAME.upper()}2.zip", "."),
        (f"dataset2/{NAME}2-validation", ".", "dataset2"),
        (f"medium/{NAME}2-validation", ".", "medium"),
    ],
)
@pytest.mark.parametrize("edition", [None, 2023])
def test_one_level_is_answered_where_it_always_was(folder, named, output, edition, tmp_path):
    labelled(tmp_path / folder)
    (problem,) = find_problems(tmp_path / named, edition)
    assert (problem.task, problem.solution_path.parent.as_posix()) == ("medium", output)
    assert list(problem.neutral_solution()) == ["changes"]


@pytest.mark.parametrize(
    ("folder", "figure"), [(".", 1), ("dataset2", 1), ("medium", 1), (f"{NAME}2", 1), ("hard", None)]
)
def test_one_level_is_scored_against_its_own_solutions(corpus, folder, figure, tmp_path):
    solved(tmp_path / "out" / folder)
    assert figures_of(read_tasks(corpus / f"release/{NAME}2", tmp_path / "out")) == {"f1_score": figure}


def test_it_never_passes_for_2022(corpus):
    with pytest.raises(UsageError, match="a level of PAN 2023"):
        find_problems(corpus, 2022)
    with pytest.raises(UsageError, match="Get the PAN 2022"):
        survey(corpus)
    beside = labelled(corpus / "pan22/dataset1")
    assert [(p.path.parent, p.task) for p in find_problems(corpus)] == [(beside, "dataset1")]


def test_training_knows_the_levels_by_their_names_or_their_truth(corpus, tmp_path):
    for number in "123":
        labelled(tmp_path / f"short/dataset{number}/train")
        labelled(tmp_path / f"pan22/dataset{number}/train", TRUTH | {"paragraph-authors": [1, 1, 2, 2]})
    documents = pan_documents(read_corpus([corpus, tmp_path / "short", tmp_path / "pan22"]), 0, 0, 0)
    expected = [*LEVELS, *LEVELS, "dataset1", "dataset2", "dataset3"]
    assert sorted(document.task for document in documents) == sorted(expected)


def test_evaluation_knows_short_names_by_their_truth(tmp_path):
    for number in "123":
        labelled(tmp_path / f"truth/dataset{number}")
        solved(tmp_path / f"out/dataset{number}")
    assert figures_of(read_tasks(tmp_path / "truth", tmp_path / "out")) == dict.fromkeys(THREE_FIGURES, 1)
