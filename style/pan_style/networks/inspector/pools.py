"""The writers whom a fold's embedding never saw."""

from itertools import chain

from pan_common.embedding.folds import Fold
from pan_common.training.splits import hash_fraction
from pan_style.data.manuscripts import Pool
from pan_style.data.writers import Writer
from pan_style.networks.inspector.examples import Examples, Prompted

_FEWEST_WRITERS = 3
_OTHER_LANGUAGES, _PEOPLE_ON_PROMPTS, _MODELS_ALONE = 0.5, 1.5, 0.5  # weights


def prompted_in(fold: Fold, prompted: Prompted, seed: int, new: bool) -> Prompted:
    """The texts on the prompts that are new to the fold, or on the others."""

    def chosen(writers: list[Writer]) -> list[Writer]:
        return [w for w in writers if (int(hash_fraction(w.name, seed) * fold.count) == fold.number) == new]

    return Prompted(chosen(prompted.people), list(filter(None, map(chosen, prompted.models))))


def pools_of(fold: Fold, examples: Examples, seed: int) -> list[Pool]:
    people, by_file = prompted_in(fold, examples.prompted, seed, new=True)
    principal, models = examples.language, list(chain(*by_file))
    pools = [
        Pool(principal, people, _PEOPLE_ON_PROMPTS, models),
        Pool(principal, models, _MODELS_ALONE, can_mix=False),
    ]
    for corpus in examples.authors.corpora:
        writers = [examples.writers[author.name] for author in fold.new_authors(corpus)]
        is_principal = corpus.language == principal
        pools.append(
            Pool(corpus.language, writers, *((1, models) if is_principal else (_OTHER_LANGUAGES, ())))
        )
    return [pool for pool in pools if len(pool.writers) >= _FEWEST_WRITERS]
