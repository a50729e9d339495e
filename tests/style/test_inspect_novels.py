"""inspect on whole real works by validation authors. They are not in the repository."""

import tarfile

import numpy as np
import pytest

from benchmarks import inspect_essays, inspect_novels
from benchmarks.inspect_accuracy import changes_matched, inspected
from pan_common.io.author_texts import read_author_texts
from pan_style.data.writers import writers_of
from pan_style.detector import load_for_inspection

ESSAYS = "world/en-essays-validation/texts.jsonl"


@pytest.fixture(scope="module")
def corpora(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for archive, name in (("novels", "novels/validation.jsonl"), ("cases", "cases/rose"), ("world", ESSAYS)):
        with tarfile.open(shared / f"data/{archive}.tar.xz", "r|xz") as tar:
            tar.extractall(folder, (member for member in tar if name in member.name), filter="data")
    return folder


@pytest.fixture(scope="module")
def novelists(corpora):
    return writers_of([read_author_texts(corpora / "novels/validation.jsonl")[:12]])


@pytest.fixture(scope="module")
def method():
    return load_for_inspection(None, "auto")[1]


def test_two_novelists_end_to_end_are_two_authors_and_each_alone_is_one(method, novelists):
    found = []
    for pair in zip(novelists[:6:2], novelists[1:6:2], strict=True):
        first, second = (writer.works[0] for writer in pair)
        case = inspect_novels.Case(first + second, [0] * len(first) + [1] * len(second))
        found.append(changes_matched(case, np.array(inspected(method, case.paragraphs).analysis.authors)))
    assert found == [(1, 1, 1)] * 3
    assert inspected(method, novelists[0].works[0]).authors == 1


def test_the_roman_de_la_rose_goes_to_its_two_poets_better_than_by_stylo(method, corpora):
    right, _ = inspect_novels.solved(method, corpora / "cases/rose")
    assert right > 0.857


def test_most_of_a_language_models_paragraphs_on_an_essays_own_topic_are_found(method, corpora):
    (_, _, found), _ = inspect_essays.with_insertions(method, read_author_texts(corpora / ESSAYS))
    assert found >= 0.6
