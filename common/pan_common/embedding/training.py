"""Trains a style embedding by language: each in closed form, and the principal one contrastively too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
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

# A language that is not the principal one grows with its data.
_CHARACTERS_PER_HABIT, _LEAST_OF_THE_HABITS = 120, 0.4
_AUTHORS_PER_AXIS, _FEWEST_AXES, _MOST_AXES = 8, 8, 24
_KIND_COLUMNS, _OTHER_KIND_COLUMNS = 6000, 2500
_LONGEST_CROP = 20_000


class Languages:
    """What an embedding learns from. A language's habits are counted when it is first trained."""

    def __init__(
        self, corpora: Sequence[Corpus], settings: EmbeddingSettings, seed: int, start: Weights | None = None
    ) -> None:
        """`start` is the model that training carries on from. Only the principal tuned part learns."""
        authors = Counter(corpus.language for corpus in corpora for _ in corpus.authors)
        self.codes = [code for code, _ in authors.most_common()]
        self._corpora = {code: [own for own in corpora if own.language == code] for code in self.codes}
        self._settings, self._seed, self._earlier = settings, seed, languages_of(start or {})
        self._counted = cache(self._count)

    def corpora(self, code: str) -> list[Corpus]:
        return self._counted(code)[1]

    def train(self, code: str, corpora: Sequence[Corpus], checkpoint: Path) -> dict[str, np.ndarray]:
        """On some of its `corpora`. Gives the weights that `embedding.languages_of` reads. Those of any but
        the principal language depend on nothing in the others, so that models can share them."""
        settings, earlier, wide = self._settings, self._earlier.get(code), self._counted(code)[0]
        holders = np.sum([corpus.holders for corpus in corpora], 0)
        vocabulary = wide if earlier else wide.narrowed(holders, self._habits(code))
        sampler = Sampler(np.random.default_rng([self._seed, *code.encode()]), vocabulary.columns_of(wide))
        if code != self.codes[0]:
            authors = sum(len(corpus.authors) for corpus in corpora)
            rank = min(max(authors // _AUTHORS_PER_AXIS, _FEWEST_AXES), _MOST_AXES)
            space = earlier.space if earlier else fit_space(vocabulary, corpora, sampler, (rank, rank))[0]
            return packed(code, space, fit_kinds(space, corpora, sampler, _OTHER_KIND_COLUMNS))
        ranks = settings.whitened_rank, settings.tuned_rank
        space, descriptions = fit_space(vocabulary, corpora, sampler, ranks)
        space = earlier.space if earlier else space
        keras.utils.set_random_seed(self._seed)
        part = TunedPart(space.tuned_down, space.tuned_up, space.tuned_gain, descriptions)
        model = build_embedding(part)
        loss = partial(info_nce, count=settings.authors_per_step, logit_scale=settings.logit_scale)
        optimizer = keras.optimizers.Adam(warm_cosine(settings.learning_rate, settings.steps))
        model.compile(optimizer, lambda authors, vectors: loss(authors, vectors), jit_compile=True)
        fit(model, partial(_batch, corpora, space, sampler, settings, self._seed), settings.steps, checkpoint)
        space = tuned_space(space, part)
        return packed(code, space, fit_kinds(space, corpora, sampler, _KIND_COLUMNS))

    def _count(self, code: str) -> tuple[Vocabulary, list[Corpus]]:
        if earlier := self._earlier.get(code):
            return earlier.space.vocabulary, counted_with(earlier.space.vocabulary, self._corpora[code])
        return count_habits(self._corpora[code], self._habits(code))

    def _habits(self, code: str) -> int:
        if code == self.codes[0]:
            return self._settings.habits
        most = self._settings.other_habits or self._settings.habits // 2
        authors = (author for corpus in self._corpora[code] for author in corpus.authors)
        characters = sum(len(work) for author in authors for work in author.works)
        return min(max(characters // _CHARACTERS_PER_HABIT, round(_LEAST_OF_THE_HABITS * most)), most)


def tuned_space(space: Space, part: TunedPart) -> Space:
    gain = ops.convert_to_numpy(part.gain())
    return replace(
        space, tuned_gain=gain / gain.max(), tuned_down=part.down.numpy(), tuned_up=part.up.numpy()
    )


def _batch(
    corpora: Sequence[Corpus],
    space: Space,
    sampler: Sampler,
    settings: EmbeddingSettings,
    seed: int,
    step: int,
) -> Batch:
    """Two passages by each of some authors of one corpus, so that only style can tell the strangers apart."""
    random, count = np.random.default_rng([seed, step, 1]), settings.authors_per_step
    sampler, pools = replace(sampler, random=random), [own.with_two_works or own.authors for own in corpora]
    chances = np.sqrt(list(map(len, pools)))
    chosen = sampler.neighbours(pools[random.choice(len(pools), p=chances / chances.sum())], count, 2 * count)
    numbers = np.resize(np.arange(len(chosen), dtype=np.int32), count)
    lengths = sampler.length(settings.shortest_crop, _LONGEST_CROP) * random.uniform(0.6, 1.4, (count, 2))
    pairs = [
        sampler.two_passages(chosen[n], *own) for n, own in zip(numbers, lengths.astype(int), strict=True)
    ]
    rates = Rates.of([pair[side] for side in (0, 1) for pair in pairs], len(space.vocabulary))
    return {"saturated": space.saturate(space.standardise(rates))}, np.tile(numbers, 2)
