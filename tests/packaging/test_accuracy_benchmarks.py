"""That the benchmarks of collections and of inspect pose fair cases, and score them rightly."""

import json
from itertools import islice

import numpy as np
import pytest

from benchmarks import classes, collection_cases, inspect_cases
from benchmarks.collection_accuracy import bcubed
from benchmarks.inspect_accuracy import changes_matched, finds_the_passage
from pan_style.data.writers import Writer

WRITERS = [
    Writer(str(w), "", [[f"<{w}:{work}:{n}> {'x' * 400}" for n in range(10)] for work in range(6)])
    for w in range(32)
]


def works_in(texts):
    return {word.rpartition(":")[0] for text in texts for word in text.split() if word.startswith("<")}


def test_an_attribution_has_no_work_on_both_sides_and_a_third_outsiders():
    works = {writer.name: [" ".join(work) for work in writer.works] for writer in WRITERS}
    case = collection_cases.open_case(works, np.random.default_rng(0))
    assert not works_in(case.questioned) & works_in(text for own in case.known.values() for text in own)
    assert (len(case.known), len(set(case.authors) - set(case.known))) == (20, 10)


def test_a_submission_is_on_another_topic_than_the_earlier_work(tmp_path):
    lines = [
        {"author": a, "work": w, "topic": w % 3, "text": f"<{w % 3}:{w}> {'x' * 3000}"}
        for a in range(4)
        for w in range(6)
    ]
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, lines)))
    writers = list(classes.writers_in(tmp_path, np.random.default_rng(0)))
    assert [len(own.earlier) for own in writers] == [4] * 4
    assert not any(works_in([own.submission]) & works_in(own.earlier) for own in writers)


def test_bcubed():
    assert bcubed([[0, 1, 2], [3]], list("aabb")) == pytest.approx((12 / 17, 2 / 3, 3 / 4))


def test_documents_span_works_and_known_text_is_of_others():
    random = np.random.default_rng(0)
    for case in islice(inspect_cases.alone(WRITERS, 5, random), 10):
        assert len(case.paragraphs) == 5 and len(works_in(case.paragraphs)) == 2
    for case in islice(inspect_cases.with_a_passage(WRITERS, WRITERS, random), 10):
        writers = [paragraph.partition(":")[0] for paragraph in case.paragraphs]
        assert [writer != writers[0] for writer in writers] == case.authors and sum(case.authors) == 2
        assert not works_in([case.known]) & works_in(case.paragraphs)


def test_only_a_near_change_and_a_passage_set_apart_count():
    case = inspect_cases.Case(["x" * 1000] * 10, [0] * 5 + [1] * 5)
    assert changes_matched(case, np.array([1] * 7 + [2] * 3)) == (1, 1, 1)
    assert changes_matched(case, np.array([1] + [2] * 7 + [3] * 2)) == (0, 1, 2)
    case = case._replace(authors=[0] * 6 + [1, 1, 0, 0])
    assert finds_the_passage(case, np.array([1] * 7 + [2, 1, 1]))
    assert not finds_the_passage(case, np.array([1] * 5 + [2] * 5))
    assert not finds_the_passage(case, np.ones(10, int))
