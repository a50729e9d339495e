"""Trains a style embedding: each language's space in closed form, then all of them contrastively."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from pan_common.embedding.authors import Corpus, Sampler, count_habits, counted_with
from pan_common.embedding.config import EmbeddingSettings
from pan_common.embedding.embedding import Weights, languages_of, packed
from pan_common.embedding.kinds_fitting import fit_kinds
from pan_common.embedding.network import TunedPart, build_embedding, info_nce
from pan_common.embedding.rates import Rates
from pan_common.embedding.space import Space
from pan_common.embedding.space_fitting import fit_space
from pan_common.embedding.vocabulary import Vocabulary
from pan_common.runtime.keras_backend import keras, ops
from pan_common.training.fitting import Batch, fit, warm_cosine

_OTHER_RANKS = 24, 8  # of the whitened and the tuned part, in a language that is not the principal one
_OTHER_AUTHOR_AXES = 16
_LONGEST_CROP = 20_000


@dataclass(frozen=True)
class Counted:
    vocabularies: Mapping[str, Vocabulary]
    """By language, the principal one first."""

    corpora: Sequence[Corpus]
    earlier: Mapping[str, Space] = field(default_factory=dict)
    """Of the model that training carries on from. Only their tuned part learns."""

    @classmethod
    def of(
        cls, corpora: Sequence[Corpus], settings: EmbeddingSettings, start: Weights | None = None
    ) -> "Counted":
        authors = Counter(corpus.language for corpus in corpora for _ in corpus.authors)
        earlier = {code: own.space for code, own in languages_of(start or {}).items() if code in authors}
        vocabularies, counted = {}, []
        for place, (language, _) in enumerate(authors.most_common()):
            own = [corpus for corpus in corpora if corpus.language == language]
            if language in earlier:
                vocabularies[language] = earlier[language].vocabulary
                own = counted_with(vocabularies[language], own)
            else:
                vocabularies[language], own = count_habits(own, _habits(settings, place))
            counted += own
        return cls(vocabularies, sorted(counted, key=lambda corpus: corpus.number), earlier)


def train_embedding(
    counted: Counted, settings: EmbeddingSettings, seed: int, checkpoint: Path
) -> dict[str, np.ndarray]:
    """Gives the weights that `embedding.languages_of` reads."""
    by_language = {code: [c for c in counted.corpora if c.language == code] for code in counted.vocabularies}
    by_language = {code: corpora for code, corpora in by_language.items() if corpora}
    samplers, spaces, descriptions = {}, {}, []
    for place, (code, corpora) in enumerate(by_language.items()):
        holders = np.sum([corpus.holders for corpus in corpora], 0)
        wide = counted.vocabularies[code]
        vocabulary = wide if code in counted.earlier else wide.narrowed(holders, _habits(settings, place))
        samplers[code] = Sampler(np.random.default_rng([seed, place]), vocabulary.columns_of(wide))
        ranks = _OTHER_RANKS if place else (settings.whitened_rank, settings.tuned_rank)
        fitted, described = fit_space(vocabulary, corpora, samplers[code], ranks)
        spaces[code] = counted.earlier.get(code, fitted)
        descriptions.append(described)

    width = max(map(len, descriptions))
    principal = next(iter(spaces.values()))
    keras.utils.set_random_seed(seed)
    part = TunedPart(
        _widened(principal.tuned_down, width),
        _widened(principal.tuned_up, width),
        np.stack([_widened(own.T, width).T for own in descriptions], dtype=np.float32),
    )
    part.start_gains(np.pad(np.log(principal.tuned_gain + 1e-9), (0, width - len(principal.vocabulary))))
    model = build_embedding(part)
    loss = partial(info_nce, count=settings.authors_per_step, logit_scale=settings.logit_scale)
    optimizer = keras.optimizers.Adam(warm_cosine(settings.learning_rate, settings.steps))
    model.compile(optimizer, lambda authors, vectors: loss(authors, vectors), jit_compile=True)
    batches = _Batches(counted.corpora, spaces, samplers, settings, width, seed)
    fit(model, batches.at, settings.steps, checkpoint)

    weights: dict[str, np.ndarray] = {}
    for place, (code, space) in enumerate(spaces.items()):
        space = tuned_space(space, part, place)
        axes = _OTHER_AUTHOR_AXES if place and settings.author_axes else settings.author_axes
        weights |= packed(code, space, fit_kinds(space, by_language[code], samplers[code], axes))
    return weights


def tuned_space(space: Space, part: TunedPart, language: int) -> Space:
    habits = len(space.vocabulary)
    gain = ops.convert_to_numpy(part.gain(language))[:habits] * (space.tuned_gain if language else 1)
    space = replace(space, tuned_gain=gain / gain.max())
    if language:
        return space
    return replace(space, tuned_down=part.down.numpy()[:, :habits], tuned_up=part.up.numpy()[:, :habits])


class _Batches:
    """Two passages by each of some authors of one corpus, so that only style can tell the strangers apart."""

    def __init__(
        self,
        corpora: Sequence[Corpus],
        spaces: Mapping[str, Space],
        samplers: Mapping[str, Sampler],
        settings: EmbeddingSettings,
        width: int,
        seed: int,
    ) -> None:
        self._corpora = [(c.language, c.with_two_works or c.authors) for c in corpora]
        self._spaces, self._samplers = spaces, samplers
        self._authors, self._shortest = settings.authors_per_step, settings.shortest_crop
        self._width, self._seed = width, seed
        self._chances = np.sqrt([len(own) for _, own in self._corpora])

    def at(self, step: int) -> Batch:
        random = np.random.default_rng([self._seed, step, 1])
        code, authors = self._corpora[
            random.choice(len(self._chances), p=self._chances / self._chances.sum())
        ]
        space, sampler = self._spaces[code], replace(self._samplers[code], random=random)
        chosen = sampler.neighbours(authors, self._authors, 2 * self._authors)
        numbers = np.resize(np.arange(len(chosen), dtype=np.int32), self._authors)
        lengths = sampler.length(self._shortest, _LONGEST_CROP) * random.uniform(0.6, 1.4, (self._authors, 2))
        pairs = [
            sampler.two_passages(chosen[n], *own) for n, own in zip(numbers, lengths.astype(int), strict=True)
        ]
        rates = Rates.of([pair[side] for side in (0, 1) for pair in pairs], len(space.vocabulary))
        saturated, language = space.saturate(space.standardise(rates)), list(self._spaces).index(code)
        inputs = {
            "saturated": _widened(space.tune(saturated) if language else saturated, self._width),
            "language": np.full(2 * self._authors, language, np.int32),
        }
        return inputs, np.tile(numbers, 2)


def _habits(settings: EmbeddingSettings, language: int) -> int:
    return settings.habits // 2 if language else settings.habits


def _widened(array: np.ndarray, width: int) -> np.ndarray:
    missing = width - array.shape[1]
    return np.pad(array, [(0, 0), (0, missing)]) if missing else array
