"""Scored pairs for the head to learn from. A pair's authors are always new to the space that scores it.

It knows other authors of the same corpora or, in a cross-corpus trial, only other corpora.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pan_common.embedding.rates import unit_length
from pan_common.training.heads import concatenated
from pan_verify.networks.profile.config import Data, ProfileRecipe
from pan_verify.networks.profile.examples import FOLDS
from pan_verify.networks.profile.features import Features, pair_features
from pan_verify.networks.profile.passages import KINDS, WHOLE, TrainingPassages
from pan_verify.networks.profile.space import Profiles, Space
from pan_verify.networks.profile.space_fitting import fit_space

_MOST_FITTED_TEXTS_ACROSS_CORPORA, _MOST_SCORED_TEXTS = 1500, 1000
_HARD_CANDIDATES, _TOPIC_WIDTH = 12, 40


@dataclass(frozen=True)
class Trial:
    fitted: np.ndarray
    scored: np.ndarray
    """Both are numbers of texts."""

    cross_corpus: bool = False


def plan_trials(passages: TrainingPassages, random: np.random.Generator) -> Iterator[Trial]:
    texts = passages.labels[:: len(KINDS)].view(np.recarray)
    everything = np.arange(len(texts))
    fold = folds_of(texts)
    for number in range(FOLDS):
        yield Trial(everything[fold != number], everything[fold == number])
    for corpus in np.unique(texts.corpus):
        others = _some(everything[texts.corpus != corpus], texts, _MOST_FITTED_TEXTS_ACROSS_CORPORA, random)
        if len(others):
            yield Trial(others, everything[texts.corpus == corpus], cross_corpus=True)


def folds_of(labels: np.recarray) -> np.ndarray:
    """Authors are numbered in the order of their names, so neighbours in it go to different folds."""
    return labels.author % FOLDS


def fit_spaces(passages: TrainingPassages, texts: np.ndarray, recipe: ProfileRecipe) -> dict[str, Space]:
    rows = _rows(texts)
    labels = passages.labels[rows].view(np.recarray)
    # The final cohort is no larger than a trial's, or it would have axes that the head never saw.
    most = (passages.labels.author.max() + 1) * (FOLDS - 1) // FOLDS
    spaces = {}
    for name, starts in passages.view_starts.items():
        settings = replace(recipe.channels[name], cohort=min(recipe.channels[name].cohort, most))
        spaces[name] = fit_space(passages.wholes(name, rows), labels, starts, settings, recipe.seed)
    return spaces


def run_trial(
    passages: TrainingPassages, trial: Trial, recipe: ProfileRecipe, random: np.random.Generator
) -> Features:
    """The features of pairs, if any, with the columns same, length, cross_corpus and held_out."""
    texts = passages.labels[:: len(KINDS)].view(np.recarray)
    rows = _rows(_some(_with_two_works(trial.scored, texts), texts, _MOST_SCORED_TEXTS, random))
    if not len(rows) or not len(trial.fitted):
        return {}
    labels = passages.labels[rows].view(np.recarray)
    spaces = fit_spaces(passages, trial.fitted, recipe)
    style = spaces["stylometry"]
    whole = rows[WHOLE :: len(KINDS)]
    standard = style.standardise(passages.wholes("stylometry", whole), passages.labels.length[whole])
    topics = unit_length(
        (standard - standard.mean(0)) @ style.nuisance_axes[:_TOPIC_WIDTH].astype(np.float32).T
    )
    pairs = _draw_pairs(labels, topics, recipe.data, random)
    if not len(pairs):
        return {}
    profiles = {name: _profiles(passages, name, space, rows) for name, space in spaces.items()}
    parts = np.array_split(pairs, len(pairs) // 64 + 1)
    found = [pair_features(spaces, profiles, labels.length, *part.T) for part in parts]
    first, second = pairs.T
    return concatenated(found) | {
        "same": labels.author[first] == labels.author[second],
        "length": labels.length[pairs].min(1),
        "cross_corpus": np.full(len(pairs), trial.cross_corpus),
        "held_out": folds_of(labels)[first] == FOLDS - 1,
    }


def _profiles(passages: TrainingPassages, name: str, space: Space, rows: np.ndarray) -> Profiles:
    parts = np.array_split(rows, len(rows) // 256 + 1)
    return Profiles.joined(
        [space.profiles(passages.measured(name, p), passages.labels.length[p]) for p in parts]
    )


def _draw_pairs(
    labels: np.recarray, topics: np.ndarray, settings: Data, random: np.random.Generator
) -> np.ndarray:
    """Rows of two passages. Each first passage meets another work of its author's and a stranger's."""
    author, work, corpus = (labels[name][:: len(KINDS)] for name in ("author", "work", "corpus"))
    group = corpus * FOLDS + folds_of(labels)[:: len(KINDS)]
    chances = 1 / np.bincount(author)[author]
    pairs = []
    for first in random.choice(len(author), settings.pairs_per_trial // 2, p=chances / chances.sum()):
        own = np.flatnonzero((author == author[first]) & (work != work[first]))
        strangers = np.flatnonzero((author != author[first]) & (group == group[first]))
        if not len(own) or not len(strangers):
            continue
        is_hard = random.random() < settings.hard_share
        candidates = random.choice(strangers, _HARD_CANDIDATES if is_hard else 1)
        stranger = candidates[np.argmax(topics[candidates] @ topics[first])]
        kinds = random.choice(KINDS, 2) if random.random() < 0.35 else random.choice([WHOLE, *KINDS])
        pairs += [len(KINDS) * np.array([first, second]) + kinds for second in (random.choice(own), stranger)]
    return np.array(pairs)


def _with_two_works(chosen: np.ndarray, texts: np.recarray) -> np.ndarray:
    """Strangers come from these authors too, or the kind of author would give the label away."""
    authors, works = np.unique(np.unique(texts[["author", "work"]][chosen])["author"], return_counts=True)
    return chosen[np.isin(texts.author[chosen], authors[works > 1])]


def _some(chosen: np.ndarray, texts: np.recarray, most: int, random: np.random.Generator) -> np.ndarray:
    """At most `most` of the texts, taken author by author."""
    rank = random.permutation(texts.author.max() + 1)[texts.author[chosen]]
    return np.sort(chosen[np.argsort(rank, kind="stable")[:most]])


def _rows(texts: np.ndarray) -> np.ndarray:
    return (texts[:, None] * len(KINDS) + np.array(KINDS)).ravel()
