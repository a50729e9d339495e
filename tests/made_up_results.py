"""Results of attribute and group at any size, without a model."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit, softmax

from pan_verify.collection_results import (
    NAMED_FROM,
    TREE_TOP,
    Attribution,
    Candidate,
    Contrast,
    Grouping,
    LeftOut,
    Link,
    SelfTest,
)


def grouping(sizes, names=(), unjudged=0, spread=2.5):
    """`sizes` are the writers' numbers of texts. Those that cannot be judged come last."""
    random = np.random.default_rng(0)
    writers = np.repeat(np.arange(len(sizes)), sizes)
    judged, count = len(writers), len(writers) + unjudged
    noise = np.triu(random.normal(0, spread, (judged, judged)), 1)
    ratios = np.zeros((count, count), dtype=np.float32)
    ratios[:judged, :judged] = np.where(writers[:, None] == writers, 7, -7) + noise + noise.T
    ratios = ratios.clip(-TREE_TOP, TREE_TOP)
    np.fill_diagonal(ratios, 0)
    tree, labels, cut = np.empty((0, 4)), np.ones(count), TREE_TOP - 1
    if count > 1:
        tree = linkage(squareform(TREE_TOP - ratios, checks=False), "average")
        labels = fcluster(tree, cut, "distance")
    groups = [tuple(np.flatnonzero(labels == label).tolist()) for label in np.unique(labels)]
    pairs = sorted(np.argwhere(np.triu(ratios) > 0).tolist(), key=lambda pair: -ratios[*pair])[:count]
    return Grouping(
        (*names, *(f"inbox/essay-{place}.txt" for place in range(len(names), count))),
        tuple(sorted(groups, key=len, reverse=True)),
        tuple(Link(*pair, float(ratios[*pair]), float(expit(ratios[*pair] - 3))) for pair in pairs),
        ratios,
        tree,
        cut,
        (3_000,) * judged + (0,) * unjudged,
    )


def attributions(texts, candidates, habits=0, closed=False):
    random = np.random.default_rng(0)
    authors = [f"Writer {number}" for number in range(candidates)]
    left_out = []
    for author in authors:
        for number in range(4):
            choice = author if random.random() < 0.8 else authors[random.integers(candidates)]
            named = choice if random.random() < 0.7 else None
            left_out.append(
                LeftOut(f"{author}/{number}.txt", 2_000 * (number + 1), author, choice, named, None)
            )
    self_test, found = SelfTest(tuple(left_out), not closed), []
    for number in range(texts):
        scores = random.normal(0, 1, candidates + (not closed))
        scores[random.integers(len(scores))] += random.uniform(2, 8) + np.log(candidates)
        shares = softmax(scores).tolist()
        ranked = sorted(map(Candidate, authors, shares), key=lambda candidate: -candidate.probability)
        contrasts = [
            Contrast(kind, text, random.normal(0.004, 0.01), tuple(random.uniform(0, 4, 3)))
            for kind, text in ([("words", "upon"), ("characters", ", wh")] * habits)[:habits]
        ]
        found.append(
            Attribution(
                f"disputed/paper-{number}.txt",
                tuple(ranked),
                0.0 if closed else shares[-1],
                ranked[0].author if ranked[0].probability >= NAMED_FROM else None,
                3_000 + number,
                habits=tuple(contrasts),
                self_test=self_test,
            )
        )
    return found
