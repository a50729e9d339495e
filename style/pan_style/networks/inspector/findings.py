"""Puts the scanner's proposals to the judge."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pan_style.networks.inspector.chapters import chapter_features, chapter_starts
from pan_style.networks.inspector.heads import CHAPTER_JUDGE
from pan_style.networks.inspector.judging import ONE_PAIR, Case, Question
from pan_style.networks.inspector.proposals import Proposal

_PRIOR_OF_CHAPTER = -1.0  # log odds that a sharp break between long stretches is a new writer
_SAME_PLACE = 3000  # characters


class Finding(NamedTuple):
    """The blocks of a passage or, if it has none, a cut before `start`."""

    start: int
    end: int
    log_odds: float


def findings_of(case: Case) -> list[Finding]:
    """The likeliest first."""
    found, edges = scanned_findings(case), np.cumsum([0, *case.blocks.lengths])

    def judge(before: np.ndarray, after: np.ndarray, _: int) -> float:
        return (
            float(case.heads.judge(chapter_features(case, before, after), CHAPTER_JUDGE)[0])
            + _PRIOR_OF_CHAPTER
        )

    for chapter in _judged_cuts(case, chapter_starts(case.blocks), judge):
        if chapter.log_odds > 0:  # a cut of the scanner's that lies near is placed more exactly
            near = [
                f
                for f in found
                if f.start == f.end and abs(edges[f.start] - edges[chapter.start]) < _SAME_PLACE
            ]
            same = max(near, key=lambda finding: finding.log_odds, default=chapter)
            stronger = same._replace(log_odds=max(same.log_odds, chapter.log_odds))
            found = [*(finding for finding in found if finding != same), stronger]
    return sorted(found, key=lambda finding: -finding.log_odds)


def scanned_findings(case: Case) -> list[Finding]:
    cuts = {cut.start: cut for cut in sorted(case.scan.cuts, key=lambda cut: cut.overall)}

    def judge(before: np.ndarray, after: np.ndarray, start: int) -> float:
        sides = case.side(before), case.side(after)
        return float(case.ask(Question.CUT, sides, ONE_PAIR, [cuts[start]])[0])

    return [*_judged_cuts(case, list(cuts), judge), *_judged_passages(case, _plain(case))]


def _plain(case: Case) -> np.ndarray:
    """A likely passage is kept out of the stretch around it, which it would blur."""
    plain = np.ones(len(case.blocks), bool)
    for passage in case.scan.passages:
        plain[passage.start : passage.end] = passage.peak <= 0
    return plain


def _judged_cuts(
    case: Case, starts: Sequence[int], judge: Callable[[np.ndarray, np.ndarray, int], float]
) -> Iterator[Finding]:
    """Backward elimination: the weakest cut goes and its neighbours are judged again, on the longer
    stretches, until all that remain are likelier than not. Of cuts with only a passage between them, the
    last in `starts` counts."""
    plain = np.flatnonzero(_plain(case))
    places = {int(np.searchsorted(plain, start)): start for start in starts}
    edges = [0, *sorted(places.keys() - {0, len(plain)}), len(plain)]

    def judged(number: int) -> float:
        before, at, after = edges[number : number + 3]
        return judge(plain[before:at], plain[at:after], places[at])

    log_odds = [judged(number) for number in range(len(edges) - 2)]
    while log_odds and min(log_odds) <= 0:
        weakest = int(np.argmin(log_odds))
        start = places[edges.pop(weakest + 1)]
        yield Finding(start, start, log_odds.pop(weakest))
        for number in range(max(weakest - 1, 0), min(weakest + 1, len(log_odds))):
            log_odds[number] = judged(number)
    for edge, value in zip(edges[1:-1], log_odds, strict=True):
        yield Finding(places[edge], places[edge], value)


def _judged_passages(case: Case, plain: np.ndarray) -> Iterator[Finding]:
    for passage in case.scan.passages:
        host = plain & _stretch_around(passage, case.scan.cuts, len(plain))
        host[passage.start : passage.end] = False
        if host.any():
            sides = case.side(np.arange(passage.start, passage.end)), case.side(np.flatnonzero(host))
            log_odds = case.ask(Question.PASSAGE, sides, ONE_PAIR, [passage])
            yield Finding(passage.start, passage.end, float(log_odds[0]))


def _stretch_around(passage: Proposal, cuts: Sequence[Proposal], blocks: int) -> np.ndarray:
    likely = [cut.start for cut in cuts if cut.overall > 0 and not passage.start <= cut.start <= passage.end]
    stretches = np.searchsorted(likely, np.arange(blocks), "right")
    return stretches == stretches[passage.start]
