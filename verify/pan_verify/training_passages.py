"""The passages that `best` and `fast` learn from: each text whole, and three shorter cuts of it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pan_common.errors import UsageError
from pan_common.feature_cache import cache_rows
from pan_common.splits import place
from pan_common.training_run import TrainingRun
from pan_verify.measurement import LONGEST_PASSAGE, SHORTEST_PASSAGE, bert_vectors, root_rates
from pan_verify.stylometry import Vocabulary
from pan_verify.training_data import Text, by_author, read_corpora

WHOLE, TINY, SHORT, MEDIUM = KINDS = range(4)
_LENGTHS = {TINY: (SHORTEST_PASSAGE, 1000), SHORT: (1000, 2500), MEDIUM: (2500, 12_000)}
_MOST_TEXTS_PER_AUTHOR = 16
_VOCABULARY_TEXTS = 1200


class TrainingPassages:
    """Row `len(KINDS) * t + kind` is that kind of passage from text `t`."""

    def __init__(self, run: TrainingRun) -> None:
        recipe, random = run.recipe, np.random.default_rng(run.recipe["seed"])
        texts, lengths = _choose_texts(run)
        spans = np.array([[_span(kind, length, random) for kind in KINDS] for length in lengths])
        columns: dict[str, ArrayLike] = {
            "corpus": [text.corpus for text in texts],
            "author": np.unique([text.author for text in texts], return_inverse=True)[1],
            "work": np.unique([f"{text.author} {text.work}" for text in texts], return_inverse=True)[1],
        }
        rows = {name: np.repeat(column, len(KINDS)) for name, column in columns.items()}
        rows |= {"kind": np.tile(KINDS, len(texts)), "length": np.diff(spans).ravel()}
        self.labels = np.rec.fromarrays(list(rows.values()), dtype=[(name, int) for name in rows])

        sample = [
            texts[i].read()[:LONGEST_PASSAGE] for i in random.permutation(len(texts))[:_VOCABULARY_TEXTS]
        ]
        self.vocabulary = Vocabulary.fit(sample, recipe["stylometry"]["habits"])
        self.view_starts = {"stylometry": self.vocabulary.view_starts}

        def cuts(index: int) -> list[str]:
            text = texts[index].read()
            return [text[start:end] for start, end in spans[index]]

        def count(indices: list[int]) -> list[np.ndarray]:
            return [np.array([self.vocabulary.count(cut) for cut in cuts(i)], np.uint16) for i in indices]

        def encode(indices: list[int]) -> list[np.ndarray]:
            chosen = [cut for index in indices for cut in cuts(index)]
            return np.split(bert_vectors(run.encoder, chosen, recipe["bert"]["fragments"]), len(indices))

        self._cached = {"stylometry": cache_rows(run.work / "counting", range(len(texts)), count, 256)}
        if run.source:
            self._cached["bert"] = cache_rows(run.work / "encoding", range(len(texts)), encode, 128)
            layers = len(run.source.layers)
            self.view_starts["bert"] = np.arange(layers) * (run.source.width // layers)

    def measured(self, channel: str, rows: np.ndarray) -> np.ndarray:
        cached = np.array([self._cached[channel][row // len(KINDS)][row % len(KINDS)] for row in rows])
        return root_rates(cached, self.labels.length[rows]) if channel == "stylometry" else cached

    def wholes(self, channel: str, rows: np.ndarray) -> np.ndarray:
        """`measured` without the halves."""
        parts = np.array_split(rows, len(rows) // 256 + 1)
        return np.concatenate([self.measured(channel, part)[:, 0].copy() for part in parts])


def _choose_texts(run: TrainingRun) -> tuple[list[Text], list[int]]:
    """Distinct texts and their lengths. Authors of several works come first, since they teach most."""
    pairs, pool = read_corpora(run.data)
    pool += [text for pair in pairs for text in (pair.first, pair.second)]
    seed, most = run.recipe["seed"], run.recipe["data"]["most_texts"] or len(pool)
    groups = [[pool[index] for index in group] for group in by_author(pool).values()]
    groups.sort(key=lambda group: (len({text.work for text in group}) < 2, place(group[0].author, seed)))
    texts, lengths, seen = [], [], set()
    for text in (text for group in groups for text in _some_of(group, seed)):
        content = text.read()
        if len(content) >= SHORTEST_PASSAGE and (key := place(content, 0)) not in seen:
            seen.add(key)
            texts.append(text)
            lengths.append(min(len(content), LONGEST_PASSAGE))
        if len(texts) == most:
            break
    if not texts:
        raise UsageError(f"No training text has the {SHORTEST_PASSAGE} characters that this recipe needs.")
    return texts, lengths


def _some_of(texts: Sequence[Text], seed: int) -> list[Text]:
    order = sorted(range(len(texts)), key=lambda index: place(str(index), seed))
    return [texts[index] for index in order[:_MOST_TEXTS_PER_AUTHOR]]


def _span(kind: int, available: int, random: np.random.Generator) -> tuple[int, int]:
    if kind == WHOLE:
        return 0, available
    length = min(round(np.exp(random.uniform(*np.log(_LENGTHS[kind])))), available)
    start = int(random.integers(available - length + 1))
    return start, start + length
