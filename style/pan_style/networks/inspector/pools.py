"""The writers whom a fold's embedding never saw, and the lens for each one's documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pan_common.embedding.embedding import Weights, languages_of
from pan_common.embedding.folds import Fold
from pan_common.training.splits import hash_fraction
from pan_style.data.manuscripts import Manuscript, Pool, reference_of
from pan_style.data.writers import Writer
from pan_style.networks.inspector.examples import Examples, Prompted
from pan_style.networks.inspector.lens import Lens, lens_of

_FOR_CALIBRATION = 0.3  # of the writers
_FEWEST_WRITERS = 3
_OTHER_LANGUAGES, _PEOPLE_ON_PROMPTS, _MODELS_ALONE = 0.45, 2.0, 0.6  # weights


def prompted_in(fold: Fold, prompted: Prompted, seed: int, new: bool) -> Prompted:
    """The texts on the prompts that are new to the fold, or on the others."""

    def is_new(writer: Writer) -> bool:
        return int(hash_fraction(writer.name, seed) * fold.count) == fold.number

    return Prompted(*([writer for writer in own if is_new(writer) == new] for own in prompted))


@dataclass(frozen=True)
class Pools:
    pools: list[Pool]
    lenses: dict[str, Lens]

    @classmethod
    def of(cls, fold: Fold, weights: Weights, examples: Examples, seed: int, calibrating: bool) -> "Pools":
        """Calibration has writers of its own, whom the heads do not learn from."""

        def share(writers: Iterable[Writer]) -> list[Writer]:
            return [w for w in writers if (hash_fraction(w.name, seed + 1) < _FOR_CALIBRATION) == calibrating]

        lenses = {code: lens_of(weights, code) for code in languages_of(weights)}
        people, models = map(share, prompted_in(fold, examples.prompted, seed, new=True))
        principal, random, pools = examples.language, np.random.default_rng([seed, fold.number]), []
        for corpus, writers in zip(examples.corpora, examples.writers, strict=True):
            new, language = {author.name for author in fold.new_authors(corpus)}, corpus.language
            own, reference = [w for w in share(writers.values()) if w.name in new], list[str]()
            if language not in lenses and len(own) > _FEWEST_WRITERS:
                strangers, own = own[::4], [writer for number, writer in enumerate(own) if number % 4]
                reference = reference_of(strangers, random)
                language = f"{language} {corpus.number}"
                lenses[language] = Lens.of_reference(reference)
            is_principal = language == principal
            weight = 1 if is_principal else _OTHER_LANGUAGES
            pools.append(Pool(language, own, weight, models if is_principal else (), reference))
        pools.append(Pool(principal, people, _PEOPLE_ON_PROMPTS, models))
        pools.append(Pool(principal, models, _MODELS_ALONE, can_mix=False))
        return cls([p for p in pools if len(p.writers) >= _FEWEST_WRITERS and p.language in lenses], lenses)

    def manuscripts(
        self, count: int, write: Callable[[list[Pool], np.random.Generator], Manuscript], seed: Sequence[int]
    ) -> Iterator[tuple[Manuscript, Lens]]:
        for number in range(count if any(pool.can_mix for pool in self.pools) else 0):
            manuscript = write(self.pools, np.random.default_rng([*seed, number]))
            yield manuscript, self.lenses[manuscript.pool.language]
