"""The shipped models on real texts, where the corpora are at hand. docs/results.md has all the figures."""

import tarfile

import numpy as np
import pytest

from benchmarks.verify_accuracy import reference_of
from pan_verify import Verifier
from pan_verify.data.discovery import labelled_pairs
from pan_verify.evaluation.measures import score

SETS = {"genres": "lists", "languages": "pl"}


@pytest.fixture(scope="module")
def corpora(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for archive, name in SETS.items():
        with tarfile.open(shared / "data" / f"{archive}.tar.xz", "r|xz") as members:
            for member in members:
                if member.name.startswith((f"{archive}/{name}-validation/", f"{archive}/{name}-reference/")):
                    members.extract(member, folder, filter="data")
    return folder


@pytest.mark.parametrize(
    ("model", "name", "reference", "kind", "floor"),
    [
        ("best", "genres/lists", 0, "e-mail to mailing lists", 0.85),
        ("fast", "genres/lists", 10, "e-mail to mailing lists", 0.85),
        ("best", "languages/pl", 0, "Polish novels", 0.78),  # the least that any one set may score
    ],
)
def test_strangers_are_seldom_accused(corpora, model, name, reference, kind, floor):
    folder = corpora / f"{name}-validation"
    pairs = list(labelled_pairs(folder))[:120]
    same = np.array([pair.same for pair in pairs])
    verdicts = Verifier.load(model).predict(
        [(p.known, p.questioned) for p in pairs], reference_of(folder, reference)
    )
    values = np.array([verdict.value for verdict in verdicts])
    assert score(same, values)["overall"] > floor
    assert np.mean(values[~same] >= 10 / 11) < 0.05
    assert np.mean([verdict.kind == kind for verdict in verdicts]) > 0.9
