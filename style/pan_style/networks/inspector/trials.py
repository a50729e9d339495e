"""What the scanner and the judge learn from: assembled documents, with the truth about each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from pan_common.training.heads import Features, concatenated
from pan_style.data.manuscripts import Manuscript
from pan_style.networks.inspector.blocks import Blocks, block_starts
from pan_style.networks.inspector.chapters import chapter_features
from pan_style.networks.inspector.context import Context
from pan_style.networks.inspector.findings import scanned_findings
from pan_style.networks.inspector.heads import Heads
from pan_style.networks.inspector.judging import Case, Question, Side
from pan_style.networks.inspector.lens import Lens
from pan_style.networks.inspector.proposals import LONGEST_INSERTION, Proposal
from pan_style.networks.inspector.scanning import scan_features

_MOST_RUNS, _MOST_PAIRS = 6, 6  # of a document, for the judge
_NEAREST, _FURTHEST = 300, 2000  # characters between a cut and the change that it has found


class Trial(NamedTuple):
    manuscript: Manuscript
    blocks: Blocks
    context: Context
    authors: np.ndarray
    """Who wrote most of each block."""


def trials_of(manuscripts: Iterable[tuple[Manuscript, Lens]]) -> Iterator[Trial]:
    for manuscript, lens in manuscripts:
        starts, lengths = block_starts(manuscript.units), [len(unit) for unit in manuscript.units]
        if len(starts) > 1:
            spans = [slice(*ends) for ends in pairwise([*starts, len(lengths)])]
            authors = np.array([np.bincount(manuscript.authors[own], lengths[own]).argmax() for own in spans])
            context = Context.of(lens, list(manuscript.known.values()), manuscript.reference)
            yield Trial(manuscript, Blocks.of(manuscript.units, starts, lens), context, authors)


def runs_of(authors: np.ndarray) -> list[np.ndarray]:
    return np.split(np.arange(len(authors)), np.flatnonzero(np.diff(authors)) + 1)


def scanner_rows(trial: Trial) -> Features:
    """A short run with one writer on both sides is an inserted passage, and its edges are no changes."""
    hosts, inserted = trial.authors.copy(), np.zeros(len(trial.authors))
    for run in runs_of(trial.authors)[1:-1]:
        before, after = trial.authors[[run[0] - 1, run[-1] + 1]]
        if (
            before == after
            and trial.blocks.lengths[run].sum() <= LONGEST_INSERTION
            and not inserted[run[0] - 1]
        ):
            hosts[run], inserted[run] = before, 1
    changes = np.diff(hosts, prepend=hosts[0]) != 0
    return {
        "features": scan_features(trial.blocks, trial.context).astype(np.float16),
        "targets": np.column_stack([changes, inserted, np.ones(len(hosts))]).astype(np.float32),
        "blocks": np.array([len(hosts)]),
    }


def judge_rows(trial: Trial, heads: Heads, random: np.random.Generator) -> Features:
    case = _RecordedCase(trial, heads, random)
    scanned_findings(case)
    runs = runs_of(trial.authors)
    chosen = np.sort(random.permutation(len(runs))[:_MOST_RUNS])
    sides = [case.side(runs[number]) for number in chosen]
    apart = [(a, b) for a, b in combinations(range(len(sides)), 2) if chosen[b] - chosen[a] > 1]
    if apart:
        case.ask(Question.PAIR, sides, random.permutation(apart)[:_MOST_PAIRS])
    if known := case.known_sides():
        windows = [case.side(_window(runs[number], random)) for number in chosen]
        parts = [*sides, *windows]
        pairs = np.array(list(product(range(len(parts)), len(parts) + np.arange(len(known)))))
        case.ask(Question.KNOWN, [*parts, *known], pairs)
    return concatenated(case.rows)


def chapter_rows(trial: Trial, heads: Heads) -> Features:
    """Of a manuscript whose two units are two chapters."""
    case = Case(trial.blocks, trial.context, heads)
    features = chapter_features(case, np.array([0]), np.array([1]))
    return {"features": features, "differ": np.diff(trial.authors) != 0}


def _window(run: np.ndarray, random: np.random.Generator) -> np.ndarray:
    size = round(len(run) ** random.random())
    start = random.integers(len(run) - size + 1)
    return run[start : start + size]


class _RecordedCase(Case):
    """There is no judge yet, so the scanner answers for it, with some noise."""

    def __init__(self, trial: Trial, heads: Heads, random: np.random.Generator) -> None:
        super().__init__(trial.blocks, trial.context, heads)
        self._trial, self._random, self.rows = trial, random, list[Features]()

    def ask(
        self, question: Question, sides: Sequence[Side], pairs: np.ndarray, proposals: Sequence[Proposal] = ()
    ) -> np.ndarray:
        authors = np.array([self._author_of(side) for side in sides])[pairs]
        differ = authors[:, 0] != authors[:, 1]
        if question is Question.CUT:
            differ = np.array([self._is_at_a_change(proposals[0], sides)])
        features = self.features(question, sides, pairs, proposals).astype(np.float16)
        self.rows.append({"features": features, "differ": differ, "question": np.full(len(pairs), question)})
        return np.array([proposal.overall + self._random.normal() for proposal in proposals])

    def _author_of(self, side: Side) -> int:
        if side.known_writer >= 0:
            return list(self._trial.manuscript.known)[side.known_writer]
        return int(np.bincount(self._trial.authors[side.blocks], self.blocks.lengths[side.blocks]).argmax())

    def _is_at_a_change(self, cut: Proposal, sides: Sequence[Side]) -> bool:
        """Some change within the two sides lies near, for their size."""
        blocks, edges = np.concatenate([side.blocks for side in sides]), np.cumsum([0, *self.blocks.lengths])
        changes = blocks[1:][np.diff(self._trial.authors[blocks]) != 0]
        reach = np.clip(min(side.length for side in sides) / 3, _NEAREST, _FURTHEST)
        starts = edges[[cut.start, sides[1].blocks[0]]]
        return bool((np.abs(edges[changes, None] - starts) <= reach).any())
